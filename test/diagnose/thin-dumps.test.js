// Constructed runs in which Cluster API's objects say little, so that Nodes, Pods and logs must decide.
import { describe, expect, test } from 'vitest';
import {
  cluster,
  failing,
  healthy,
  machine,
  managerLog,
  runningProvider,
  tree,
  workers,
} from '../support/constructed-cluster.js';
import { condition, journal, klog, lines, object, resources, time, timedOut } from '../support/constructed-run.js';
import { diagnose } from '../support/explain-files.js';

const [deployment, set] = workers(2);
const SCALED = 'Timed out waiting for Machine Deployment ns/c-md to have 2 replicas';
const withSecond = (second, files, wait = SCALED) =>
  diagnose({ ...timedOut(wait), ...tree([cluster(), deployment, set, healthy('w-1', set), second]), ...files });
const unprovisioned = machine('w-2', set, { reached: { data: 2 } });
const kubelet = (times, message, error) => ({
  'clusters/c/machines/w-2/kubelet.log': lines(
    times.map((at) => journal('w-2', 'kubelet', at, klog('E', at, `"${message}" err="${error}"`))),
  ),
});

describe('a Machine with no conditions', () => {
  const whole = healthy('w-2', set);
  const bare = { ...whole, machine: { ...whole.machine, status: { phase: 'Running', nodeRef: { name: 'w-2' } } } };
  const stopped = condition('Ready', 'Unknown', 5, 'NodeStatusUnknown', 'Kubelet stopped posting node status.');
  const ill = { ...bare, node: { ...whole.node, status: { conditions: [stopped] } } };

  test.each(['Timed out waiting for Machine ns/w-2 to be Ready', SCALED])(
    'is as healthy as its Node: %s',
    async (wait) => {
      expect((await withSecond(ill, {}, wait)).cause).toBe('node/kubelet-down');
      expect((await withSecond(bare, {}, wait)).cause).toBeUndefined();
    },
  );

  test('has its host logs read even with no status at all', async () => {
    const second = { ...unprovisioned, machine: { ...unprovisioned.machine, status: undefined } };
    const found = await withSecond(second, kubelet([30, 290], 'command failed', 'unknown flag: --old'));
    expect(found.cause).toBe('node/bootstrap-failed');
  });
});

describe('a host that has a kubelet log', () => {
  const unregistered = (times) =>
    withSecond(unprovisioned, kubelet(times, 'Unable to register node with API server', 'Unauthorized'));
  const unconfigured = (times) =>
    withSecond(
      unprovisioned,
      kubelet(times, 'command failed', 'open /var/lib/kubelet/config.yaml: no such file or directory'),
    );

  test('names a refused registration only if it lasted', async () => {
    const [lasting, brief] = [await unregistered([30, 150, 290]), await unregistered([30, 31])];
    expect([lasting.cause, brief.code]).toEqual(['node/never-joined', 'node/never-joined']);
    expect(lasting.summary).toContain('Unauthorized');
    expect(brief.summary).not.toContain('Unauthorized');
  });

  test("failed to bootstrap only if kubeadm's files were still missing late in the wait", async () => {
    expect((await unconfigured([30, 290])).cause).toBe('node/bootstrap-failed');
    expect((await unconfigured([30, 40])).code).toBe('node/never-joined');
  });

  test('is not shown to exist by an empty journal', async () => {
    const found = await withSecond(unprovisioned, { 'clusters/c/machines/w-2/kubelet.log': '-- No entries --\n' });
    expect(found.code).toBe('machine/not-provisioned');
  });
});

test.each([
  ['failed to pre-load images into the DockerMachine: No such image: example.com/manager:dev', 'image/not-found'],
  ['error pulling container image kindest/node:v9: toomanyrequests: pull rate limit', 'image/rate-limited'],
  ['failed to pre-load images into the DockerMachine: connection refused', 'controller/error'],
])("a provider's error %s is %s", async (error, code) => {
  const { host } = unprovisioned;
  expect((await withSecond(unprovisioned, managerLog('capd', [host], failing(host, error)))).cause).toBe(code);
});

