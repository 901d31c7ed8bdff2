import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../../src/history/store/database.ts';
import { listDataFiles } from '../../../src/history/store/folder.ts';
import { folderWith } from '../../support/source-files.js';
import { times, writeRuns } from '../support/prow-runs.js';
import { answersOf, fromRoot, ingestInto, newStore, opened, storeOf } from '../support/stores.js';

const RUNS = times(14, (hour) => ({ hour, tests: { a: hour % 2 > 0 || 'etcd has no leader' } }));

// Never write this fixture again: it stands for the stores that users have.
test('a store of format 1 opens, and gives the answers that it gave then', async () => {
  const history = await opened(fromRoot('test/fixtures/store-format-1'));
  const { groups, total } = await history.groups();
  expect(total).toMatchObject({ runs: 14, failedRuns: 4 });
  expect(groups.map(({ id, rate }) => [id, rate.failed, rate.runs])).toEqual([
    ['1c73efc8ef', 2, 12],
    ['585fdf5951', 2, 14],
  ]);
  const { example, testgrid, repository } = await answersOf(history, {}, 'image/slow-pull');
  expect([example.diagnosis.confidence, testgrid, repository]).toEqual([
    'proven',
    ['https://testgrid.k8s.io/widgets-core#e2e-main'],
    'acme/widgets',
  ]);
  expect(await history.waits()).toMatchObject([{ timeoutMs: 300_000 }]);
});

test('an unknown format is refused, and the store is left untouched', async () => {
  const store = folderWith({ 'flaketrace-store.json': '{"format":2}', '.writing-1': '' });
  utimesSync(join(store, '.writing-1'), 0, 0);
  await expect(ingestInto(store, writeRuns(folderWith(), RUNS))).rejects.toThrow(
    'has store format 2, and this release reads format 1',
  );
  await expect(opened(store)).rejects.toThrow('has store format 2');
  expect([readdirSync(store), readFileSync(join(store, 'flaketrace-store.json'), 'utf8')]).toEqual([
    ['.writing-1', 'flaketrace-store.json'],
    '{"format":2}',
  ]);
});

test('a folder of other files does not become a store', async () => {
  await expect(ingestInto(folderWith({ 'notes.txt': '' }), writeRuns(folderWith(), RUNS))).rejects.toThrow(
    'holds other files',
  );
});

test('small files are compacted under an open reader, which lists them again', async () => {
  const [folders, store] = [writeRuns(folderWith(), RUNS), join(folderWith(), "job=it's [1]*")];
  for (const folder of folders.slice(0, 12)) await ingestInto(store, [folder]);
  const reader = await opened(store);
  expect((await reader.groups()).total.runs).toBe(12);
  await ingestInto(store, folders);
  expect(listDataFiles(store)).toHaveLength(1);
  expect((await reader.groups()).groups[0].rate).toMatchObject({ failed: 7, runs: 14 });
});

test('what a killed compaction or writer leaves behind changes no answer', async () => {
  const store = await storeOf(RUNS);
  const before = await answersOf(await opened(store));
  copyFileSync(listDataFiles(store)[0], join(store, 'runs-9-copy.parquet'));
  for (const name of ['.writing-old', '.writing-new']) writeFileSync(join(store, name), 'PAR1');
  utimesSync(join(store, '.writing-old'), 0, 0);
  expect(await answersOf(await opened(store))).toEqual(before);
  await ingestInto(store, writeRuns(folderWith(), RUNS.slice(0, 1)));
  expect(['.writing-old', '.writing-new'].map((name) => existsSync(join(store, name)))).toEqual([false, true]);
});

test('files may lack a column, or have one that this release does not know', async () => {
  const store = await storeOf(RUNS);
  const [file] = listDataFiles(store);
  const database = await openDatabase();
  await database.run(
    `COPY (SELECT * EXCLUDE (testgrid), 1 AS later FROM '${file}') TO '${join(store, 'runs-0.parquet')}'`,
  );
  database.close();
  rmSync(file);
  expect(await answersOf(await opened(store))).toMatchObject({ testgrid: [], group: { failures: 7 } });
  await ingestInto(store, writeRuns(folderWith(), [{ ...RUNS[0], hour: 20 }]));
  expect(await answersOf(await opened(store))).toMatchObject({
    testgrid: [expect.any(String)],
    group: { failures: 8 },
  });
});

test('a damaged file is named', async () => {
  const store = await storeOf(RUNS);
  writeFileSync(join(store, 'runs-1-cut.parquet'), readFileSync(listDataFiles(store)[0]).subarray(0, 500));
  await expect((await opened(store)).groups()).rejects.toThrow(/is damaged.*runs-1-cut\.parquet/);
});

test('a missing store says how to make one', async () => {
  await expect(opened(newStore())).rejects.toThrow('Fill one with `flaketrace ingest`');
});

test('DuckDB may neither download nor load an extension', async () => {
  const database = await openDatabase();
  const settings = await database.query("SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%_known_extensions'");
  database.close();
  expect(settings).toEqual([{ value: 'false' }, { value: 'false' }]);
});
