import { randomBytes } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listRuns } from '../../src/sources/list-runs.ts';
import { openSource } from '../../src/sources/open.ts';
import { findGoogleToken } from '../../src/sources/prow/bucket.ts';
import { readHead, readText } from '../../src/sources/text.ts';
import { contentsOf, folderWith, opened, tarOf } from '../support/source-files.js';
import { forTest } from '../support/stand-ins/for-test.js';
import { snowflake, startGcs } from '../support/stand-ins/gcs.js';
import { zipOf } from '../support/zip.js';

const ID = '1976359094839152641';
const PATH = `logs/e2e/${ID}`;
const FILES = { 'artifacts/a b#?%.yaml': 'kind: Pod', 'artifacts/empty': '', 'build-log.txt': 'FAIL' };
const LONG = randomBytes(5e6).toString('hex');
const DAY = 86_400_000;

async function gcsWithRun(run, options) {
  const gcs = await forTest(startGcs(options));
  return Object.assign(gcs, { url: gcs.addRun(PATH, { files: FILES, ...run }) });
}

async function look(url, env) {
  const source = await openSource(url, { env });
  return contentsOf(source).finally(() => source.close());
}

describe('a run', () => {
  test('is cached where only its user can read', async () => {
    const { env, url } = await gcsWithRun();
    await look(url, env);
    const cached = readdirSync(env.FLAKETRACE_CACHE_DIR, { recursive: true });
    expect(cached.length).toBeGreaterThan(3);
    expect(cached.filter((path) => statSync(join(env.FLAKETRACE_CACHE_DIR, path)).mode & 0o077)).toEqual([]);
  });

  test('has its files, its facts and links', async () => {
    const { env, origin, bucket } = await gcsWithRun({ startedAt: 1.7e12 });
    const page = `https://prow.example.com/view/gs/${bucket}/${PATH}`;
    const source = await opened(page, { env });
    expect(await contentsOf(source)).toMatchObject(FILES);
    const times = { startedAt: 1.7e12, finishedAt: 1.7e12 + 60_000 };
    expect(source.run).toEqual({ system: 'prow', job: 'e2e', id: ID, url: page, result: 'failed', ...times });
    expect(source.link('build-log.txt', 7)).toBe(`${page}#1:build-log.txt%3A7`);
    expect(source.link('artifacts/a b#?%.yaml', 7)).toBe(`${origin}/${bucket}/${PATH}/artifacts/a%20b%23%3F%25.yaml`);
  });

  test('is listed in full, however its names fall into pages', async () => {
    const name = fc.array(fc.constantFrom('a', 'a-', 'a0', 'b', 'é'), { minLength: 1, maxLength: 4 });
    const check = async (names, pageSize) => {
      const files = Object.fromEntries(names.map((parts) => [parts.join('/'), '']));
      const { url, env } = await gcsWithRun({ files }, { pageSize });
      expect((await opened(url, { env })).paths).toEqual(
        [...Object.keys(files), 'finished.json', 'started.json'].sort(),
      );
    };
    const names = fc.array(name, { maxLength: 80, size: 'max' });
    await fc.assert(fc.asyncProperty(names, fc.integer({ min: 1, max: 9 }), check), { seed: 1, numRuns: 15 });
  });

  test.each([false, true])('gives the head of a long file for little (stored as gzip: %s)', async (gzip) => {
    const gcs = await gcsWithRun();
    gcs.add(`${PATH}/long.log`, LONG, { gzip });
    const source = await opened(gcs.url, gcs);
    expect(await readHead(source, 'long.log', 100)).toBe(LONG.slice(0, 100));
    expect(gcs.bytesSent()).toBeLessThan(100_000);
    expect((await readHead(source, 'long.log', 5e6)) === LONG.slice(0, 5e6)).toBe(true);
    expect((await readText(source, 'long.log')) === LONG).toBe(true);
  });

  test('shows the members of a zip without downloading it', async () => {
    const gcs = await gcsWithRun({ files: { 'node.zip': zipOf({ big: LONG, 'a.log': 'a' }, { level: 0 }) } });
    const source = await opened(gcs.url, gcs);
    expect(await readText(source, 'node.zip/a.log')).toBe('a');
    expect(gcs.bytesSent()).toBeLessThan(200_000);
    expect(source.link('node.zip/a.log', 1)).toMatch(/\/node\.zip$/);
  });

  test('unpacks a small tarball, and leaves a huge one with a warning', async () => {
    const gcs = await gcsWithRun();
    const folder = folderWith({ 'small.tgz': gzipSync(tarOf({ a: 'a' })), 'huge.tar': tarOf({ b: 'b' }) });
    truncateSync(join(folder, 'huge.tar'), 300e6);
    const source = await opened(gcs.addRun(PATH, { folder }), gcs);
    expect(await readText(source, 'small.tgz/a')).toBe('a');
    expect(source.warnings).toEqual([
      { path: 'huge.tar', message: expect.stringContaining('300 MB are past the limit') },
    ]);
    expect(gcs.bytesSent()).toBeLessThan(100_000);
  });

  test('that has not finished says so, and is listed afresh', async () => {
    const gcs = await gcsWithRun({ result: null });
    const source = await opened(gcs.url, gcs);
    await contentsOf(source);
    expect([source.run.result, source.warnings[0].message]).toEqual([
      'running',
      expect.stringContaining('not finished'),
    ]);
    gcs.addRun(PATH, { files: { 'build-log.txt': 'PASS' } });
    expect(await look(gcs.url, gcs.env)).toMatchObject({ 'build-log.txt': 'PASS' });
  });

  test('that is missing gets one line', async () => {
    const { url, env } = await gcsWithRun();
    await expect(openSource(`${url}0`, { env })).rejects.toThrow(/^Cannot read gs:.*nothing at.*may have expired$/);
    await expect(openSource('gs://other/logs/a/1', { env })).rejects.toThrow('there is no bucket other');
  });
});

