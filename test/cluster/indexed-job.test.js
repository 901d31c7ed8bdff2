// deploy/indexed-job.yaml, run for real. The runs are constructed, apart from the examples among them.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { isInShard } from '../../src/history/ingest/shard.ts';
import { openHistory } from '../../src/public/history.ts';
import { eventually, wait } from '../../src/public/live.ts';
import { times, writeRuns } from '../history/support/prow-runs.js';
import { atEnd, flaketrace, IN_LAB, newNamespace, scratch } from './support/cluster.js';
import { NODE, setRegistryRules } from './support/lab.js';

const RUNS = 500;
const SHARDS = 4;
const EXAMPLES = ['slow-cni-pull', 'runtime-down', 'stuck-deletion'];
// With this many results in a run, a shard writes to the store before it has read its share.
const PASSES = `<testsuite name="unit">${times(600, (n) => `<testcase name="case ${n}"/>`).join('')}</testsuite>`;

function runAt(hour) {
  const tests = { 'logs in': hour % 7 !== 0 || 'connection refused', scales: hour < 400 || 'no such replica' };
  const artifacts = hour % 40 === 1 && `examples/${EXAMPLES[hour % 3]}/artifacts`;
  return { hour, files: { 'artifacts/junit_unit.xml': PASSES }, ...(artifacts ? { artifacts } : { tests }) };
}

/** What the Containerfile's last stage holds, but for node_modules, which is mounted. */
function serveImage() {
  const [root, layer] = [scratch(), join(scratch(), 'layer.tar')];
  const libraries = execFileSync('ldd', [process.execPath], { encoding: 'utf8' }).match(/\/\S+/g);
  for (const library of libraries) cpSync(realpathSync(library), join(root, library));
  cpSync(process.execPath, join(root, 'bin/node'));
  for (const path of ['package.json', 'dist']) cpSync(path, join(root, 'app', path), { recursive: true });
  execFileSync('tar', ['-C', root, '-cf', layer, ...readdirSync(root)]);
  const entrypoint = JSON.parse(/^ENTRYPOINT (.*)/m.exec(readFileSync('deploy/Containerfile', 'utf8'))[1]);
  setRegistryRules({ match: '^flaketrace:', layers: [layer], entrypoint });
  atEnd(() => setRegistryRules());
}

function volumeFor({ spec }, name, path) {
  const onThisNode = { matchFields: [{ key: 'metadata.name', operator: 'In', values: [NODE] }] };
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name },
    spec: {
      accessModes: spec.accessModes,
      capacity: spec.resources.requests,
      // Unlike a hostPath, this is writable only if the manifest's fsGroup makes it so.
      local: { path },
      nodeAffinity: { required: { nodeSelectorTerms: [onThisNode] } },
    },
  };
}

function fitToLab({ spec: { template } }, runs) {
  const [container] = template.spec.containers;
  container.args.splice(-1, 1, runs);
  container.resources.requests = { cpu: '100m', memory: '100Mi' };
  const mounts = { runs: [runs, runs], modules: [resolve('node_modules'), '/app/node_modules'] };
  for (const [name, [path, mountPath]] of Object.entries(mounts)) {
    template.spec.volumes.push({ name, hostPath: { path } });
    container.volumeMounts.push({ name, mountPath, readOnly: true });
  }
}

/** The process of each shard that is running. Only the lab's processes show in here. */
function shardProcesses() {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    try {
      const [, index] = /JOB_COMPLETION_INDEX=(\d+)/.exec(readFileSync(`/proc/${pid}/environ`, 'utf8')) ?? [];
      return index ? { pid: Number(pid), index: Number(index) } : [];
    } catch {
      return [];
    }
  });
}

async function inStore(store, ask) {
  const history = await openHistory(store);
  return ask(history).finally(() => history.close());
}

/** Holds all shards still at the first write, and kills one that wrote. */
async function killMidway(store, folders) {
  const hasWritten = () =>
    existsSync(store) && readdirSync(store, { recursive: true }).some((path) => path.endsWith('.parquet'));
  await eventually(hasWritten, { timeout: '2m', interval: 10, description: 'a write to the store' });
  const shards = shardProcesses();
  for (const { pid } of shards) process.kill(pid, 'SIGSTOP');
  const [{ id }] = await inStore(store, (history) => history.runs());
  const folder = folders.find((path) => path.endsWith(id));
  const victim = shards.find(({ index }) => isInShard(folder, { index, count: SHARDS }));
  for (const shard of shards) process.kill(shard.pid, shard === victim ? 'SIGKILL' : 'SIGCONT');
  return victim.index;
}

async function answersOf(store) {
  const { stdout } = await flaketrace('flakes', '--store', store, '--format', 'json');
  return inStore(store, async (history) => {
    const runs = await history.runs();
    const reports = [];
    for (const { run } of runs.filter(({ id }) => id.endsWith('100'))) reports.push(await history.report(run));
    return { flakes: JSON.parse(stdout), runs, reports, grid: await history.grid({ limit: 20 }) };
  });
}

test.runIf(IN_LAB)('four shards on one volume, one killed midway, store what a single ingest does', async () => {
  const { namespace, kubectl, create, options } = newNamespace();
  const [runs, volume, single] = [scratch(), join(scratch(), 'volume'), join(scratch(), 'store')];
  chmodSync(runs, 0o755);
  mkdirSync(volume);
  const folders = writeRuns(runs, times(RUNS, runAt));
  serveImage();
  const [claim, job] = loadAll(readFileSync('deploy/indexed-job.yaml', 'utf8'));
  fitToLab(job, runs);
  for (const object of [volumeFor(claim, namespace, volume), claim, job]) create(object);
  atEnd(() => {
    kubectl('delete', 'job', job.metadata.name, '--cascade=foreground');
    kubectl('delete', 'persistentvolume', namespace, '--wait=false');
  });

  const killed = await killMidway(join(volume, 'store'), folders);
  const [alone] = await Promise.all([
    flaketrace('ingest', '--store', single, runs),
    wait.ready(`job/${job.metadata.name}`, { ...options, timeout: '2m' }),
  ]);
  expect(alone.stdout).toContain(`Added ${RUNS} runs`);

  const pods = JSON.parse(kubectl('get', 'pods', '-o', 'json')).items.map(({ metadata, status }) => ({
    name: metadata.name,
    shard: Number(metadata.annotations['batch.kubernetes.io/job-completion-index']),
    exitCode: status.containerStatuses[0].state.terminated.exitCode,
  }));
  expect(pods).toHaveLength(SHARDS + 1);
  expect(pods.filter(({ exitCode }) => exitCode !== 0)).toMatchObject([{ shard: killed, exitCode: 137 }]);
  const replacement = pods.find(({ shard, exitCode }) => shard === killed && exitCode === 0);
  expect(kubectl('logs', replacement.name)).toMatch(/Added [1-9]\d* runs? to \/data\/store; \d+ unchanged\./);

  const expected = await answersOf(single);
  expect(expected.runs).toHaveLength(RUNS);
  expect(expected.flakes.groups.length).toBeGreaterThanOrEqual(5);
  expect(await answersOf(join(volume, 'store'))).toEqual(expected);
});
