import { groupBy } from '../../formats/group-by.ts';
import { literals } from './database.ts';
import type { RunRecord, RunRow } from './rows.ts';
import type { Snapshot } from './snapshot.ts';

type StoredRow = (RunRow | RunRecord['rows'][number]) & { run: string };

/** What is stored of these runs. With their reports, which are most of it, they can be changed and written again. */
export async function readRecords(
  snapshot: Snapshot,
  keys: readonly string[],
  { withReports }: { withReports: boolean },
): Promise<Map<string, RunRecord>> {
  if (keys.length === 0) return new Map();
  const stored = await snapshot.query<StoredRow>(`
    SELECT * EXCLUDE (ingest, file, ingested_at${withReports ? '' : ', report'}) FROM stored
    SEMI JOIN (SELECT ingest, file FROM runs WHERE run IN (SELECT unnest(${literals(keys)}))) USING (ingest, file)`);
  const records = [...groupBy(stored, ({ run }) => run)].flatMap(([key, all]): RunRecord[] => {
    const run = all.find((row) => row.kind === 'run');
    return run ? [{ key, run, rows: all.filter((row) => row.kind !== 'run') }] : [];
  });
  return new Map(records.map((record) => [record.key, record]));
}
