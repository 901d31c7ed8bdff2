// The stored runs themselves, for pages and agents.

import { groupBy } from '../formats/group-by.ts';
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
  const results = await store.query<{
    run: string;
    test: string;
    status: ResultRow['status'];
    durationMs?: number;
    group?: string;
  }>(`
    SELECT run, test, results.status, results.duration_ms AS "durationMs", "group"
    FROM results JOIN runs USING (ingest) LEFT JOIN (SELECT ingest, test, min(group_id) AS "group" FROM failures GROUP BY ALL) USING (ingest, test)
    WHERE run IN (SELECT unnest(${literals(runs.map(({ run }) => run))})) AND ${testCondition(filter)}
    QUALIFY bool_or(results.status != 'skipped') OVER (PARTITION BY test)
    ORDER BY count("group") OVER (PARTITION BY test) DESC, test, "group" NULLS FIRST`);
  const tests = [...groupBy(results, ({ test }) => test)].map(([test, rows]) => {
    const cells = new Map(rows.map(({ run, status, durationMs, group }) => [run, { status, durationMs, group }]));
    return { test, cells: runs.map(({ run }) => cells.get(run) ?? null) };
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
