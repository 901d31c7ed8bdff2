import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findRuns } from '../../../src/history/ingest/find-runs.ts';
import { parseShard } from '../../../src/history/ingest/shard.ts';
import { openDatabase } from '../../../src/history/store/database.ts';
import { openSnapshot } from '../../../src/history/store/snapshot.ts';
import { writeRuns as writeRecords } from '../../../src/history/store/write.ts';
import { folderWith } from '../../support/source-files.js';
import { forTest } from '../../support/stand-ins/for-test.js';
import { startGcs } from '../../support/stand-ins/gcs.js';
import { filesOfRun, junitOf, times, writeRuns } from '../support/prow-runs.js';
import { answersOf, fromRoot, ingestInto, newStore, opened } from '../support/stores.js';

const RUNS = times(6, (hour) => ({ hour, tests: { a: hour % 3 > 0 || 'etcd has no leader', b: true } }));
const counts = (added, replaced, unchanged) => ({ added, replaced, unchanged, problems: [] });

test('only what is new or changed is read again, and a copy is the same run', async () => {
  const [folder, copy, store] = [folderWith(), folderWith(), newStore()];
  writeRuns(folder, RUNS);
  expect(await ingestInto(store, [folder])).toEqual(counts(6, 0, 0));
  writeRuns(folder, [
    { hour: 0, tests: { a: true } },
    { hour: 9, tests: { a: true } },
  ]);
  expect(await ingestInto(store, [folder, folder])).toEqual(counts(1, 1, 5));
  cpSync(folder, copy, { recursive: true });
  await ingestInto(store, [copy]);
  expect((await answersOf(await opened(store))).group.rate).toMatchObject({ failed: 1, runs: 7 });
});

test('no link leads out of a folder of runs, unless it is named', async () => {
  const report = junitOf({ a: true }, 0);
  const root = folderWith({ 'runs/1/started.json': '{}', 'runs/1/junit.xml': report, 'private/junit.xml': report });
  const links = { out: '../private', 'out.xml': '../private/junit.xml', latest: '1', again: '.' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, 'runs', name));
  const { added, problems } = await ingestInto(newStore(), [join(root, 'runs')]);
  expect([added, problems.map(({ source }) => relative(root, source))]).toEqual([1, ['runs/out', 'runs/out.xml']]);
  expect(await ingestInto(newStore(), [join(root, 'runs/out')])).toEqual(counts(1, 0, 0));
});

test('a folder that each run overwrites adds a run each time, with the labels given', async () => {
  const [folder, store] = [folderWith(), newStore()];
  for (const hour of [1, 2]) {
    writeFileSync(join(folder, 'junit.xml'), junitOf({ a: true }, hour * 3_600_000));
    await ingestInto(store, [folder], { job: 'nightly', branch: 'dev', commit: 'abcdef1' });
  }
  expect(await (await opened(store)).runs()).toMatchObject(
    times(2, () => ({ job: 'nightly', branch: 'dev', commit: 'abcdef1' })),
  );
});

test('a bad run is reported, and stops no other', async () => {
  const folder = folderWith({ 'logs/e2e-main/broken/notes.md': 'nothing' });
  writeRuns(folder, RUNS);
  const { added, problems } = await ingestInto(newStore(), [folder, join(folder, 'absent')]);
  expect(added).toBe(6);
  expect(problems.map(({ source, isGiven }) => [relative(folder, source), isGiven])).toEqual([
    ['absent', true],
    ['logs/e2e-main/broken', false],
  ]);
});

test.each([
  [['build-log.txt', 'artifacts/a/junit.xml', 'artifacts/b/junit.xml'], ['']],
  [['junit_01.xml', 'junit_02.xml', 'more/junit.xml'], ['']],
  [['pods/a.yaml', 'nodes/b.yaml'], ['']],
  [
    ['1/junit.xml', '2/junit.xml', '3.zip'],
    ['1', '2', '3.zip'],
  ],
  [
    ['logs/a/1/started.json', 'logs/b/1/started.json', 'logs/b/latest-build.txt'],
    ['logs/a/1', 'logs/b/1'],
  ],
])('%j holds the runs %j', async (files, runs) => {
  const folder = folderWith(Object.fromEntries(files.map((name) => [name, ''])));
  expect((await findRuns(folder)).runs.map((run) => relative(folder, run))).toEqual(runs);
});

test('a TestGrid link gives its runs, and only an unfinished one is fetched again', async () => {
  const [gcs, store] = [await forTest(startGcs()), newStore()];
  for (const { path, files } of RUNS.map(filesOfRun)) gcs.addRun(path, { files });
  gcs.addRun('logs/e2e-main/2000000', { files: { 'artifacts/junit.xml': junitOf({ a: true }) }, result: null });
  const tab = gcs.addTab('widgets', 'e2e', 'logs/e2e-main');
  expect(await ingestInto(store, [tab], { env: gcs.env })).toEqual(counts(7, 0, 0));
  expect(await ingestInto(store, [tab], { env: gcs.env })).toEqual(counts(0, 1, 6));
  expect((await answersOf(await opened(store))).testgrid).toEqual([tab]);
});

