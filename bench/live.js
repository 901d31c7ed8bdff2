// Waits beside `kubectl wait` and a 10 s poll, and `collect` and `explain --live` beside kubectl's dumps, in the lab.
// Arguments choose among its parts: wait, record, collect.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import pLimit from 'p-limit';
import { collect, explainLive, wait } from '../dist/live.js';
import {
  against,
  CLI,
  ENV,
  growthOf,
  median,
  peakMemory,
  report,
  scratchFolder,
  timeCall,
  timeCommands,
} from './measure.js';

if (!process.env.IN_LAB) {
  const lab = (...args) =>
    spawnSync('bash', [fileURLToPath(new URL('../test/cluster/lab.sh', import.meta.url)), ...args], {
      stdio: 'inherit',
    }).status;
  if (lab('up') !== 0) {
    console.log('Skipped: this benchmark needs the lab. See test/cluster/lab.sh.');
    process.exit(0);
  }
  // An interrupt reaches the benchmark itself, after which the lab still has to come down.
  process.on('SIGINT', () => {});
  const status = lab('exec', process.execPath, fileURLToPath(import.meta.url), ...process.argv.slice(2));
  lab('down');
  process.exit(status ?? 1);
}

const kubeconfig = readFileSync(process.env.KUBECONFIG, 'utf8');
const authorization = `Bearer ${/token: "(\w+)"/.exec(kubeconfig)[1]}`;
const tls = { key: readFileSync('/etc/kubernetes/pki/lab.key'), cert: readFileSync('/etc/kubernetes/pki/lab.crt') };
const FLAKETRACE = [process.execPath, CLI];
const ms = (value) => `${Math.round(value)} ms`;

async function api(method, path, body) {
  const headers = {
    authorization,
    'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
  };
  const [response] = await once(
    request(`https://127.0.0.1:6443${path}`, { method, headers }).end(JSON.stringify(body)),
    'response',
  );
  const answer = await json(response);
  if (response.statusCode >= 300) throw new Error(answer.message);
  return answer;
}

const podSpec = (script) => ({ containers: [{ name: 'app', image: 'busybox:1', command: ['sh', '-c', script] }] });

// ---- Waits: each waits for a condition on a Pod that no scheduler takes.

const PODS = '/api/v1/namespaces/default/pods';
const WAITERS = {
  flaketrace: (pod) => [...FLAKETRACE, 'wait', 'condition', `pod/${pod}`, 'Done', '-q'],
  kubectl: (pod) => ['kubectl', 'wait', '--for=condition=Done', `pod/${pod}`, '--timeout=5m'],
  poll: (pod) => ['sh', '-c', `until kubectl get pod ${pod} -o json | grep -q '"Done"'; do sleep 10; done`],
};
let podCount = 0;

/** The time from sending the change to the waiter's exit. */
async function wakeUp(waiter, after, env = ENV) {
  const name = `waited-${podCount++}`;
  await api('POST', PODS, { metadata: { name }, spec: { ...podSpec('true'), schedulerName: 'none' } });
  const [command, ...args] = waiter(name);
  const exited = once(spawn(command, args, { env, stdio: 'ignore' }), 'exit').then(([code]) => [
    code,
    performance.now(),
  ]);
  await sleep(after);
  const changedAt = performance.now();
  await api('PATCH', `${PODS}/${name}/status`, { status: { conditions: [{ type: 'Done', status: 'True' }] } });
  const [code, exitedAt] = await exited;
  if (code !== 0) throw new Error(`${command} exited with ${code}`);
  return exitedAt - changedAt;
}

