// The stored runs themselves, for pages and agents.

import { groupBy } from '../formats/group-by.ts';
import type { Report } from '../report/schema.ts';
import type { Filter } from './groups/filter.ts';
import { runCondition, testCondition } from './groups/filter.ts';
import type { GroupedStore } from './groups/grouped-store.ts';
import { literals } from './store/database.ts';
import type { ResultRow, RunRow } from './store/rows.ts';

export type StoredRun = {
  /** The run's key: its CI system, job, id and attempt. */
  run: string;
  job: string;
  id?: string;
  attempt?: number;
  url?: string;
  branch?: string;
  commit?: string;
  pullRequest?: string;
  startedAt: number;
  durationMs?: number;
  status: RunRow['status'];
  /** The groups of its failures. */
  groups: string[];
};

export type RunFilter = Pick<Filter, 'job' | 'branch' | 'since' | 'until'> & { limit?: number };

export type Grid = {
  /** The newest first. */
  runs: StoredRun[];
  /** The tests that failed most first. Each has a cell for each run, which is null if it was not in that run. */
  tests: { test: string; cells: ({ status: ResultRow['status']; durationMs?: number; group?: string } | null)[] }[];
};

const STATUSES: ResultRow['status'][] = ['passed', 'failed', 'flaked', 'skipped', 'interrupted'];

/** The newest first. */
export function listStoredRuns(store: GroupedStore, filter: RunFilter = {}): Promise<StoredRun[]> {
  return store.query<StoredRun>(`
    SELECT run, job, run_id AS id, attempt, url, branch, "commit", pull_request AS "pullRequest", started_at AS "startedAt",
      duration_ms AS "durationMs", status, coalesce(groups, []) AS groups
    FROM runs LEFT JOIN (SELECT ingest, list_sort(list(DISTINCT group_id)) AS groups FROM failures GROUP BY 1) USING (ingest)
    WHERE ${runCondition(filter)} ORDER BY started_at DESC, run LIMIT ${Math.trunc(Math.min(filter.limit ?? 1e9, 1e9))}`);
}

export type RunTotals = { runs: number; failedRuns: number; from?: number; to?: number };

export async function countRuns(store: GroupedStore, filter: RunFilter = {}): Promise<RunTotals> {
  const [totals = { runs: 0, failedRuns: 0 }] = await store.query<RunTotals>(`
    SELECT count(*) AS runs, count(*) FILTER (status = 'failed') AS "failedRuns", min(started_at) AS "from", max(started_at) AS "to"
    FROM runs WHERE ${runCondition(filter)}`);
  return totals;
}

/** Tests by runs, for the newest 100 runs unless `limit` says otherwise. */
export async function readGrid(store: GroupedStore, filter: RunFilter & Pick<Filter, 'test'> = {}): Promise<Grid> {
  const runs = await listStoredRuns(store, { ...filter, limit: filter.limit ?? 100 });
  const columns = `(SELECT ingest, col FROM runs JOIN (SELECT unnest(${literals(runs.map(({ run }) => run))}) AS run, unnest(range(${runs.length})) AS col) USING (run))`;
  // Lists of numbers for each test: a row for each cell is a million rows, and takes ten times as long to reach JavaScript.
  const rows = await store.query<{
    test: string;
    columns: number[];
    statuses: number[];
    durations: (number | null)[];
  }>(`
    SELECT test, list(col::INT) AS columns, list(list_position(${literals(STATUSES)}, status)::TINYINT - 1) AS statuses, list(duration_ms) AS durations
    FROM results JOIN ${columns} USING (ingest)
    WHERE ${testCondition(filter)} GROUP BY test HAVING bool_or(status != 'skipped') ORDER BY test`);
  const failures = await store.query<{ test: string; col: number; group: string }>(
    `SELECT test, col, min(group_id) AS "group" FROM failures JOIN ${columns} USING (ingest) GROUP BY ALL`,
  );
  const failuresOf = groupBy(failures, ({ test }) => test);
  const failed = (test: string): number => failuresOf.get(test)?.length ?? 0;
  rows.sort((a, b) => failed(b.test) - failed(a.test));
  const tests = rows.map(({ test, columns: places, statuses, durations }) => {
    const cells: Grid['tests'][number]['cells'] = runs.map(() => null);
    const groups = new Map(failuresOf.get(test)?.map(({ col, group }) => [col, group]));
    places.forEach((column, at) => {
      const status = STATUSES[statuses[at] ?? 0] ?? 'passed';
      // Two suites may share a test's name, and then the failure shows.
      if (!cells[column] || status === 'failed')
        cells[column] = { status, durationMs: durations[at] ?? undefined, group: groups.get(column) };
    });
    return { test, cells };
  });
  return { runs, tests };
}

/** By run. A run has a report if anything in it failed or flaked, unless it came from triage's files. */
export async function readReports(store: GroupedStore, runs: readonly string[]): Promise<Map<string, Report>> {
  const rows = await store.query<{ run: string; report: string }>(`
    SELECT run, report FROM stored SEMI JOIN (FROM runs WHERE run IN (SELECT unnest(${literals(runs)}))) USING (ingest, file)
    WHERE kind = 'run' AND report IS NOT NULL`);
  return new Map(rows.map(({ run, report }) => [run, JSON.parse(report)]));
}
