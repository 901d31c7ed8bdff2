import { existsSync } from 'node:fs';
import { InputError } from '../../sources/input-error.ts';
import type { Database } from './database.ts';
import { AGE_OF_INGEST, openDatabase, rowsOf } from './database.ts';
import { checkStore, listDataFiles } from './folder.ts';

/**
 * The store as it was when opened. Queries see `runs`, one row each, and `live`, the rows of their newest ingests.
 * They take turns, so callers need not.
 */
export type Snapshot = {
  query<Row>(sql: string): Promise<Row[]>;
  /** Works out these rows once, for several queries. `use` is given the name of a table that holds them. */
  withTable<Result>(rows: string, use: (table: string) => Promise<Result>): Promise<Result>;
  close(): void;
};

const MOST_ATTEMPTS = 20;

async function load(database: Database, files: string[], views: string): Promise<void> {
  await database.run(`
    CREATE OR REPLACE VIEW stored AS FROM ${rowsOf(files)};
    CREATE OR REPLACE TABLE runs AS
      SELECT run, ingest, file, ingested_at, status, duration_ms, coalesce(job, 'unnamed job') AS job, run_id, attempt, url, repository,
        branch, "commit", base_commit, pull_request, started_at, test_count, lists_passes, testgrid, source, fingerprint
      FROM stored WHERE kind = 'run';
    DELETE FROM runs WHERE rowid IN (
      SELECT rowid FROM runs WHERE run IN (SELECT run FROM runs GROUP BY 1 HAVING count(*) > 1) QUALIFY ${AGE_OF_INGEST} > 1);
    CREATE OR REPLACE VIEW live AS FROM stored SEMI JOIN runs USING (ingest, file);
    ${views}`);
}

/** `views` is SQL that defines further views. */
export async function openSnapshot(store: string, views = ''): Promise<Snapshot> {
  checkStore(store);
  const database = await openDatabase();
  let files: string[] | undefined;

  async function attempt<Result>(action: () => Promise<Result>): Promise<Result> {
    for (let attempts = 1; ; attempts++) {
      const listed = files ?? listDataFiles(store);
      try {
        if (!files) await load(database, listed, views);
        files = listed;
        return await action();
      } catch (error) {
        files = undefined;
        // A compaction has replaced a file since the listing.
        if (attempts < MOST_ATTEMPTS && !listed.every(existsSync)) continue;
        const [reason = ''] = (error as Error).message.split('\n');
        if (!/parquet|^IO Error|TProtocol|ZSTD/i.test(reason)) throw error;
        throw new InputError(`A file of ${store} is damaged; move it away and ingest its runs again. ${reason}`);
      }
    }
  }

  let turn: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(action: () => Promise<Result>): Promise<Result> {
    const answer = turn.then(() => attempt(action));
    turn = answer.catch(() => undefined);
    return answer;
  }

  let tables = 0;
  return {
    query: <Row>(sql: string): Promise<Row[]> => inTurn(() => database.query<Row>(sql)),
    async withTable<Result>(rows: string, use: (table: string) => Promise<Result>): Promise<Result> {
      const table = `kept_${++tables}`;
      await inTurn(() => database.run(`CREATE TABLE ${table} AS FROM ${rows}`));
      return use(table).finally(() => inTurn(() => database.run(`DROP TABLE ${table}`)));
    },
    close: database.close,
  };
}
