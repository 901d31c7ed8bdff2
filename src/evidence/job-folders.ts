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

export const folderHolding = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** The files that hold test results, and for each failed test, those that report its failure. */
export type Results = { paths: string[]; failures: string[][] };

function innermost(folders: string[]): string[] {
  const outer = new Set(folders.flatMap((folder) => foldersAbove(folder).slice(1)));
  return [...new Set(folders)].filter((folder) => !outer.has(folder));
}

/** A job has both results and a cluster's files. Its folder is the widest that holds no other job. */
export function jobFolders({ waits, objects, logs }: Inventory, results: Results): FolderOf {
  const holdsCluster = memoised(
    (folder: string): boolean =>
      objects.some(({ path }) => path.startsWith(folder)) ||
      logs.some(({ path, of }) => of !== 'unknown' && path.startsWith(folder)),
  );
  const homesOf = (paths: string[]): string[] => paths.flatMap((path) => foldersAbove(path).find(holdsCluster) ?? []);
  const dumped = innermost(homesOf(results.paths));
  const isApart = memoised(
    (folder: string): boolean => !dumped.some((job) => job.startsWith(folder) || folder.startsWith(job)),
  );
  // A failure that no such job reports is of one that died before its dump.
  const undumped = results.failures
    .map((paths) => paths.map(folderHolding))
    .filter((folders) => dumped.length > 0 && folders.every(isApart));
  const jobs = innermost([...dumped, ...homesOf(waits), ...undumped.flat()]);
  const jobsIn = memoised((folder: string): number => jobs.filter((job) => job.startsWith(folder)).length);
  return (path) => (jobs.length > 1 ? foldersAbove(path).findLast((folder) => jobsIn(folder) === 1) : undefined);
}
