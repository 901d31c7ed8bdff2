// One source may hold several jobs: the artifacts of a CI matrix, or runs that were saved side by side. Their Nodes and
// controllers have the same names, so a failure must be explained without the other jobs' files.
import { memoised } from '../formats/memoised.ts';
import type { Inventory } from './inventory.ts';

/** The job's folder that holds a path. None in a source of one job, and for a file that all jobs share. */
export type FolderOf = (path: string) => string | undefined;

/** Innermost first. Each ends in `/`, and the last is empty. */
function foldersAbove(path: string): string[] {
  const names = path.split('/').slice(0, -1);
  return [...names.map((_, depth) => `${names.slice(0, names.length - depth).join('/')}/`), ''];
}

/** A job has both results and a cluster's files. Its folder is the widest that holds no other job. */
export function jobFolders({ tests, waits, objects, logs }: Inventory): FolderOf {
  const holdsCluster = memoised(
    (folder: string): boolean =>
      objects.some(({ path }) => path.startsWith(folder)) ||
      logs.some(({ path, of }) => of !== 'unknown' && path.startsWith(folder)),
  );
  const homes = new Set([...tests, ...waits].flatMap((path) => foldersAbove(path).find(holdsCluster) ?? []));
  const aboveHomes = new Set(
    [...homes].flatMap((home) => foldersAbove(home.slice(0, -1)).filter((one) => one !== home)),
  );
  const jobs = [...homes].filter((home) => !aboveHomes.has(home));
  const jobsIn = memoised((folder: string): number => jobs.filter((job) => job.startsWith(folder)).length);
  return (path) => (jobs.length > 1 ? foldersAbove(path).findLast((folder) => jobsIn(folder) === 1) : undefined);
}
