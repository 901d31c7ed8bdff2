import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const CLI = fileURLToPath(new URL('../../../dist/flaketrace.js', import.meta.url));
export const IN_LAB = process.env.IN_LAB === '1';
export const KUBECONFIG = IN_LAB ? '/etc/kubernetes/admin.conf' : process.env.FLAKETRACE_TEST_KUBECONFIG;
if (!KUBECONFIG) throw new Error('Run `npm run test:cluster`. These tests never use your current context.');
process.env.KUBECONFIG = KUBECONFIG;

// In the lab every name is served by its own registry.
export const IMAGE = 'registry.k8s.io/e2e-test-images/busybox:1.36.1-1';

const cleanups = [];
afterAll(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});
export const atEnd = (cleanup) => cleanups.push(cleanup);

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'flaketrace-test-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** kubectl, bound to a cluster and a namespace. `options` are those of the library, and `flags` of the CLI. */
export function inNamespace(namespace, kubeconfig = KUBECONFIG) {
  const flags = ['--kubeconfig', kubeconfig, '-n', namespace];
  const run = (args, input) => execFileSync('kubectl', [...flags, ...args], { input, encoding: 'utf8', stdio: 'pipe' });
  const kubectl = (...args) => run(args);
  const create = (object) => JSON.parse(run(['create', '-f', '-', '-o', 'json'], JSON.stringify(object)));
  const createAll = (items) =>
    run(['create', '-f', '-', '--validate=false'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  const patch = (target, body, ...more) =>
    kubectl('patch', target, '--type=merge', '-p', JSON.stringify(body), ...more);
  const setStatus = (target, status, ...more) => patch(target, { status }, '--subresource=status', ...more);
  return { namespace, flags, options: { kubeconfig, namespace }, kubectl, create, createAll, patch, setStatus };
}

export function newNamespace(kubeconfig = KUBECONFIG) {
  const place = inNamespace(`flaketrace-${randomBytes(3).toString('hex')}`, kubeconfig);
  place.kubectl('create', 'namespace', place.namespace);
  if (kubeconfig === KUBECONFIG) atEnd(() => place.kubectl('delete', 'namespace', place.namespace, '--wait=false'));
  return place;
}

/** Resolves with the exit code and output. `child` is there for signals. */
export function flaketrace(...args) {
  let child;
  const done = new Promise((resolve) => {
    child = execFile(process.execPath, [CLI, ...args], { maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
  return Object.assign(done, { child });
}

export const explained = async (...args) =>
  JSON.parse((await flaketrace('explain', ...args, '--format', 'json')).stdout);

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());

export const allTextIn = (folder) =>
  filesIn(folder)
    .map((path) => readFileSync(join(folder, path), 'utf8'))
    .join('\n');

export const changesIn = (folder, cluster) =>
  readFileSync(join(folder, 'clusters', cluster, 'changes.jsonl'), 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** Starts a wait, and gives a way to see that it is still waiting, and for what. */
export function started(begin) {
  const seen = [];
  const state = { seen, isOver: false };
  state.result = begin({ timeout: '2m', onProgress: ({ text }) => seen.push(text) }).finally(() => {
    state.isOver = true;
  });
  state.result.catch(() => {});
  state.sees = async (pattern) => {
    const deadline = Date.now() + 60_000;
    while (!seen.at(-1)?.match(pattern) && !state.isOver && Date.now() < deadline) await sleep(20);
    if (state.isOver) throw new Error(`The wait ended before ${pattern}: ${await state.result.catch(String)}`);
    if (!seen.at(-1)?.match(pattern)) throw new Error(`The wait never saw ${pattern}, only:\n${seen.join('\n')}`);
  };
  return state;
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
