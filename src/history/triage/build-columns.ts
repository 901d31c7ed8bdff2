// The `builds` half of failure_data.json. Each of 256 slices repeats all the builds of its jobs, so a job is turned
// into JSON once, and only its row numbers, which differ from slice to slice, are filled in again.
import { groupBy } from '../../formats/group-by.ts';
import type { Build } from './input.ts';

const COLUMNS = {
  started: (build: Build): number => build.started,
  tests_failed: (build: Build): number => build.testsFailed,
  elapsed: (build: Build): number => build.elapsed,
  tests_run: (build: Build): number => build.testsRun ?? 0,
  result: (build: Build): string => build.result,
  executor: (build: Build): string => build.executor,
  pr: (build: Build): string => build.pr,
};

export type JobColumns = {
  name: string;
  path: string;
  count: number;
  columns: Buffer[];
  /** Consecutive build numbers need only the first. */
  firstNumber?: string;
  /** `"number":row,…` with blanks for the rows, and where each blank ends. */
  index: Buffer;
  rowEnds: number[];
};

const byNumber = (a: Build, b: Build): number => a.number.length - b.number.length || (a.number < b.number ? -1 : 1);

function columnsOf(name: string, builds: Build[], rowWidth: number): JobColumns {
  const { number = '', path = '' } = builds.sort(byNumber)[0] ?? {};
  // A browser would round a bare number of 19 digits.
  const isDense =
    Number.isSafeInteger(Number(number)) && builds.every((build, at) => Number(build.number) === Number(number) + at);
  const entries = builds.map((build) => `"${build.number}":${' '.repeat(rowWidth)}`);
  let end = -1;
  return {
    name,
    path: path.slice(0, path.lastIndexOf('/')),
    count: builds.length,
    columns: Object.values(COLUMNS).map((pick) => Buffer.from(JSON.stringify(builds.map<unknown>(pick)).slice(1, -1))),
    firstNumber: isDense ? String(Number(number)) : undefined,
    index: Buffer.from(entries.join(',')),
    rowEnds: entries.map((entry) => (end += entry.length + 1)),
  };
}

/** Sorted by name. */
export function jobColumnsOf(builds: Map<string, Build>): JobColumns[] {
  const byJob = groupBy(builds.values(), (build) => build.job);
  return [...byJob.keys()].sort().map((job) => columnsOf(job, byJob.get(job) ?? [], String(builds.size).length));
}

function fillRows({ index, rowEnds }: JobColumns, firstRow: number): Buffer {
  for (let at = 0; at < rowEnds.length; at++) {
    let position = (rowEnds[at] ?? 0) - 1;
    let row = firstRow + at;
    do {
      index[position--] = 48 + (row % 10);
      row = (row / 10) | 0;
    } while (row > 0);
    while (index[position] !== 58) index[position--] = 32;
  }
  return index;
}

/** The JSON in pieces, which hold good until the next call. */
export function buildsJson(jobs: JobColumns[]): Buffer[] {
  const pieces: Buffer[] = [];
  const comma = Buffer.from(',');
  const add = (text: string): number => pieces.push(Buffer.from(text));
  let row = 0;
  add('{"jobs":{');
  for (const job of jobs) {
    const name = `${row > 0 ? ',' : ''}${JSON.stringify(job.name)}:`;
    if (job.firstNumber === undefined) pieces.push(Buffer.from(`${name}{`), fillRows(job, row), Buffer.from('}'));
    else add(`${name}[${job.firstNumber},${job.count},${row}]`);
    row += job.count;
  }
  Object.keys(COLUMNS).forEach((column, at) => {
    add(`${at === 0 ? '},"cols":{' : '],'}"${column}":[`);
    for (const job of jobs) pieces.push(...(job === jobs[0] ? [] : [comma]), ...job.columns.slice(at, at + 1));
  });
  add(`]},"job_paths":${JSON.stringify(Object.fromEntries(jobs.map(({ name, path }) => [name, path])))}}`);
  return pieces;
}
