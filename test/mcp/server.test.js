// The real CLI, driven by the SDK's client over stdio.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { times } from '../history/support/prow-runs.js';
import { storeOf } from '../history/support/stores.js';
import { klog, lines, object, resources, time, timedOut } from '../support/constructed-run.js';

const CLI = 'dist/flaketrace.js';
const source = resolve('examples/slow-cni-pull');
const scratch = mkdtempSync(join(tmpdir(), 'flaketrace-test-'));
const [runs, store] = [join(scratch, 'runs'), join(scratch, 'store')];
const LOG = 'clusters/c/logs/ns/web/web-1/manager.log';
let client;

async function connect(...args) {
  const connected = new Client({ name: 'test', version: '1' });
  await connected.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...args] }));
  return connected;
}

async function call(name, input) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  expect(content[0].text.length).toBeLessThan(30_000);
  return JSON.parse(content[0].text);
}

function writeRun(name, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(runs, name, path)), { recursive: true });
    writeFileSync(join(runs, name, path), text);
  }
  return join(runs, name);
}

beforeAll(async () => {
  mkdirSync(runs);
  execFileSync(
    process.execPath,
    [CLI, 'ingest', '--store', store, '--job', 'e2e', source, 'examples/runtime-down', 'examples/passing'],
    { stdio: 'pipe' },
  );
  client = await connect('examples', runs, '--store', store);
}, 60_000);

afterAll(async () => {
  await client?.close();
  rmSync(scratch, { recursive: true });
});

describe('a run', () => {
  test('is explained, and its proof can be read in context', async () => {
    const { outcome, items } = await call('explain_run', { source });
    expect([outcome, items[0].diagnosis.code]).toEqual(['failed', 'image/slow-pull']);
    const { path, line } = items[0].diagnosis.chain
      .flatMap(({ evidence }) => evidence)
      .findLast((one) => one.path.endsWith('containerd.log'));
    const context = await call('read_lines', { source, path, line, around: 1 });
    expect(context.items).toMatchObject([
      { line: line - 1 },
      { text: expect.stringContaining('kindnetd') },
      { line: line + 1 },
    ]);
  });

  test('gives its timeline in pages that add up to the whole', async () => {
    const whole = await call('get_timeline', { source, limit: 12 });
    const [first, second] = [
      await call('get_timeline', { source, limit: 5 }),
      await call('get_timeline', { source, offset: 5, limit: 7 }),
    ];
    expect([first.nextOffset, second.nextOffset]).toEqual([5, 12]);
    expect([...first.items, ...second.items]).toEqual(whole.items);
    await expect(call('get_timeline', { source, failure: 3 })).rejects.toThrow('this run has 1');
  });

  test('says that a dump has healed since the failure', async () => {
    const { items } = await call('list_objects', { source, kind: 'Pod' });
    const { name } = items.find((pod) => pod.name.startsWith('kindnet'));
    const pod = await call('get_object', { source, kind: 'Pod', name, field: 'status.phase' });
    expect(pod.items).toEqual(['Running']);
    expect(pod.changedSince).toContain('Ready turned True at 2027-01-02T11:18:22.000Z');
    await expect(call('get_object', { source, kind: 'DaemonSet', name })).rejects.toThrow('its kind was not collected');
  });

  test('gives the version that a recording saw at a time', async () => {
    const change = (at, replicas) =>
      JSON.stringify({
        type: 'MODIFIED',
        at: time(at),
        object: object('Deployment', 'ns/web', { metadata: { resourceVersion: `${at}` }, spec: { replicas } }),
      });
    const recorded = writeRun('recorded', { 'watch.jsonl': lines(change(10, 1), change(20, 5), change(30, 1)) });
    const at = (seconds) =>
      call('get_object', { source: recorded, kind: 'Deployment', name: 'web', field: 'spec', at: time(seconds) });
    expect(await at(15)).toMatchObject({ state: 'recorded', items: ['replicas: 1'] });
    expect(await at(25)).toMatchObject({ state: 'recorded', items: ['replicas: 5'] });
  });

  test('has its logs searched in a window', async () => {
    const { items: logs } = await call('list_logs', { source, files: 'containerd' });
    const window = { from: '2027-01-02T11:18:00Z', to: '2027-01-02T11:19:00Z' };
    const { items } = await call('search_logs', { source, files: logs[0].path, text: 'PullImage', ...window });
    expect(items).toMatchObject([
      { line: 90, at: '2027-01-02T11:18:20.173Z', text: expect.stringContaining('returns image reference') },
    ]);
    await expect(call('search_logs', { source, from: 'noon' })).rejects.toThrow('"noon" is no time');
    await expect(call('search_logs', { source, query: 'x' })).rejects.toThrow('query');
  });

  test('pages long lines by size, and says when a flood was thinned', async () => {
    const flood = writeRun('flood', {
      ...timedOut('x'),
      [LOG]: lines(Array.from({ length: 7000 }, () => klog('E', 1, 'retry '.repeat(200)))),
    });
    const page = await call('search_logs', { source: flood, text: 'retry', limit: 500 });
    expect(page.nextOffset).toBe(page.items.length);
    expect(page.note).toContain('Narrow the window');
  });

  test('is read again when its files change', async () => {
    const reused = join(runs, 'reused');
    cpSync('examples/passing', reused, { recursive: true });
    expect((await call('explain_run', { source: reused })).outcome).toBe('passed');
    cpSync(source, reused, { recursive: true });
    expect((await call('explain_run', { source: reused })).outcome).toBe('failed');
  });
});