test('no secret reaches the store', async () => {
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const [folder, store] = [folderWith(), newStore()];
  writeRuns(folder, [
    {
      hour: 0,
      image: `image:${secret}`,
      tests: {
        [`uses ${secret}`]: `token ${secret} was refused`,
        b: { steps: { [`Logging in with ${secret}`]: 5, Done: 1 } },
      },
    },
  ]);
  const triage = folderWith({
    'builds.json': JSON.stringify([{ path: 'gs://b/j/1', job: 'j', number: '1', started: '1' }]),
    'tests.json': JSON.stringify({ build: 'gs://b/j/1', name: secret, failure_text: secret }),
  });
  await ingestInto(store, [folder, triage]);
  const snapshot = await openSnapshot(store);
  const everything = JSON.stringify(await snapshot.query('FROM stored'));
  snapshot.close();
  expect(everything).toContain('Logging in with [redacted]');
  expect(everything).not.toContain('ghp_');
});

describe("triage's files", () => {
  const build = (number) => ({
    path: `gs://kubernetes-ci-logs/logs/e2e-main/${number}`,
    job: 'e2e-main',
    number: String(number),
    started: String(number),
    result: 'FAILURE',
  });
  const failure = (number, name) =>
    `${JSON.stringify({ build: build(number).path, name, failure_text: 'etcd has no leader \ud83d' })}\n`;
  const files = () => {
    const folder = folderWith({
      'builds.json': JSON.stringify([1_000_000, 2, 3, 4].map(build)),
      'one.ndjson': failure(2, 'e2e [It] a') + failure(1_000_000, 'e2e [It] a'),
      'two.ndjson': failure(2, 'e2e [It] b'),
    });
    return ['builds.json', 'one.ndjson', 'two.ndjson'].map((name) => join(folder, name));
  };

  test('shards of them add up, and the answer says that passes are assumed', async () => {
    const [[builds, one, two], store] = [files(), newStore()];
    expect(await ingestInto(store, [builds, one])).toEqual(counts(4, 0, 0));
    expect(await ingestInto(store, [two, builds])).toEqual(counts(0, 1, 3));
    const { group, passesAssumed } = await answersOf(await opened(store));
    expect({ ...group, passesAssumed }).toMatchObject({
      tests: ['a', 'b'],
      failures: 3,
      rate: { failed: 2, runs: 4 },
      passesAssumed: true,
    });
  });

  test('never replace a run that was read from its artifacts', async () => {
    const store = newStore();
    await ingestInto(store, writeRuns(folderWith(), RUNS.slice(0, 1)));
    expect(await ingestInto(store, files())).toEqual(counts(3, 0, 1));
  });

  test('half of them is refused', async () => {
    await expect(ingestInto(newStore(), files().slice(1))).rejects.toThrow("is half of triage's input");
  });
});

describe('again', () => {
  test('a better diagnosis moves a failure, and its old id follows', async () => {
    const artifacts = fromRoot('examples/slow-cni-pull/artifacts');
    const [folder, store] = [folderWith(), newStore()];
    writeRuns(folder, [
      { hour: 0, files: { 'artifacts/junit.e2e_suite.1.xml': readFileSync(join(artifacts, 'junit.e2e_suite.1.xml')) } },
    ]);
    await ingestInto(store, [folder]);
    const { id } = (await answersOf(await opened(store))).group;
    writeRuns(folder, [{ hour: 0, artifacts }]);
    expect(await ingestInto(store, [], { again: true })).toEqual(counts(0, 1, 0));
    expect((await (await opened(store)).group(id)).group).toMatchObject({
      cause: { code: 'image/slow-pull' },
      aliases: [id],
    });
  });

  test('a run whose source has gone is regrouped from its stored text', async () => {
    const store = newStore();
    await ingestInto(store, writeRuns(folderWith(), RUNS.slice(0, 1)));
    const database = await openDatabase();
    const stale = {
      kind: 'failure',
      test: 'a',
      status: 'failed',
      message: 'etcd has no leader',
      signature: 'older rules',
      signature_id: '0123456789',
    };
    await writeRecords(
      database,
      store,
      [
        {
          key: 'old',
          run: { kind: 'run', status: 'failed', started_at: 1, source: join(store, 'gone'), lists_passes: true },
          rows: [stale],
        },
      ],
      1,
    );
    database.close();
    const { replaced, problems } = await ingestInto(store, [], { again: true });
    expect([replaced, problems[0].message]).toEqual([2, expect.stringContaining('its stored diagnosis stays')]);
    expect((await (await opened(store)).group('0123456789')).group).toMatchObject({
      title: 'etcd has no leader',
      failures: 2,
    });
  });

  test('a run whose artifacts have expired keeps its results', async () => {
    const store = newStore();
    const [folder] = writeRuns(folderWith(), RUNS.slice(0, 1));
    await ingestInto(store, [folder]);
    const files = readdirSync(store);
    rmSync(join(folder, 'artifacts'), { recursive: true });
    expect(await ingestInto(store, [], { again: true })).toEqual(counts(0, 0, 1));
    expect(readdirSync(store)).toEqual(files);
  });
});

test("a shard is i/n, or n with an Indexed Job's index", () => {
  expect(parseShard('1/4', { JOB_COMPLETION_INDEX: '3' })).toEqual({ index: 1, count: 4 });
  expect(parseShard('4', { JOB_COMPLETION_INDEX: '3' })).toEqual({ index: 3, count: 4 });
  expect(() => parseShard('4', {})).toThrow('needs JOB_COMPLETION_INDEX');
  expect(() => parseShard('4/4', {})).toThrow('shards count from 0');
  expect(() => parseShard('half', {})).toThrow('takes i/n');
});
