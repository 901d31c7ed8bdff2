// Tells one run's folder from a folder of runs, and both from triage's input files.

import type { Dirent } from 'node:fs';
import { lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { isClutter, reasonOf } from '../../sources/files.ts';
import { InputError } from '../../sources/input-error.ts';
import { openSource } from '../../sources/open.ts';
import { readHead } from '../../sources/text.ts';

type Role = 'runs' | 'builds' | 'failedTests';

/** `outside` are links that leave the folder, and so were not followed. */
export type Found = Record<Role | 'outside', string[]>;

type Candidate = { path: string; isMarked: boolean };

const MARK_OF_A_RUN = /^(?:(?:started|finished|prowjob)\.json|.*build-log\.txt|_?artifacts|clusters)$/;
const TEST_REPORT = /\.xml$|^(?:ginkgo|e2e|go-?test).*\.(?:log|txt|jsonl?)$|report\.json$/;
export const ARCHIVE = /\.(?:zip|tgz|tar(?:\.\w+)?)$/;
const MAYBE_TRIAGE = /json[l]?(?:\.gz)?$/;
const DEEPEST = 8;

function entriesOf(folder: string): { files: string[]; folders: string[] } {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !isClutter(name) && !name.startsWith('.'),
  );
  const isFolder = (entry: Dirent): boolean =>
    entry.isDirectory() ||
    (entry.isSymbolicLink() && statSync(join(folder, entry.name), { throwIfNoEntry: false })?.isDirectory() === true);
  const names = (wanted: boolean): string[] =>
    entries
      .filter((entry) => isFolder(entry) === wanted)
      .map(({ name }) => name)
      .sort();
  return { files: names(false), folders: names(true) };
}

const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

function leaves(root: string, path: string): boolean {
  try {
    return isLink(path) && !`${realpathSync(path)}${sep}`.startsWith(join(realpathSync(root), sep));
  } catch {
    // Reading a broken link will report it.
    return false;
  }
}

function runsIn(root: string, folder: string, depth: number): Candidate[] {
  // A link's target is either found under its own name or outside.
  if (depth > 0 && isLink(folder)) return leaves(root, folder) ? [{ path: folder, isMarked: false }] : [];
  let [files, folders]: string[][] = [];
  try {
    ({ files, folders } = entriesOf(folder));
  } catch {
    // Reading it as a run will report why.
    return [{ path: folder, isMarked: false }];
  }
  if ([...files, ...folders].some((name) => MARK_OF_A_RUN.test(name))) return [{ path: folder, isMarked: true }];
  const children = (depth < DEEPEST ? folders : [])
    .map((name) => join(folder, name))
    .map((path) => ({ path, runs: runsIn(root, path, depth + 1) }));
  const nested = children.flatMap(({ runs }) => runs);
  const reports = files.filter((name) => TEST_REPORT.test(name));
  if (reports.length > 0 && !nested.some(({ isMarked }) => isMarked)) return [{ path: folder, isMarked: false }];

  // Beside runs, a folder that shows no sign of being one is tried too, so that none is left out in silence.
  const holdsRuns = children.some(({ path, runs }) => runs[0]?.path === path);
  const others = holdsRuns
    ? children
        .filter(({ runs }) => runs.length === 0)
        .map(({ path }) => path)
        .filter((path) => !isLink(path))
    : [];
  const loose = [...reports, ...files.filter((name) => depth <= 1 && ARCHIVE.test(name))].map((name) =>
    join(folder, name),
  );
  return [...nested, ...[...others, ...loose].map((path) => ({ path, isMarked: false }))];
}

async function roleOf(path: string): Promise<Role> {
  if (!MAYBE_TRIAGE.test(path)) return 'runs';
  const source = await openSource(path);
  const head = await readHead(source, source.paths[0] ?? '', 4096).finally(() => source.close());
  if (/^\s*\[\s*\{/.test(head) && ['"path"', '"job"', '"number"'].every((key) => head.includes(key))) return 'builds';
  return /^\s*\{/.test(head) && head.includes('"failure_text"') ? 'failedTests' : 'runs';
}

/** What a local path holds. The paths that come back are absolute. */
export async function findRuns(given: string): Promise<Found> {
  const path = resolve(given);
  const found: Found = { runs: [], builds: [], failedTests: [], outside: [] };
  let files: string[] | undefined;
  try {
    files = statSync(path).isDirectory() ? entriesOf(path).files : undefined;
  } catch (error) {
    throw new InputError(`Cannot read ${given}: ${reasonOf(error)}`);
  }
  if (!files) return { ...found, [await roleOf(path)]: [path] };
  if (files.some((name) => /builds.*\.json/.test(name))) {
    for (const file of files.map((name) => join(path, name)))
      found[leaves(path, file) ? 'outside' : await roleOf(file)].push(file);
    if (found.builds.length > 0) return { ...found, runs: [] };
  }
  const all = runsIn(path, path, 0).map((run) => run.path);
  const outside = new Set(all.filter((run) => leaves(path, run)));
  const runs = all.filter((run) => !outside.has(run));
  return { builds: [], failedTests: [], runs: all.length > 0 ? runs : [path], outside: [...outside] };
}
