import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { COLUMNS } from './rows.ts';

export type Database = {
  /** Each row as a plain object, without the columns that are null. */
  query<Row>(sql: string): Promise<Row[]>;
  run(sql: string, parameters?: Record<string, string>): Promise<void>;
  close(): void;
};

/** An in-memory DuckDB. Parquet and JSON are built in, and it may neither download nor load anything else. */
export async function openDatabase(): Promise<Database> {
  // `import` would first scan each of its 190 files for exports, which takes twice as long as loading them.
  const require = createRequire(import.meta.url);
  const { DuckDBInstance } = require('@duckdb/node-api') as typeof import('@duckdb/node-api');
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    temp_directory: join(tmpdir(), `flaketrace-duckdb-${process.pid}`),
  });
  const connection = await instance.connect();
  // Every file is immutable. DuckDB cannot estimate how many rows each `kind` has, and would hash the millions of
  // results to look up a few tests, so every join here is written with its larger side on the left, and kept so.
  await connection.run(
    "SET parquet_metadata_cache = true; SET disabled_optimizers = 'join_order,build_side_probe_side'",
  );
  const withoutNulls = (row: Record<string, unknown>): unknown => {
    for (const key in row) if (row[key] === null) row[key] = undefined;
    return row;
  };
  return {
    async query<Row>(sql: string): Promise<Row[]> {
      // One string a row crosses into JavaScript several times faster than one value a column.
      const reader = await connection.runAndReadAll(`SELECT to_json(answer) FROM (${sql}) answer`);
      return reader.getRows().map(([json]) => withoutNulls(JSON.parse(String(json))) as Row);
    },
    async run(sql: string, parameters?: Record<string, string>): Promise<void> {
      await connection.run(sql, parameters);
    },
    close(): void {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

/** A string as SQL. DuckDB gives a backslash no meaning, so doubling the quotes is all that is needed. */
export const literal = (text: string): string => `'${text.replaceAll('\0', '').replaceAll("'", "''")}'`;

export const literals = (texts: readonly string[]): string => `[${texts.map(literal).join(', ')}]::VARCHAR[]`;

const NULLS = Object.entries(COLUMNS).map(([name, type]) => `NULL::${type} AS "${name}"`);

/** SQL for no rows. In a union by name it supplies every column, in order. */
export const EVERY_COLUMN = `SELECT ${NULLS.join(', ')} WHERE false`;

/** The rows of these files, each with the number of its `file`. A column that a file lacks is null. */
export function rowsOf(files: readonly string[]): string {
  const everyColumn = `SELECT *, 0::UBIGINT AS file FROM (${EVERY_COLUMN})`;
  if (files.length === 0) return `(${everyColumn})`;
  // DuckDB reads each name as a glob, and a folder called `job=x` as a column.
  const names = files.map((file) => literal(resolve(file).replace(/[*?[]/g, '[$&]')));
  const read = `read_parquet([${names.join(', ')}], union_by_name = true, hive_partitioning = false)`;
  return `(SELECT *, file_index AS file FROM ${read} UNION ALL BY NAME ${everyColumn})`;
}

/** 1 for each run's newest ingest. A compaction that is under way leaves it in two files, and only one may count. */
export const AGE_OF_INGEST = 'row_number() OVER (PARTITION BY run ORDER BY ingested_at DESC, ingest DESC, file)';
