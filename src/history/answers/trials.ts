import type { GroupedStore } from '../groups/grouped-store.ts';
import { literal } from '../store/database.ts';

/** A run in which a group's tests ran. */
export type Trial = {
  /** The run's key in the store. */
  run: string;
  job: string;
  branch?: string;
  commit?: string;
  baseCommit?: string;
  pullRequest?: string;
  url?: string;
  /** The path or link that it was read from. */
  source?: string;
  startedAt: number;
  /** With this group's failure. */
  failed: boolean;
  /** One of its tests failed in another way. `undiagnosed` has this group's message and no cause, so it may belong here. */
  otherFailure?: 'undiagnosed' | 'different';
};

/** The oldest first. */
export function readTrials(store: GroupedStore, id: string, table: string): Promise<Trial[]> {
  const own = (column: string): string => `(SELECT ${column} FROM failures WHERE group_id = ${literal(id)})`;
  return store.query<Trial>(`
    SELECT run, job, branch, "commit", base_commit AS "baseCommit", pull_request AS "pullRequest", url, source, started_at AS "startedAt", failed,
      CASE WHEN failed THEN NULL WHEN alike THEN 'undiagnosed' WHEN NOT alike THEN 'different' END AS "otherFailure"
    FROM ${table} LEFT JOIN (
      SELECT ingest, bool_or(cause_id IS NULL AND signature_id IN ${own('signature_id')}) AS alike FROM failures
      WHERE group_id != ${literal(id)} AND (test IN ${own('test')} OR signature_id IN ${own('signature_id')}) GROUP BY 1) USING (ingest)
    ORDER BY started_at, run`);
}

/** The runs that say how the branches themselves fare: those of the jobs that it hits, and of no pull request. */
export function mainline(trials: readonly Trial[]): Trial[] {
  const merged = trials.filter((trial) => !trial.pullRequest);
  const chosen = merged.some((trial) => trial.failed) ? merged : trials;
  const jobs = new Set(chosen.filter((trial) => trial.failed).map((trial) => trial.job));
  return chosen.filter((trial) => jobs.has(trial.job));
}

/** The newest first. */
export const latestFailed = (trials: readonly Trial[], most: number): Trial[] =>
  trials
    .filter(({ failed }) => failed)
    .slice(-most)
    .reverse();
