import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { groupBy } from '../../formats/group-by.ts';
import type { Database } from './database.ts';
import { AGE_OF_INGEST, EVERY_COLUMN, literal, rowsOf } from './database.ts';
import { listDataFiles, publishData } from './folder.ts';
import type { RunRecord } from './rows.ts';
import { COLUMNS } from './rows.ts';

const SMALL_FILE_BYTES = 8 << 20;
const MOST_SMALL_FILES = 12;
/** Failure text takes some thirty times its stored size in memory. */
const MOST_BYTES_TO_MERGE = 16 << 20;

/** `kinds` is SQL for the rows of each kind. They lie together, so that a query skips the row groups of the others. */
function copy(database: Database, kinds: string[], path: string, parameters?: Record<string, string>): Promise<void> {
  const rows = [EVERY_COLUMN, ...kinds].map((sql) => `(${sql})`).join(' UNION ALL BY NAME ');
  const options = 'FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false';
  return database.run(`COPY (${rows}) TO ${literal(resolve(path))} (${options})`, parameters);
}

/** Half of a surrogate pair, left by a cut, is valid in JavaScript's JSON but not in DuckDB's. */
const wellFormed = (json: string): string =>
  json.replace(/\\\\|\\ud[89a-f]\w\w/g, (found) => (found.length > 2 ? '\ufffd' : found));

function columnsUsedBy(rows: readonly object[]): Record<string, string> {
  const used = new Set<string>();
  for (const row of rows) for (const name in row) used.add(name);
  return Object.fromEntries(Object.entries(COLUMNS).filter(([name]) => used.has(name) && name !== 'run'));
}

/** Adds the runs as one new file. Each replaces any earlier ingest of its run that is older than `ingestedAt`. */
export async function writeRuns(
  database: Database,
  store: string,
  records: readonly RunRecord[],
  ingestedAt: number,
): Promise<void> {
  const runs = records.map(({ key, run, rows }) => ({
    run: key,
    ingest: String(randomBytes(8).readBigUInt64BE() >> 1n),
    byKind: groupBy([{ ...run, ingested_at: ingestedAt }, ...rows], ({ kind }) => kind),
  }));
  const parameters: Record<string, string> = {};
  const kinds = [...new Set(runs.flatMap(({ byKind }) => [...byKind.keys()]))].sort().map((kind) => {
    const own = runs.map(({ run, ingest, byKind }) => ({ run, ingest, rows: byKind.get(kind) ?? [] }));
    parameters[`${kind}s`] = wellFormed(JSON.stringify(own));
    // Most rows are results, which use four columns. Parsing all forty for each takes several times as long.
    const shape = [
      { run: COLUMNS.run, ingest: COLUMNS.ingest, rows: [columnsUsedBy(own.flatMap(({ rows }) => rows))] },
    ];
    return `SELECT run, ingest, entry.* FROM (
      SELECT record.run, record.ingest, unnest(record.rows) AS entry FROM (SELECT unnest(from_json($${kind}s, ${literal(JSON.stringify(shape))})) AS record))`;
  });
  await publishData(store, (path) => copy(database, kinds, path, parameters));
}

function filesToMerge(store: string): string[] {
  const small = listDataFiles(store)
    .map((path) => ({ path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 }))
    .filter(({ size }) => size < SMALL_FILE_BYTES)
    .sort((a, b) => a.size - b.size);
  if (small.length <= MOST_SMALL_FILES) return [];
  let total = 0;
  return small
    .filter(({ size }) => {
      total += size;
      return total <= MOST_BYTES_TO_MERGE;
    })
    .map(({ path }) => path);
}

/**
 * Merges small files. The new file is published before the old ones go, and keeps their ingest ids, so that a
 * kill, a reader or a second compaction at any point sees every run once.
 */
export async function compact(database: Database, store: string): Promise<void> {
  for (let files = filesToMerge(store); files.length > 1; files = filesToMerge(store)) {
    const stored = rowsOf(files);
    const rows = `SELECT * EXCLUDE (file) FROM ${stored} SEMI JOIN (SELECT ingest, file FROM ${stored} WHERE kind = 'run' QUALIFY ${AGE_OF_INGEST} = 1) USING (ingest, file)`;
    try {
      await publishData(store, async (path) => {
        const kinds = await database.query<{ kind: string }>(`SELECT DISTINCT kind FROM ${stored} ORDER BY 1`);
        // A pass for each kind streams, where a sort would hold every row in memory.
        await copy(
          database,
          kinds.map(({ kind }) => `${rows} WHERE kind = ${literal(kind)}`),
          path,
        );
      });
    } catch (error) {
      // Another writer has merged them first.
      if (!files.every(existsSync)) return;
      throw error;
    }
    for (const file of files) rmSync(file, { force: true });
  }
}