/** Counts requests through a proxy. kubectl has its discovery cached, as it would in a suite. */
async function requestsOf(waiter, seconds) {
  let count = 0;
  const proxy = createServer(tls, (incoming, outgoing) => {
    count++;
    const pass = (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    };
    const onward = request(`https://127.0.0.1:6443${incoming.url}`, { headers: incoming.headers }, pass).end();
    outgoing.on('close', () => onward.on('error', () => {}).destroy());
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const env = { ...ENV, KUBECONFIG: join(scratchFolder(), 'kubeconfig') };
  writeFileSync(env.KUBECONFIG, kubeconfig.replace(':6443', `:${proxy.address().port}`));
  await once(spawn('kubectl', ['get', 'pods'], { env, stdio: 'ignore' }), 'exit');
  count = 0;
  await wakeUp(waiter, seconds * 1000, env);
  proxy.close().closeAllConnections();
  return count;
}

async function waitRows() {
  const [ours, theirs] = [[], []];
  for (let round = 0; round < 7; round++) {
    ours.push(await wakeUp(WAITERS.flaketrace, 1500));
    theirs.push(await wakeUp(WAITERS.kubectl, 1500));
  }
  const [counts, polls] = await Promise.all([
    Promise.all(Object.values(WAITERS).map((waiter) => requestsOf(waiter, 55))),
    // The change falls evenly across the poll's period.
    Promise.all([1, 3, 5, 7, 9].map((seconds) => wakeUp(WAITERS.poll, (10 + seconds) * 1000))),
  ]);
  const [met, metByKubectl] = timeCommands([WAITERS.flaketrace('waited-0'), WAITERS.kubectl('waited-0')]);
  const row = (name, value, peer, peerValue, format, target) => ({
    name,
    measured: format(value),
    baseline: `${peer} ${format(peerValue)}`,
    ratio: value / peerValue,
    target,
  });
  return [
    row('wait: from the change to exit', median(ours), 'kubectl wait', median(theirs), ms, 'under 100 ms'),
    row('wait: from the change to exit', median(ours), '10 s poll', median(polls), ms),
    row('wait: API requests in a minute', counts[0], 'kubectl wait', counts[1], String),
    row('wait: API requests in a minute', counts[0], '10 s poll', counts[2], String),
    row('wait: already met, from start to exit', met, 'kubectl wait', metByKubectl, ms),
    row(
      'library: wait, already met',
      await timeCall(() => wait.condition('pod/waited-0', 'Done')),
      'kubectl wait',
      metByKubectl,
      ms,
    ),
  ];
}

// ---- Dumps: 5,000 objects, nearly all of kinds that `kubectl cluster-info dump` also takes.
// Most of kubectl's time is its own limit on requests a second, which has no flag.

const NAMESPACES = 10;
const EACH_HOLDS = { pods: 5, deployments: 60, services: 60, events: 240 };
const LOG = `seq 2000 | sed 's/.*/I0102 03:04:05.678901 1 server.go:42] "Handled request" id=& path="healthz" code=200/'; exec sleep 3600`;

/** Fills the namespaces with these numbers. */
async function fillCluster(from, to) {
  const creations = [];
  for (let index = from; index < to; index++) {
    const namespace = `load-${index}`;
    await api('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
    execFileSync('kubectl', ['wait', '--for=create', 'serviceaccount/default', '-n', namespace]);
    const bodies = {
      pods: () => ({ spec: podSpec(LOG) }),
      // Each brings a ReplicaSet with it.
      deployments: (app) => ({
        spec: {
          replicas: 0,
          selector: { matchLabels: { app } },
          template: { metadata: { labels: { app } }, spec: podSpec(LOG) },
        },
      }),
      services: () => ({ spec: { ports: [{ port: 80 }] } }),
      events: (name) => ({
        involvedObject: { kind: 'Pod', namespace, name },
        reason: 'Started',
        message: 'Started container app',
        type: 'Normal',
      }),
    };
    for (const [plural, count] of Object.entries(EACH_HOLDS)) {
      const path = `${plural === 'deployments' ? '/apis/apps/v1' : '/api/v1'}/namespaces/${namespace}/${plural}`;
      for (let n = 0; n < count; n++)
        creations.push([path, { metadata: { name: `app-${n}` }, ...bodies[plural](`app-${n}`) }]);
    }
  }
  await pLimit(8).map(creations, ([path, body]) => api('POST', path, body));
  execFileSync('kubectl', ['delete', 'pods', '--all']);
  execFileSync('kubectl', ['wait', '--for=condition=Ready', 'pods', '--all', '-A', '--timeout=5m']);
  await sleep(10_000);
}

async function timeReaders() {
  const folder = scratchFolder();
  const intoNewFolder = (...command) => ['sh', '-c', `exec "$@" "$(mktemp -d -p ${folder})"`, 'dump', ...command];
  const [collected, dumped, explained, listed] = timeCommands(
    [
      intoNewFolder(...FLAKETRACE, 'collect', '-o'),
      intoNewFolder('kubectl', 'cluster-info', 'dump', '--all-namespaces', '--output-directory'),
      [...FLAKETRACE, 'explain', '--live'],
      ['kubectl', 'get', 'all,events', '--all-namespaces', '-o', 'json'],
    ],
    3,
  );
  const { stdout, megabytes } = peakMemory([CLI, 'collect', '-o', scratchFolder()]);
  const size = stdout.replace(/ in .*\n/, '');
  return {
    collect: { ms: collected, megabytes },
    explain: { ms: explained, megabytes: peakMemory([CLI, 'explain', '--live']).megabytes },
    rows: [
      against(`collect: ${size}`, collected, 'kubectl cluster-info dump', dumped, 'under 0.5×'),
      against(
        '  through the library',
        await timeCall(() => collect({ output: scratchFolder() }), 1),
        'kubectl cluster-info dump',
        dumped,
      ),
      against('explain --live on the same', explained, 'kubectl get all,events', listed),
      against('  through the library', await timeCall(() => explainLive(), 1), 'kubectl get all,events', listed),
    ],
  };
}

async function dumpRows() {
  await fillCluster(0, NAMESPACES / 10);
  const tenth = await timeReaders();
  await fillCluster(NAMESPACES / 10, NAMESPACES);
  const whole = await timeReaders();
  const growthIn = (name) => ({
    ...growthOf([tenth[name], whole[name]]),
    name: `${name}: growth for ten times the load`,
  });
  return [...tenth.rows, ...whole.rows, growthIn('collect'), growthIn('explain')];
}

// ---- The recorder's memory, early and late in a stream of changes.

async function recorderRows() {
  const output = scratchFolder();
  // Resident memory also grows with garbage, for as long as V8 sees no need to collect it.
  const probe = `process.on('SIGWINCH', () => { const { rss } = process.memoryUsage(); gc();
    console.log(JSON.stringify({ rss, heap: process.memoryUsage().heapUsed })); });`;
  const node = ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(probe)}`];
  const recorder = spawn(process.execPath, [...node, CLI, 'record', '-o', output, '-n', 'default', '--', 'cat'], {
    env: ENV,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  async function memory() {
    recorder.kill('SIGWINCH');
    return JSON.parse(await once(recorder.stdout, 'data'));
  }
  const MAPS = '/api/v1/namespaces/default/configmaps';
  const data = { text: 'some settings, which are not secret\n'.repeat(300) };
  const churn = (count) =>
    pLimit(4).map(Array(count / 2).keys(), async () => {
      const { metadata } = await api('POST', MAPS, { metadata: { generateName: 'churn-' }, data });
      await api('DELETE', `${MAPS}/${metadata.name}`);
    });
  await churn(2000);
  const early = await memory();
  await churn(10_000);
  const late = await memory();
  recorder.stdin.end();
  await once(recorder, 'exit');
  const mb = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
  return [
    {
      name: `record: live heap after 12,000 changes (${mb(statSync(join(output, 'clusters/lab/changes.jsonl')).size)})`,
      measured: mb(late.heap),
      baseline: `after 2,000: ${mb(early.heap)}`,
      ratio: late.heap / early.heap,
      target: 'flat',
    },
    { name: 'record: resident memory', measured: mb(late.rss) },
  ];
}

const PARTS = { wait: waitRows, record: recorderRows, collect: dumpRows };
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) report(await PARTS[part]());