test('any other folder or file in a bucket can be read', async () => {
  const { add, bucket, env } = await forTest(startGcs());
  add('dumps/today/pods.yaml', 'a');
  expect(await look(`gs://${bucket}/dumps`, env)).toEqual({ 'today/pods.yaml': 'a' });
  expect(await look(`gs://${bucket}/dumps/today/pods.yaml`, env)).toEqual({ 'pods.yaml': 'a' });
});

describe('the cache', () => {
  test('spares a second look every request', async () => {
    const gcs = await gcsWithRun();
    const first = await look(gcs.url, gcs.env);
    gcs.requests.length = 0;
    expect(await look(gcs.url, gcs.env)).toEqual(first);
    expect(gcs.requests).toEqual([]);
  });

  test('never keeps a download that was cut short', async () => {
    const gcs = await gcsWithRun();
    gcs.faults.push({ match: 'build-log', cut: true, times: 4 });
    await expect(look(gcs.url, gcs.env)).rejects.toThrow('no whole reply');
    expect(await look(gcs.url, gcs.env)).toMatchObject(FILES);
  });

  test('drops the run that was used longest ago to stay under its cap', async () => {
    const gcs = await forTest(startGcs());
    const env = { ...gcs.env, FLAKETRACE_CACHE_MB: '0.25' };
    const [a, b, c] = [1, 2, 3].map((id) => gcs.addRun(`logs/e2e/${id}`, { files: { log: 'x'.repeat(100_000) } }));
    for (const url of [a, b, a, c]) await look(url, env).then(() => new Promise((done) => setTimeout(done, 20)));
    gcs.requests.length = 0;
    await Promise.all([look(a, env), look(c, env)]);
    expect(gcs.requests).toEqual([]);
    await look(b, env);
    expect(gcs.requests).not.toEqual([]);
  });

  test('is not needed', async () => {
    const { url, env } = await gcsWithRun();
    expect(await look(url, { ...env, FLAKETRACE_CACHE_MB: '0' })).toMatchObject(FILES);
    expect(readdirSync(env.FLAKETRACE_CACHE_DIR)).toEqual([]);
    const unwritable = join(folderWith({ file: '' }), 'file');
    expect(await look(url, { ...env, FLAKETRACE_CACHE_DIR: unwritable })).toMatchObject(FILES);
  });
});

