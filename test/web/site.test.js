import { execFile, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serveSite } from '../../src/web/site/serve.ts';
import { folderWith } from '../support/source-files.js';
import { forTest } from '../support/stand-ins/for-test.js';
import { startGcs } from '../support/stand-ins/gcs.js';

const flaketrace = (...args) => spawnSync(process.execPath, ['dist/flaketrace.js', ...args], { encoding: 'utf8' });

function storeOfOneRun() {
  const folder = folderWith();
  const [run, store] = [join(folder, 'run'), join(folder, 'store')];
  cpSync('examples/slow-cni-pull', run, { recursive: true });
  expect(flaketrace('ingest', '--store', store, run).status).toBe(0);
  return { folder, run, store };
}

describe('dashboard -o', () => {
  test('has the lines around citations while the artifacts last, the quotes after, and no local path', () => {
    const { folder, run, store } = storeOfOneRun();
    const site = folderWith();
    const build = () => {
      expect(flaketrace('dashboard', '--store', store, '-o', site).stdout).toBe(`${join(site, 'index.html')}\n`);
      return readFileSync(join(site, 'runs', readdirSync(join(site, 'runs'))[0]), 'utf8');
    };
    const first = build();
    expect(first).toContain('"excerpt":');
    expect(first + readFileSync(join(site, 'index.html'), 'utf8')).not.toContain(folder);
    rmSync(run, { recursive: true });
    const second = build();
    expect(second).toContain('returns image reference');
    expect(second).not.toContain('"excerpt":');
  });

  test('downloads nothing for a run that came by link, unless told to fetch', async () => {
    const gcs = await forTest(startGcs());
    const [store, site] = [folderWith(), folderWith()];
    const run = (...args) =>
      promisify(execFile)(process.execPath, ['dist/flaketrace.js', ...args, '--store', store], { env: gcs.env });
    const build = async (...args) => {
      await run('dashboard', '-o', site, ...args);
      return readFileSync(join(site, 'runs', readdirSync(join(site, 'runs'))[0]), 'utf8');
    };
    await run('ingest', gcs.addRun('logs/e2e/7', { folder: 'examples/slow-cni-pull' }));
    const requests = gcs.requests.length;
    expect(await build()).not.toContain('"excerpt":');
    expect(gcs.requests).toHaveLength(requests);
    expect(await build('--fetch')).toContain('"excerpt":');
    gcs.env.FLAKETRACE_CACHE_DIR = folderWith();
    gcs.faults.push({ times: 100, reply: { status: 404 } });
    expect(await build('--fetch')).toContain('the artifacts could not be read again');
  });

  test("removes its own old pages, and nobody else's files", () => {
    const { store } = storeOfOneRun();
    const site = folderWith({ CNAME: 'flakes.example', 'runs/0123456789abcdef.html': 'mine' });
    flaketrace('dashboard', '--store', store, '-o', site);
    expect(readdirSync(join(site, 'runs'))).toHaveLength(2);
    expect(flaketrace('dashboard', '--store', store, '-o', site, '--job', 'no-such-job').status).toBe(0);
    expect(readdirSync(site, { recursive: true }).sort()).toEqual([
      'CNAME',
      'index.html',
      'runs',
      'runs/0123456789abcdef.html',
    ]);

    const other = folderWith({ 'index.html': 'mine' });
    expect(flaketrace('dashboard', '--store', store, '-o', other)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('did not write'),
    });
    expect(readFileSync(join(other, 'index.html'), 'utf8')).toBe('mine');
  });

  test.each([
    [[], /Give -o <folder>/],
    [['--serve', '--store', 'no-such-store'], /no-such-store/],
    [['--example', '--port', '99999'], /from 1 to 65535/],
    [['--example', '--store', 'x', '--serve'], /cannot be used with/],
  ])('refuses %j in one line', (args, message) => {
    const { status, stderr } = flaketrace('dashboard', ...args);
    expect([status, stderr.split('\n')]).toEqual([2, [expect.stringMatching(message), '']]);
  });
});

test('the server gives its pages to loopback names, and nothing else', async () => {
  const { url, close } = await serveSite(new Map([['index.html', async () => 'home']]));
  onTestFinished(close);
  const statusOf = (options) =>
    new Promise((done) => request(url, options, (reply) => done(reply.resume().statusCode)).end());
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(`${url}?from=chat`)).text()).toBe('home');
  expect(await statusOf({ path: '/../package.json' })).toBe(404);
  expect(await statusOf({ method: 'POST' })).toBe(405);
  expect(await statusOf({ headers: { host: 'rebound.example' } })).toBe(403);
  await expect(serveSite(new Map(), Number(new URL(url).port))).rejects.toThrow(/it is in use/);
});
