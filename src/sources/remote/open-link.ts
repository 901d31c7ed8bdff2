import type { Opening } from '../files.ts';
import { UNPACK_BUDGET } from '../limits.ts';
import { parseLink } from '../links.ts';
import { oneRunOf } from '../list-runs.ts';
import type { Hosted } from './hosted.ts';

export async function openLink(name: string, opening: Opening): Promise<Hosted> {
  // Closing the source ends the downloads that ran ahead of a reader.
  const closing = new AbortController();
  opening.signal = opening.signal ? AbortSignal.any([opening.signal, closing.signal]) : closing.signal;
  opening.cleanups.push(() => closing.abort(new Error('the source is closed')));

  const link = await oneRunOf(parseLink(name), opening);
  opening.unpackBudget = UNPACK_BUDGET['bucket' in link ? 'bucket' : 'artifacts'];
  if (link.kind === 'azure-build') return (await import('../azure/open-azure.ts')).openAzure(link, opening);
  if (link.kind === 'github-run') return (await import('../github/open-github.ts')).openGitHub(link, opening);
  if ('bucket' in link) return (await import('../prow/open-prow.ts')).openProw(link, opening);
  throw new Error(`a ${link.kind} link is not one run`);
}
