import { reasonOf } from './files.ts';
import { InputError } from './input-error.ts';
import type { Link } from './links.ts';
import { isLink, parseLink, shownLink } from './links.ts';
import type { ListedRun } from './remote/hosted.ts';
import type { OpenOptions } from './source.ts';

export type { ListedRun };

export type ListOptions = OpenOptions & {
  /** Only runs that started at or after this time. */
  since?: number;
  /** At most this many, the newest. */
  last?: number;
};

const RUNS_SEARCHED_FOR_A_FAILURE = 200;

const isMany = ({ kind }: Link): boolean => ['prow-job', 'testgrid-tab', 'github-workflow'].includes(kind);

/** Whether this is a link to a Prow job's history, a TestGrid tab or a GitHub workflow. It makes no request. */
export function namesManyRuns(name: string): boolean {
  try {
    return isLink(name) && isMany(parseLink(name));
  } catch {
    return false;
  }
}

async function* runsOf(link: Link, options: ListOptions): AsyncIterable<ListedRun> {
  if (link.kind === 'azure-build') yield* (await import('./azure/builds.ts')).azureRuns(link, options);
  else if ('owner' in link) yield* (await import('./github/github-runs.ts')).githubRuns(link, options);
  else yield* (await import('./prow/prow-runs.ts')).prowRuns(link, options);
}

/** The runs that a link names, newest first, earlier attempts included. A link to one run gives that run. */
export async function listRuns(url: string, options: ListOptions = {}): Promise<ListedRun[]> {
  const { since = 0, last = Number.POSITIVE_INFINITY } = options;
  const runs: ListedRun[] = [];
  try {
    const link = parseLink(url);
    for await (const run of runsOf(link, options)) {
      if (!isMany(link)) return [run];
      if ((run.startedAt ?? since) >= since) runs.push(run);
      options.onProgress?.(`Listing runs of ${run.job}: ${runs.length}`);
      if (runs.length >= last) break;
    }
  } catch (error) {
    options.signal?.throwIfAborted();
    throw new InputError(`Cannot list ${shownLink(url)}: ${reasonOf(error)}`, { cause: error });
  }
  return runs.slice(0, last);
}

/** The link itself if it names one run, or else the latest failed one of those that it names. */
export async function oneRunOf(link: Link, options: OpenOptions): Promise<Link> {
  if (!isMany(link)) return link;
  let seen = 0;
  for await (const run of runsOf(link, options)) {
    if (run.result === 'failed') {
      options.onProgress?.(`The latest failed run is ${run.url}`);
      return parseLink(run.url);
    }
    if (++seen >= RUNS_SEARCHED_FOR_A_FAILURE) break;
  }
  throw new InputError(
    seen === 0 ? 'it has no runs' : `none of its last ${seen} runs failed; give the link of one run`,
  );
}