describe('limits', () => {
  test('no tool shows a secret, or confirms a guess at one', async () => {
    const secret = object('Secret', 'ns/db', { data: { tls: 'hunter2' } });
    const manifest = ['apiVersion: v1', 'data:', '  tls: hunter2', 'kind: Secret'];
    const files = {
      ...resources('c', [secret]),
      [LOG]: lines(klog('E', 1, 'login failed password=hunter2'), klog('E', 2, 'cannot apply'), manifest),
      'admin.kubeconfig': 'hunter2',
      '.kube/config': 'hunter2',
    };
    const run = { source: writeRun('secrets', files) };
    const replies = [
      await call('get_object', { ...run, kind: 'Secret', name: 'db' }),
      await call('get_object', { ...run, kind: 'Secret', name: 'db', field: 'data.tls' }),
      await call('read_lines', { ...run, path: Object.keys(files)[0], line: 1 }),
      await call('read_lines', { ...run, path: LOG, line: 5, around: 0 }),
      await call('search_logs', run),
    ];
    for (const reply of replies) expect(JSON.stringify(reply)).toMatch(/^(?!.*hunter2).*\[redacted\]/);
    for (const text of ['password=hun', 'tls: hun'])
      expect(await call('search_logs', { ...run, text })).toMatchObject({ total: 0, items: [] });
    await expect(call('read_lines', { ...run, path: 'admin.kubeconfig', line: 1 })).rejects.toThrow('never shown');
    for (const named of ['.kube', '.kube/config'])
      await expect(call('read_lines', { source: join(run.source, named), path: 'config', line: 1 })).rejects.toThrow(
        'never shown',
      );
  });

  test('nothing outside the allowed sources is read', async () => {
    for (const other of [resolve('docs'), `${source}/../../docs`, '-'])
      await expect(call('explain_run', { source: other })).rejects.toThrow('allowed');
    await expect(call('read_lines', { source, path: '../README.md', line: 1 })).rejects.toThrow('no file');
  });

  test('every tool is read-only, and only those for what was allowed are offered', async () => {
    const { tools } = await client.listTools();
    expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual(Array(11).fill(true));
    const onlyHistory = await connect('--store', store);
    const offered = await onlyHistory.listTools().finally(() => onlyHistory.close());
    expect(offered.tools.map(({ name }) => name)).toEqual(['list_flakes', 'get_flake', 'list_runs', 'get_stored_run']);
  });

  test('it does not start with nothing allowed, and ends when its input does', () => {
    const start = (...args) => spawnSync(process.execPath, [CLI, 'mcp', ...args], { encoding: 'utf8', input: '' });
    expect(start()).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('Name what an agent may read'),
    });
    expect(start('no-such-folder').status).toBe(2);
    expect(start('examples')).toMatchObject({ status: 0, stdout: '', stderr: '' });
  });
});

test('the history leads from a group to a stored diagnosis', async () => {
  expect(await call('list_flakes', { limit: 1 })).toMatchObject({ total: 2, nextOffset: 1, history: { runs: 3 } });
  const [{ id, firstSeen }] = (await call('list_flakes', { cause: 'image/' })).items;
  expect(firstSeen).toMatch(/^2027-01-02T/);
  const { rate, items } = await call('get_flake', { id });
  expect(rate).toMatchObject({ failed: 1, runs: 2 });
  expect((await call('get_stored_run', { run: items[0].run })).items[0].diagnosis.code).toBe('image/slow-pull');
  expect((await call('list_runs', { job: 'e2e' })).items.map(({ status }) => status).sort()).toEqual([
    'failed',
    'failed',
    'passed',
  ]);
  await expect(call('get_flake', { id: 'ffffffff' })).rejects.toThrow('no group');
});

test("get_flake says when a group's tests have stopped running", async () => {
  const tests = (hour) => ({ other: true, ...(hour < 4 && { flaky: hour % 2 === 0 || 'etcd has no leader' }) });
  const own = await connect('--store', await storeOf(times(9, (hour) => ({ hour, tests: tests(hour) }))));
  const ask = async (name, input) => JSON.parse((await own.callTool({ name, arguments: input })).content[0].text);
  const { id } = (await ask('list_flakes', {})).items[0];
  const { dropped } = await ask('get_flake', { id }).finally(() => own.close());
  expect(dropped).toMatch(/^Its tests have not run since 2025-10-01/);
});