describe('a token', () => {
  test('opens a private bucket, and is not cached', async () => {
    const { url, env } = await gcsWithRun({}, { token: 'private-word' });
    await expect(openSource(url, { env })).rejects.toThrow('the bucket is private; run `gcloud auth login`');
    expect(await look(url, { ...env, GOOGLE_OAUTH_ACCESS_TOKEN: 'private-word' })).toMatchObject(FILES);
    const entries = readdirSync(env.FLAKETRACE_CACHE_DIR, { recursive: true, withFileTypes: true });
    const cached = entries.filter((it) => it.isFile()).map((it) => readFileSync(join(it.parentPath, it.name), 'utf8'));
    expect(cached).toContain('FAIL');
    expect(cached.join()).not.toContain('private-word');
  });

  test('is not sent to a public bucket', async () => {
    const { url, env, requests } = await gcsWithRun();
    await look(url, { ...env, GOOGLE_OAUTH_ACCESS_TOKEN: 'x' });
    expect(requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test('comes from gcloud, told to leave the metadata server alone, but not for an emulator', async () => {
    const PATH = folderWith({ gcloud: '#!/bin/sh\necho "$* $CLOUDSDK_CORE_CHECK_GCE_METADATA"' });
    chmodSync(join(PATH, 'gcloud'), 0o755);
    expect(await findGoogleToken({ PATH })).toBe('auth print-access-token false');
    expect(await findGoogleToken({ PATH, STORAGE_EMULATOR_HOST: 'localhost:1' })).toBeUndefined();
  });
});

describe('a job', () => {
  async function gcsWithHistory() {
    const gcs = await forTest(startGcs({ pageSize: 2 }));
    const ages = [0.1, 1, 3, 20, 50];
    const ids = ages.map((days) => snowflake(Date.now() - days * DAY));
    const results = [null, 'SUCCESS', 'FAILURE', 'aborted', 'FAILURE'];
    for (const [index, id] of ids.entries()) gcs.addRun(`logs/e2e/${id}`, { result: results[index] });
    gcs.add('logs/e2e/latest-build.txt', ids[0]);
    return Object.assign(gcs, { ids, url: `https://prow.k8s.io/job-history/gs/${gcs.bucket}/logs/e2e` });
  }

  test('lists its runs newest first, by date and by count', async () => {
    const { url, ids, env } = await gcsWithHistory();
    const runs = await listRuns(url, { env });
    expect(runs.map(({ id }) => id)).toEqual(ids);
    expect(runs.map(({ result }) => result)).toEqual(['running', 'passed', 'failed', 'aborted', 'failed']);
    expect(await listRuns(url, { env, since: Date.now() - 7 * DAY })).toEqual(runs.slice(0, 3));
    expect(await listRuns(url, { env, last: 2 })).toEqual(runs.slice(0, 2));
    expect(await listRuns(runs[4].url, { env, since: Date.now() })).toEqual([runs[4]]);
  });

  test('opens as its latest failed run, also from a TestGrid tab', async () => {
    const { url, ids, env, addTab } = await gcsWithHistory();
    const tab = addTab('board', 'main', 'logs/e2e');
    expect((await opened(url, { env })).run.id).toBe(ids[2]);
    expect((await opened(tab, { env })).run.id).toBe(ids[2]);
    await expect(listRuns(`${tab}-old`, { env })).rejects.toThrow('dashboards get renamed');
  });

  test('of presubmits with small ids is listed through its pointers, in numeric order', async () => {
    const { add, addRun, bucket, env } = await forTest(startGcs({ pageSize: 2 }));
    for (const id of [9, 10, 100]) {
      const run = addRun(`pr-logs/pull/o_r/7/e2e/${id}`, { startedAt: id * DAY, result: 'SUCCESS' });
      add(`pr-logs/directory/e2e/${id}.txt`, run);
    }
    add('pr-logs/directory/e2e/11.txt', 'https://example.com/elsewhere');
    const url = `gs://${bucket}/pr-logs/directory/e2e`;
    expect((await listRuns(url, { env, since: 10 * DAY })).map(({ id }) => id)).toEqual(['100', '10']);
    expect((await opened(`${url}/9.txt`, { env })).run).toMatchObject({ id: '9', pullRequest: '7' });
    await expect(openSource(url, { env })).rejects.toThrow('none of its last 3 runs failed');
  });
});
