// What is written when a run is in the store already.
import { keysOf, ownGroupOf } from '../groups/keys.ts';
import type { FailureRow, RunRecord } from '../store/rows.ts';

const failuresOf = ({ rows }: RunRecord): FailureRow[] => rows.filter((row) => row.kind === 'failure');

/** Links and filed issues name the old group, so a failure that moves remembers where it was. */
function withFormerIds(record: RunRecord, stored: RunRecord): RunRecord {
  const before = failuresOf(stored);
  const rows = record.rows.map((row) => {
    if (row.kind !== 'failure') return row;
    const same = before.filter(({ test }) => test === row.test);
    const old = same.find(({ message }) => message === row.message) ?? same[0];
    const ids = old ? [...(old.former_ids ?? []), ownGroupOf(old)].filter((id) => id !== ownGroupOf(row)) : [];
    return ids.length > 0 ? { ...row, former_ids: [...new Set(ids)] } : row;
  });
  return { ...record, rows };
}

/** Triage's files come in shards and windows, each with some of a run's failures, and never with more than its artifacts. */
function withTriage(record: RunRecord, stored: RunRecord): RunRecord | undefined {
  if (stored.run.lists_passes) return undefined;
  const known = new Set(stored.rows.map(({ test }) => test));
  const added = record.rows.filter(({ test }) => !known.has(test));
  return added.length > 0 || record.run.status !== stored.run.status
    ? { ...record, rows: [...stored.rows, ...added] }
    : undefined;
}

/** The record to write, or undefined if what is stored should stay. */
export function reconcile(record: RunRecord, stored: RunRecord | undefined): RunRecord | undefined {
  if (!stored) return record;
  if (!record.run.lists_passes) return withTriage(record, stored);
  // CI services expire a run's artifacts long before the run.
  if (record.run.test_count === 0 && stored.rows.some(({ kind }) => kind === 'result')) return undefined;
  const {
    job = stored.run.job,
    branch = stored.run.branch,
    commit = stored.run.commit,
    testgrid = stored.run.testgrid,
  } = record.run;
  return withFormerIds({ ...record, run: { ...record.run, job, branch, commit, testgrid } }, stored);
}

/** The run with this release's signatures, from the stored text alone. Undefined if they are the same. */
export function regroup(stored: RunRecord): RunRecord | undefined {
  const record = {
    ...stored,
    rows: stored.rows.map((row) => (row.kind === 'failure' ? { ...row, ...keysOf(row) } : row)),
  };
  const idsOf = (run: RunRecord): string =>
    failuresOf(run)
      .map(({ signature_id, cause_id }) => `${signature_id} ${cause_id}`)
      .join();
  return idsOf(record) === idsOf(stored) ? undefined : withFormerIds(record, stored);
}
