// The stored runs themselves, for pages and agents.

import type { Report } from '../report/schema.ts';
import type { Filter } from './groups/filter.ts';
import { runCondition, testCondition } from './groups/filter.ts';
import type { GroupedStore } from './groups/grouped-store.ts';
import { literal, literals } from './store/database.ts';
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

/** The newest first. */
export function listStoredRuns(store: GroupedStore, filter: RunFilter = {}): Promise<StoredRun[]> {
  return store.query<StoredRun>(`
    SELECT run, job, run_id AS id, attempt, url, branch, "commit", pull_request AS "pullRequest", started_at AS "startedAt",
      duration_ms AS "durationMs", status, coalesce(groups, []) AS groups
    FROM runs LEFT JOIN (SELECT ingest, list_sort(list(DISTINCT group_id)) AS groups FROM failures GROUP BY 1) USING (ingest)
    WHERE ${runCondition(filter)} ORDER BY started_at DESC, run LIMIT ${Math.trunc(Math.min(filter.limit ?? 1e9, 1e9))}`);
}

/** Tests by runs, for the newest 100 runs unless `limit` says otherwise. */
export async function readGrid(store: GroupedStore, filter: RunFilter & Pick<Filter, 'test'> = {}): Promise<Grid> {
  const runs = await listStoredRuns(store, { ...filter, limit: filter.limit ?? 100 });
  const columns = `(SELECT ingest, list_position(${literals(runs.map(({ run }) => run))}, run) - 1 AS col FROM runs WHERE col IS NOT NULL)`;
  // A row for each test: a row for each cell is a million rows, and takes ten times as long to reach JavaScript.
  const rows = await store.query<{
    test: string;
    results: [number, ResultRow['status'], number | null, string | null][];
  }>(`
    SELECT test, list(json_array(col, status, duration_ms, "group")) AS results
    FROM results JOIN ${columns} USING (ingest) LEFT JOIN (SELECT ingest, test, min(group_id) AS "group" FROM failures GROUP BY ALL) USING (ingest, test)
    WHERE ${testCondition(filter)} GROUP BY test HAVING bool_or(status != 'skipped') ORDER BY count("group") DESC, test`);
  const tests = rows.map(({ test, results }) => {
    const cells: Grid['tests'][number]['cells'] = runs.map(() => null);
    // Two suites may share a test's name, and then the failure shows.
    for (const [column, status, durationMs, group] of results)
      if (!cells[column] || status === 'failed')
        cells[column] = { status, durationMs: durationMs ?? undefined, group: group ?? undefined };
    return { test, cells };
  });
  return { runs, tests };
}

/** A run has a report if anything in it failed or flaked, unless it came from triage's files. */
export async function readReport(store: GroupedStore, run: string): Promise<Report | undefined> {
  const [ingest] = await store.query<{ id: string }>(
    `SELECT ingest::VARCHAR AS id FROM runs WHERE run = ${literal(run)}`,
  );
  if (!ingest) return undefined;
  const [row] = await store.query<{ report?: string }>(
    `SELECT report FROM stored WHERE kind = 'run' AND ingest = ${ingest.id} LIMIT 1`,
  );
  return row?.report === undefined ? undefined : JSON.parse(row.report);
}