test('infrastructure whose provider reports nothing is only a lead', async () => {
  const status = { phase: 'Provisioning', conditions: [condition('InfrastructureReady', false, 0)] };
  const run = (own) =>
    diagnose({
      ...timedOut('Timed out waiting for Cluster ns/c to provision'),
      ...tree([cluster({ status }), object('DockerCluster', 'ns/c', { created: 0, status: own })]),
      ...runningProvider(object('DockerCluster', 'ns/c')),
    });
  expect(await run(undefined)).toMatchObject({ code: 'machine/not-provisioned', confidence: 'possible' });
  expect((await run({ conditions: [condition('Ready', false, 1)] })).cause).toBe('machine/not-provisioned');
});

test('so is a machine whose provider wrote no status', async () => {
  const found = await withSecond({ ...unprovisioned, host: { ...unprovisioned.host, status: undefined } });
  expect(found).toMatchObject({ code: 'machine/not-provisioned', confidence: 'possible' });
});

describe('a provider known only by the name of its Pod', () => {
  const root = cluster({ deleted: 0 });
  const held = object('DockerCluster', 'ns/c', {
    owner: root,
    deleted: 1,
    finalizers: ['dockercluster.infrastructure.cluster.x-k8s.io'],
  });
  const pod = (name, isReady) =>
    object('Pod', `capd-system/${name}`, {
      spec: { containers: [{ name: 'manager' }] },
      status: { phase: 'Running', conditions: [condition('Ready', isReady, -20)] },
    });
  const OWN = 'capd-controller-manager-7d9f8c6b5d-x2x4z';
  const run = (pods, ...entries) =>
    diagnose({
      ...timedOut('Timed out waiting for cluster ns/c to be deleted'),
      ...resources('c', [root, held, ...pods]),
      [`clusters/c/machines/n/pods/capd-system_${pods[0].metadata.name}_941c1182-6758-4144-89bd-636794a0d343/manager/0.log`]:
        lines(entries.map(([at, text]) => `${time(at)} stderr F ${klog('I', at, text)}`)),
    });
  const started = [-30, '"starting manager"'];
  const waiting = [-29, 'attempting to acquire leader lease capd-system/lock...'];

  test('is down if no replica is Ready', async () => {
    expect(await run([pod(OWN, false)], started)).toMatchObject({ cause: 'controller/down', blamed: `Pod/${OWN}` });
    const other = pod('capd-controller-manager-7d9f8c6b5d-b5b7c', true);
    expect((await run([pod(OWN, false), other], started)).code).toBe('deletion/finalizer');
  });

  test("is down if it never leads, but another provider's Pod is not to blame", async () => {
    expect((await run([pod(OWN, true)], started, waiting)).cause).toBe('controller/down');
    expect((await run([pod(OWN.replace('capd', 'capa'), false)], started, waiting)).code).toBe('deletion/finalizer');
  });

  test('is the Pod blamed for a refused watch, though another shares its ServiceAccount', async () => {
    const error =
      'dockerclusters is forbidden: User "system:serviceaccount:capd-system:default" cannot list resource "dockerclusters"';
    const refusals = [10, 280].map((at) => [at, `"Failed to watch" err=${JSON.stringify(error)}`]);
    const found = await run([pod(OWN, true), pod('a-bystander', true)], ...refusals);
    expect(found).toMatchObject({ cause: 'controller/forbidden', blamed: `Pod/${OWN}` });
  });
});

test('a start-up taint is only a lead while its remover is down for no known reason', async () => {
  const taints = [{ key: 'node.cloudprovider.kubernetes.io/uninitialized', effect: 'NoSchedule' }];
  const node = object('Node', 'n', { spec: { taints }, status: { conditions: [condition('Ready', true, -20)] } });
  const unscheduled = condition(
    'PodScheduled',
    false,
    0,
    'Unschedulable',
    '0/1 nodes are available: 1 node(s) had untolerated taint(s).',
  );
  const awaited = object('Pod', 'ns/web', { status: { phase: 'Pending', conditions: [unscheduled] } });
  const remover = object('Pod', 'kube-system/cloud-node-manager-x2x4z', {
    spec: { nodeName: 'n' },
    status: { phase: 'Pending', conditions: [condition('Ready', false, -20)] },
  });
  const run = (...others) =>
    diagnose({
      ...timedOut('Timed out waiting for Pod ns/web to be Ready'),
      ...resources('c', [node, awaited, ...others]),
    });
  const found = await run(remover);
  expect(found).toMatchObject({ code: 'node/not-initialized', confidence: 'possible' });
  expect(found.missing.join()).toContain('cloud-node-manager-x2x4z');
  expect((await run()).cause).toBe('node/not-initialized');
});
