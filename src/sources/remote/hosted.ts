import { chargeDownload, unpack } from '../archives/unpack.ts';
import type { Files, Opening } from '../files.ts';
import { reasonOf, wholeOf } from '../files.ts';
import type { HostedRun, Source } from '../source.ts';
import type { RemoteFile } from './ranged.ts';
import { rangedOrWhole } from './ranged.ts';

/** What a service's reader makes of a link. */
export type Hosted = { files: Files; run?: HostedRun; link: Source['link'] };

export type ListedRun = Pick<HostedRun, 'attempt' | 'startedAt' | 'result'> & { url: string; id: string; job: string };

export const timeOf = (text: string | null | undefined): number | undefined => Date.parse(text ?? '') || undefined;

/** Without the keys that are not known, so that a run can be spread over what its files say. */
export const known = <T extends object>(facts: T): T =>
  Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined && value !== null)) as T;

export const NOT_FINISHED = 'The run has not finished, or was lost, so files may be missing';

/** A job's name as a folder of its own, though two jobs may share a name. */
export function uniqueFolder(name: string, taken: Set<string>): string {
  const plain = name.replace(/[\\/]/g, '_').replace(/^\.*$/, '_');
  let folder = plain;
  for (let copy = 2; taken.has(folder); copy++) folder = `${plain} (${copy})`;
  taken.add(folder);
  return folder;
}

/** The files of a job's artifact, which is nearly always a zip. One that cannot be read becomes a warning. */
export async function listArtifact(
  { file, path, prefix, size }: { file: RemoteFile; path: string; prefix: string; size: number },
  opening: Opening,
): Promise<Files> {
  try {
    opening.onProgress?.(`Opening ${path}`);
    const stored = wholeOf(await rangedOrWhole(file, size, () => chargeDownload(size, opening)));
    return (await unpack(path, stored, prefix, opening)) ?? new Map([[path, stored]]);
  } catch (error) {
    opening.signal?.throwIfAborted();
    opening.warnings.push({ path, message: `Could not be read: ${reasonOf(error)}` });
    return new Map();
  }
}
