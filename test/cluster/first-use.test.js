// The live commands as a new user meets them: through kubectl, behind a proxy, and with mistakes.
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { wait } from '../../src/public/live.ts';
import {
  allTextIn,
  atEnd,
  CLI,
  explained,
  flaketrace,
  IN_LAB,
  KUBECONFIG,
  newNamespace,
  scratch,
} from './support/cluster.js';
import { kubeconfigText, NODE_ADDRESS } from './support/lab.js';
import { deployment, pod } from './support/objects.js';

const here = newNamespace();

function fileWith(name, text) {
  const file = join(scratch(), name);
  writeFileSync(file, text);
  return file;
}

beforeAll(async () => {
  here.create(deployment('web'));
  await wait.ready('deploy/web', here.options);
});

test('as a kubectl plugin, says that nothing is wrong with a healthy namespace or object', () => {
  const bin = scratch();
  symlinkSync(CLI, join(bin, 'kubectl-flaketrace'));
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH };
  const explain = (...args) =>
    execFileSync('kubectl', ['flaketrace', 'explain', '--live', ...args, ...here.flags], { env, encoding: 'utf8' });
  expect(explain()).toMatch(/^Nothing that flaketrace knows is wrong in/);
  expect(explain('deploy/web')).toMatch(/^Nothing is wrong with deploy\/web/);
});

test('a misspelt namespace is not called healthy, and an empty one is not every namespace', async () => {
  expect(await flaketrace('explain', '--live', '-n', 'no-such')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('has no namespace no-such'),
  });
  expect(await flaketrace('collect', '-o', scratch(), '-n', 'no-such')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('there is no namespace no-such'),
  });
  expect(await flaketrace('wait', 'ready', 'deploy/web', '-n', 'a/b')).toMatchObject({ code: 2 });
  expect(await flaketrace('wait', 'ready', 'deploy/web', '-n', '', '-t', '0')).toMatchObject({ code: 1 });
});

test('a failing Pod: rules and baselines apply, and its secrets and escapes reach no output or file', async () => {
  const broken = newNamespace();
  const mark = 'zqxjvw';
  const said = `printf 'panic: \\033[2J ##[error] password=%s ghp_%s\\n' $PHRASE ${'$PHRASE'.repeat(6)}`;
  const env = [
    { name: 'PHRASE', valueFrom: { secretKeyRef: { name: 'db', key: 'phrase' } } },
    { name: 'API_TOKEN', value: mark },
  ];
  broken.kubectl('create', 'secret', 'generic', 'db', `--from-literal=phrase=${mark}`, '--save-config');
  broken.create(
    pod('crasher', {
      script: `${said}; exit 2`,
      container: { env, terminationMessagePolicy: 'FallbackToLogsOnError' },
    }),
  );

  const [recording, artifacts, dump] = [scratch(), scratch(), scratch()];
  const waiting = ['wait', 'condition', 'pod/crasher', 'Never', '-t', '8s', '--artifacts', artifacts, ...broken.flags];
  const outputs = [
    await flaketrace('record', '-o', recording, ...broken.flags, '--', process.execPath, CLI, ...waiting),
    await flaketrace('collect', '-o', dump, ...broken.flags),
    await flaketrace('explain', '--live', '--verbose', 'pod/crasher', ...broken.flags),
  ];
  const printed = outputs.map(({ stdout, stderr }) => stdout + stderr).join('');
  expect(printed).not.toMatch(/[^\P{Cc}\n]|##\[/u);
  for (const text of [printed, ...[recording, artifacts, dump].map(allTextIn)]) {
    expect(text).toContain('password=[redacted]');
    expect(new RegExp(`.{0,80}(?:${mark}|${btoa(mark)})`).exec(text)?.[0]).toBeUndefined();
  }

  const rules = fileWith(
    'rules.mjs',
    "export const rules = [{ name: 'mine', answers: ['ready'], causes: [], apply() { console.error('asked'); return []; } }];",
  );
  const explain = (...args) => flaketrace('explain', '--live', 'pod/crasher', ...args, ...broken.flags);
  expect((await explain('--rules', rules)).stderr).toContain('asked');
  const config = fileWith('flaketrace.yaml', 'known:\n  - name: the crash\n    cause: container/panic\n');
  expect((await explain('--config', config)).stdout).toContain('the crash');
  expect(
    (await explained('--live', 'pod/crasher', '--baseline', dump, ...broken.flags)).failures[0].baseline,
  ).toBeDefined();
});

describe.runIf(IN_LAB)('kubeconfigs', () => {
  test('one that names a missing file is a mistake, and is not waited out', async () => {
    const kubeconfig = fileWith('config', readFileSync(KUBECONFIG, 'utf8').replace('lab.crt', 'gone.crt'));
    expect(await flaketrace('wait', 'ready', 'deploy/web', '--kubeconfig', kubeconfig)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('gone.crt'),
    });
  });

  test('HTTPS_PROXY is used unless NO_PROXY covers the server', async () => {
    const tunnels = [];
    const proxy = createServer().listen(0, '127.0.0.1');
    proxy.on('connect', ({ url }, near) => {
      tunnels.push(url);
      const far = connect(6443, '127.0.0.1', () => near.write('HTTP/1.1 200 OK\r\n\r\n'));
      near
        .on('error', () => far.destroy())
        .pipe(far)
        .on('error', () => near.destroy())
        .pipe(near);
    });
    atEnd(() => proxy.close());
    await once(proxy, 'listening');
    const KUBECONFIG = fileWith('config', kubeconfigText('far').replace('127.0.0.1', NODE_ADDRESS));
    const waitWith = (NO_PROXY) =>
      promisify(execFile)(process.execPath, [CLI, 'wait', 'ready', 'deploy/web', '-n', here.namespace, '-t', '20s'], {
        env: { KUBECONFIG, HTTPS_PROXY: `127.0.0.1:${proxy.address().port}`, NO_PROXY },
      });
    await waitWith('172.16.0.0/12');
    expect(tunnels).toEqual([]);
    await waitWith('10.0.0.0/8');
    expect(new Set(tunnels)).toEqual(new Set([`${NODE_ADDRESS}:6443`]));
  });
});
