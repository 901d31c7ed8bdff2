import { openDatabase } from '../store/database.ts';
import { prepareStore } from '../store/folder.ts';
import { readRecords } from '../store/read-records.ts';
import type { RunRecord } from '../store/rows.ts';
import { openSnapshot } from '../store/snapshot.ts';
import { compact, writeRuns } from '../store/write.ts';
import { reconcile, regroup } from './reconcile.ts';

export type StoredSource = { key: string; source?: string; fingerprint?: string; hasFailures: boolean };

export type Writer = {
  /** What the store held at the start, the oldest ingest first. */
  stored: StoredSource[];
  counts: { added: number; replaced: number; unchanged: number };
  /** Of two records of one run, the first is kept. */
  add(records: RunRecord[]): Promise<void>;
  /** Gives this release's signatures to those of these stored runs that were not added. */
  regroup(keys: string[]): Promise<void>;
  /** Writes what is left, and compacts. */
  finish(): Promise<void>;
  close(): void;
};

/** A kill costs at most this much work. */
const FLUSH_EVERY_MS = 10_000;
const FLUSH_AT_BYTES = 8 << 20;
const RUNS_REGROUPED_AT_ONCE = 2000;

const bytesOf = ({ run, rows }: RunRecord): number =>
  rows.reduce(
    (sum, row) => sum + 200 + (row.kind === 'failure' ? row.message.length : 0),
    500 + (run.report?.length ?? 0),
  );

export async function openWriter(store: string): Promise<Writer> {
  await prepareStore(store);
  const [snapshot, database] = await Promise.all([openSnapshot(store), openDatabase()]);
  const stored = await snapshot.query<StoredSource & { ingestedAt: number }>(`
    SELECT run AS key, source, fingerprint, ingested_at AS "ingestedAt",
      ingest IN (SELECT ingest FROM stored WHERE kind = 'failure') AS "hasFailures" FROM runs ORDER BY ingested_at, run`);
  const known = new Set(stored.map(({ key }) => key));
  const taken = new Set<string>();
  const counts = { added: 0, replaced: 0, unchanged: 0 };
  let [pending, pendingBytes, flushedAt] = [new Map<string, RunRecord>(), 0, Date.now()];
  let clock = stored.at(-1)?.ingestedAt ?? 0;
  let writing: Promise<void> = Promise.resolve();

  async function write(kept: RunRecord[], offered: number): Promise<void> {
    counts.unchanged += offered - kept.length;
    if (kept.length === 0) return;
    // Later than all that is stored, even if this machine's clock is behind the one that stored it.
    clock = Math.max(clock + 1, Date.now());
    await writeRuns(database, store, kept, clock);
    for (const { key } of kept) counts[known.has(key) ? 'replaced' : 'added']++;
  }

  /** Reading goes on during one write, and waits for a second. */
  async function flush(): Promise<void> {
    const [records, previous] = [[...pending.values()], writing];
    [pending, pendingBytes, flushedAt] = [new Map(), 0, Date.now()];
    writing = previous.then(async () => {
      const old = await readRecords(
        snapshot,
        records.map(({ key }) => key).filter((key) => known.has(key)),
        { withReports: false },
      );
      await write(
        records.flatMap((record) => reconcile(record, old.get(record.key)) ?? []),
        records.length,
      );
    });
    writing.catch(() => undefined);
    await previous;
  }

  return {
    stored,
    counts,
    async add(records: RunRecord[]): Promise<void> {
      for (const record of records) {
        if (taken.has(record.key)) counts.unchanged++;
        else pending.set(record.key, record);
        taken.add(record.key);
        pendingBytes += bytesOf(record);
      }
      if (pendingBytes >= FLUSH_AT_BYTES || Date.now() - flushedAt >= FLUSH_EVERY_MS) await flush();
    },
    async regroup(wanted: string[]): Promise<void> {
      await flush();
      await writing;
      const keys = wanted.filter((key) => !taken.has(key));
      for (let at = 0; at < keys.length; at += RUNS_REGROUPED_AT_ONCE) {
        const old = await readRecords(snapshot, keys.slice(at, at + RUNS_REGROUPED_AT_ONCE), { withReports: true });
        await write(
          [...old.values()].flatMap((record) => regroup(record) ?? []),
          old.size,
        );
      }
    },
    async finish(): Promise<void> {
      await flush();
      await writing;
      await compact(database, store);
    },
    close(): void {
      snapshot.close();
      database.close();
    },
  };
}
