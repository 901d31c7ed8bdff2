import { InputError } from '../../sources/input-error.ts';
import { literal, literals } from '../store/database.ts';
import type { FailureRow } from '../store/rows.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { openSnapshot } from '../store/snapshot.ts';
import { listed } from '../wording.ts';
import type { CuratedGroup } from './curation.ts';
import { groupExpression } from './curation.ts';
import type { Filter } from './filter.ts';
import { failureCondition, runCondition, testCondition } from './filter.ts';
import { ownGroupOf } from './keys.ts';

/** SQL for a result of a test that ran to its end. DuckDB does this twice as fast as an IN list. */
export const RAN = "status != 'skipped' AND status != 'interrupted'";

/** A snapshot with two more views: `failures`, each with its run's facts and its `group_id`, and `results`. */
export type GroupedStore = Snapshot & { curated: readonly CuratedGroup[] };

export async function openGroupedStore(
  store: string,
  curated: readonly CuratedGroup[],
  preload = false,
): Promise<GroupedStore> {
  const views = `
    CREATE OR REPLACE VIEW results AS SELECT ingest, test, status, duration_ms FROM live WHERE kind = 'result';
    CREATE OR REPLACE ${preload ? 'TABLE' : 'VIEW'} failures AS SELECT *, ${groupExpression(curated)} AS group_id FROM (
      SELECT f.test, f.status, f.duration_ms, f.message, f.phase, f.location, f.signature, f.signature_id, f.cause, f.topic,
        f.cause_id, f.confidence, f.summary, f.former_ids, f.step, f.timeout_ms, coalesce(f.cause_id, f.signature_id) AS own_id,
        r.run, r.ingest, r.job, r.branch, r."commit", r.pull_request, r.started_at, r.url, r.duration_ms AS run_ms
      FROM stored f JOIN runs r USING (ingest, file) WHERE f.kind = 'failure')`;
  return { ...(await openSnapshot(store, views)), curated };
}

/**
 * SQL for the runs in which these groups had their chance: `group_id`, the columns of `runs`, `failed` and `retried`.
 * Those are the runs in which one of a group's tests ran. Where that is not recorded, they are all runs of the job.
 */
export function trialsOf(ids: readonly string[], filter: Filter): string {
  // Ginkgo reports a suite node only when it fails, so it has no passes to count.
  const isWholeRun = `(test IS NULL OR coalesce(phase, '') LIKE '%Suite' OR regexp_matches(test, '^\\[?\\w*(Before|After)Suite\\]?$'))`;
  // Rows of replaced ingests drop out in the last join, which is cheaper than leaving them out of the first.
  return `(
    WITH own AS MATERIALIZED (
      SELECT group_id, test, job, ingest, status, ${isWholeRun} AS whole_run FROM failures
      WHERE group_id IN (SELECT unnest(${literals(ids)})) AND ${failureCondition(filter)}),
    tests AS (SELECT DISTINCT group_id, test FROM own WHERE NOT whole_run),
    chances AS (
      SELECT group_id, ingest, NULL AS status FROM stored JOIN tests USING (test) WHERE kind = 'result' AND ${RAN}
      UNION ALL SELECT group_id, ingest, NULL FROM runs JOIN (SELECT DISTINCT group_id, job FROM own WHERE whole_run) USING (job)
        WHERE status NOT IN ('running', 'aborted')
      UNION ALL SELECT group_id, ingest, NULL FROM runs
        JOIN (SELECT DISTINCT tests.group_id, job FROM failures JOIN tests USING (test) WHERE ${testCondition(filter)}) USING (job)
        WHERE NOT lists_passes AND test_count IS DISTINCT FROM 0 AND status NOT IN ('running', 'aborted')
      UNION ALL SELECT group_id, ingest, status FROM own)
    SELECT * FROM (
      SELECT group_id, ingest, count(status) > 0 AS failed, coalesce(bool_and(status = 'flaked'), false) AS retried
      FROM chances GROUP BY ALL) JOIN runs USING (ingest)
    WHERE ${runCondition(filter)})`;
}

/** The group that an id names today. It may be the start of an id, or one that a merge or a new diagnosis replaced. */
export async function resolveGroupId(store: GroupedStore, given: string): Promise<string> {
  const start = given.toLowerCase().replace(/^#/, '').slice(0, 10);
  if (!/^[0-9a-f]{4,}$/.test(start))
    throw new InputError(`"${given}" is no group id. \`flaketrace flakes\` lists them.`);
  const starts = (column: string): string => `starts_with(${column}, ${literal(start)})`;
  const current = await store.query<{ id: string }>(
    `SELECT DISTINCT group_id AS id FROM failures WHERE ${starts('group_id')} ORDER BY 1`,
  );
  if (current.length > 1)
    throw new InputError(`${given} could be ${listed(current.map(({ id }) => id))}. Give more of the id.`);
  const [found] =
    current.length > 0
      ? current
      : await store.query<{ id: string }>(`
    SELECT group_id AS id FROM (SELECT group_id, unnest(list_concat(former_ids, [own_id, signature_id])) AS alias FROM failures)
    WHERE ${starts('alias')} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1`);
  if (!found) throw new InputError(`The store has no group ${given}. \`flaketrace flakes\` lists them.`);
  return found.id;
}

/** The group that a failure would get if it were stored. */
export async function groupOfNewFailure(
  store: GroupedStore,
  row: FailureRow,
  run: { job?: string; branch?: string },
): Promise<string> {
  const own = ownGroupOf(row);
  if (store.curated.length === 0) return own;
  const fields = {
    own_id: own,
    test: row.test,
    message: row.message,
    summary: row.summary,
    cause: row.cause,
    job: run.job,
    branch: run.branch,
  };
  const columns = Object.entries(fields).map(([name, value]) => `${literal(value ?? '')} AS ${name}`);
  const [found] = await store.query<{ id: string }>(`
    SELECT ${groupExpression(store.curated)} AS id FROM (
      SELECT ${columns.join(', ')}, (SELECT flatten(list(former_ids)) FROM failures WHERE own_id = ${literal(own)}) AS former_ids)`);
  return found?.id ?? own;
}
