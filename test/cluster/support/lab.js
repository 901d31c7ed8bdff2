// What only the lab can do.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { eventually } from '../../../src/live/polling.ts';
import { atEnd, KUBECONFIG, scratch } from './cluster.js';

const LAB = fileURLToPath(new URL('../lab.sh', import.meta.url));

export const NODE = hostname();

export const NODE_ADDRESS = '172.18.0.2';

export function setRegistryRules(...rules) {
  // The registry must never read half a file.
  writeFileSync('/etc/registry.next', JSON.stringify(rules));
  renameSync('/etc/registry.next', '/etc/registry.json');
}

/** A kubeconfig with everything inline, as Cluster API and kind write them. */
export function kubeconfigText(name, port = 6443, user) {
  const token = /token: "(\w+)"/.exec(readFileSync(KUBECONFIG, 'utf8'))[1];
  const authority = readFileSync('/etc/kubernetes/pki/lab.crt', 'base64');
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority-data': authority } }],
    users: [{ name, user: user ?? { token } }],
  });
}

export function kubeconfigFile(...args) {
  const file = join(scratch(), 'kubeconfig');
  writeFileSync(file, kubeconfigText(...args));
  return file;
}

export const kubeconfigSecret = (cluster, text) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  type: 'cluster.x-k8s.io/secret',
  metadata: { name: `${cluster}-kubeconfig`, labels: { 'cluster.x-k8s.io/cluster-name': cluster } },
  stringData: { value: text },
});

/** A second, empty cluster: a real API server with no controllers. Its objects outlive a restart. */
export async function secondCluster(name) {
  const port = 20_000 + Math.floor(Math.random() * 10_000);
  const kubeconfig = kubeconfigFile(name, port);
  let server;
  async function start() {
    server = spawn('bash', [LAB, 'api-server', String(port)], { stdio: 'ignore' });
    const ask = () =>
      execFileSync('kubectl', ['--kubeconfig', kubeconfig, 'get', '--raw', '/readyz'], { stdio: 'pipe' });
    await eventually(ask, { timeout: '100s', interval: 500, description: 'the second API server' });
  }
  async function kill() {
    if (server.kill('SIGKILL')) await once(server, 'exit');
  }
  atEnd(kill);
  await start();
  return { port, kubeconfig, start, kill };
}

/** A way to the lab's API server that can be cut. */
export async function relay() {
  const sockets = new Set();
  let isOpen = true;
  const server = createServer((near) => {
    if (!isOpen) return near.destroy();
    const far = connect(6443, '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  function cut() {
    isOpen = false;
    for (const socket of sockets) socket.destroy();
  }
  atEnd(() => {
    cut();
    server.close();
  });
  const mend = () => {
    isOpen = true;
  };
  return { kubeconfig: kubeconfigFile('relayed', server.address().port), cut, mend };
}

/** Makes etcd forget what came before this object's version, so that older watches get 410 Gone. */
export async function compactUpTo({ metadata }) {
  const body = JSON.stringify({ revision: metadata.resourceVersion, physical: true });
  const response = await fetch('http://127.0.0.1:2379/v3/kv/compaction', { method: 'POST', body });
  if (!response.ok) throw new Error(`etcd did not compact: ${await response.text()}`);
}
