// Constructed runs that have lost the part which would decide. Each is confident when whole, and a lead when not.
import { describe, expect, test } from 'vitest';
import {
  cluster,
  healthy,
  machine,
  managerLog,
  runningProvider,
  tree,
  workers,
} from '../support/constructed-cluster.js';
import {
  condition,
  containerd,
  event,
  journal,
  klog,
  lines,
  object,
  resources,
  timedOut,
} from '../support/constructed-run.js';
import {
  deployment,
  looping,
  node,
  nodeFile,
  pod,
  podLog,
  replicaSet,
  unscheduled,
  waitedFor,
} from '../support/constructed-workloads.js';
import { diagnose, explainFiles } from '../support/explain-files.js';

function expectLead(found, code, missing) {
  expect(found).toMatchObject({ code, confidence: 'possible' });
  expect(found.missing.join('\n')).toContain(missing);
}

describe('a Machine', () => {
  const [group, set] = workers(2);
  const scaling = timedOut('Timed out waiting for Machine Deployment ns/c-md to have 2 replicas');
  const runWith = (second) => ({ ...scaling, ...tree([cluster(), group, set, healthy('w-1', set), second]) });
  const unprovisioned = machine('w-2', set, { reached: { data: 2 } });
  const unjoined = machine('w-2', set, { reached: { data: 2, provisioned: 20 } });
  const { host } = unprovisioned;

  test("is not provisioned only if its provider's log reaches over the wait", async () => {
    const run = (log) => diagnose({ ...runWith(unprovisioned), ...log });
    const [[path, whole]] = Object.entries(runningProvider(host)).filter(([name]) => name.endsWith('.log'));
    expect((await run({ [path]: whole })).cause).toBe('machine/not-provisioned');
    for (const log of [{}, { [path]: '' }, { [path]: lines(klog('I', 500, '"Idle"')) }, managerLog('capd', [host])])
      expectLead(await run(log), 'machine/not-provisioned', 'The log of the controller of DockerMachines');
  });

  test('is not blamed in place of an infrastructure machine that the dump lacks', async () => {
    const found = await diagnose({ ...runWith({ ...unprovisioned, host: undefined }), ...runningProvider(host) });
    expect(found.cause).not.toBe('machine/not-provisioned');
  });

  test("never joined, with none of its host's logs or a whole one, but not with one that stops early", async () => {
    const kubelet = (...times) => ({
      'clusters/c/machines/w-2/kubelet.log': lines(
        times.map((at) => journal('w-2', 'kubelet', at, klog('I', at, '"Up"'))),
      ),
    });
    const run = (log) => diagnose({ ...runWith(unjoined), ...log });
    expect((await run({})).cause).toBe('node/never-joined');
    expect((await run(kubelet(20, 299))).cause).toBe('node/never-joined');
    expectLead(await run(kubelet(20, 25)), 'node/never-joined', 'this copy runs from 12:00:20 to 12:00:25');
  });

  test('may have a Node if none were collected', async () => {
    const files = Object.entries(runWith(unjoined)).filter(([path]) => !path.includes('/Node/'));
    expectLead(await diagnose(Object.fromEntries(files)), 'node/never-joined', "The workload cluster's Nodes");
  });
});

test("a finalizer is the cause only if it is another's, or its controller's log reaches over the deletion", async () => {
  const held = (name) => object('DockerCluster', 'ns/c', { deleted: 1, finalizers: [name] });
  const [own, foreign] = [held('dockercluster.infrastructure.cluster.x-k8s.io'), held('example.com/backup')];
  const run = (one, log) =>
    diagnose({ ...timedOut('DockerCluster ns/c was not deleted'), ...resources('c', [one]), ...log });
  expect((await run(own, runningProvider(own))).cause).toBe('deletion/finalizer');
  expect((await run(foreign)).cause).toBe('deletion/finalizer');
  expectLead(await run(own), 'deletion/finalizer', 'The log of the controller of DockerClusters');
});

describe('a crash that no rule knows', () => {
  const web = (ended, spec) => pod('web', { state: looping(1, { from: 200, to: 299, ...ended }), spec });
  const run = (one, texts) => waitedFor([one], texts && podLog(one, texts));
  const options = Array.from({ length: 40 }, (_, index) => `  -option${index} string`);

  test.each([
    ['there is no log', () => run(web())],
    ['its log stops before its run did', () => run(web({ to: 340 }), ['error: retrying'])],
    ['its log is of the next run', () => run(web({ to: 250 }), ['starting'])],
    ['its log stops in a usage text', () => run(web({ from: 297 }), ['Usage of web:', '  -on-error string'])],
    ['a run of a moment ends on no error', () => run(web({ from: 297 }), ['{ max-error-rate: 1 }'])],
    ['the next run went on past its error', () => run(web({ to: 250 }), ['error: retrying', '\tat a.B.c(B.java:1)'])],
    ['its log begins long after its run did', () => run(web(), [...options, 'error: no dialect'])],
    ['it has a name server of its own', () => run(web({}, { dnsPolicy: 'None' }), ['error: not connected'])],
  ])('is a lead if %s', async (_, found) => {
    expectLead(await found(), 'container/crashed', 'container');
  });

  test('is no failed connection either, while the lookup before it may be what failed', async () => {
    const refused = ['panic: dial tcp 10.0.0.9:5432: connect: connection refused'];
    expect((await run(web(), refused)).cause).toBe('dependency/unreachable');
    expectLead(await run(web({}, { dnsPolicy: 'None' }), refused), 'dependency/unreachable', 'name server');
  });

  test('is the cause if its log ends as its run did', async () => {
    expect((await run(web(), ['starting', 'the licence has expired'])).cause).toBe('container/crashed');
  });
});

test('a nodeSelector is not blamed while the dump lacks a Node that the scheduler found cordoned', async () => {
  const reasons = "1 node(s) were unschedulable, 1 node(s) didn't match Pod's node affinity/selector";
  const web = unscheduled('web', reasons, { spec: { nodeSelector: { disk: 'ssd' } } });
  const cordoned = (labels) => node('b', { labels, unschedulable: true });
  expect((await waitedFor([web, node('a'), cordoned({ disk: 'ssd' })])).cause).toBe('schedule/cordoned');
  expect((await waitedFor([web, node('a'), cordoned({})])).cause).toBe('schedule/node-selector');
  expectLead(await waitedFor([web, node('a')]), 'schedule/node-selector', 'The Nodes');
});

test('an old refusal is not blamed for Pods that their ReplicaSet has, and only the dump lacks', async () => {
  const web = deployment('web');
  const set = replicaSet(web);
  const refusal = event(
    set,
    'FailedCreate',
    'Error creating: pods "web-" is forbidden: serviceaccount "web" not found',
    1,
  );
  expect((await waitedFor([web, set, refusal])).cause).toBeUndefined();
  expect((await diagnose(resources('e2e', [web, set, refusal]))).cause).toBeUndefined();
});

test('a claim has no volume only if volumes would have been listed', async () => {
  const claim = object('PersistentVolumeClaim', 'shop/data', { spec: {}, status: { phase: 'Pending' } });
  const list = (...items) => `${JSON.stringify({ kind: 'List', items })}\n`;
  const dump = { 'nodes.json': list(), 'shop/pods.json': list(), 'shop/persistentvolumeclaims.json': list(claim) };
  const run = (volumes) => diagnose({ ...dump, ...(volumes && { 'persistentvolumes.json': volumes }) });
  expect((await run(list())).cause).toBe('volume/storage-class');
  expectLead(await run(), 'volume/storage-class', 'The PersistentVolumes');
  expectLead(await run(list(claim).slice(0, 40)), 'volume/storage-class', 'A whole copy of persistentvolumes.json');
});

test('a List that is cut counts as damage though it lies in no known layout', async () => {
  const claim = object('PersistentVolumeClaim', 'shop/data', {
    spec: { storageClassName: 'fast' },
    status: { phase: 'Pending' },
  });
  const classes = ['slow', 'fast'].map((name) => object('StorageClass', name, { provisioner: 'example.com/disk' }));
  const list = (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, null, 2);
  const run = (text) => diagnose({ 'a.json': list([claim]), 'b.json': text });
  expect((await run(list(classes.slice(0, 1)))).cause).toBe('volume/storage-class');
  expectLead(await run(list(classes).split('"fast"')[0]), 'volume/storage-class', 'A whole copy of b.json');
});

describe("a Node's agent that is not in the dump", () => {
  const other = object('Pod', 'kube-system/kube-proxy-x', { status: { conditions: [condition('Ready', true, -50)] } });
  const taints = [{ key: 'node.cloudprovider.kubernetes.io/uninitialized', effect: 'NoSchedule' }];
  const noNetwork = condition(
    'Ready',
    false,
    -100,
    'KubeletNotReady',
    'NetworkPluginNotReady: cni plugin not initialized',
  );

  test.each([
    ['node/not-initialized', 'cloud-node-manager-x', node('worker', { taints })],
    ['node/unhealthy', 'kindnet-x', { ...node('worker'), status: { conditions: [noNetwork] } }],
  ])('is %s only if nothing shows that %s was there', async (code, name, worker) => {
    const run = (log) =>
      diagnose({ ...resources('e2e', [worker, other, healthy('w-9', workers(1)[1], 0).node]), ...log });
    const asked = containerd('worker', 5, `RunPodSandbox for &PodSandboxMetadata{Name:${name},Namespace:kube-system}`);
    expect((await run({})).cause).toBe(code);
    expectLead(await run(nodeFile('containerd.log', asked)), code, 'The Pod');
  });
});

describe('an object that is cut at the end of a line', () => {
  const path = 'clusters/c/resources/ns/Machine/m.yaml';
  const text = `apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  deletionTimestamp: "2026-03-10T12:00:01Z"
  finalizers:
  - example.com/backup
  managedFields:
  - apiVersion: cluster.x-k8s.io/v1beta2
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:observedGeneration: {}
        f:phase: {}
    manager: manager
    operation: Update
  name: m
  namespace: ns
spec:
  clusterName: c
status:
  observedGeneration: 1
  phase: Deleting
`;
  const run = (kept) => explainFiles({ ...timedOut('Machine m was not deleted'), [path]: kept });
  const confident = ({ failures }) => failures[0].diagnoses.filter(({ confidence }) => confidence !== 'possible');

  test.each(['  phase:', 'status:', 'spec:', '  namespace:'])(
    'before "%s" is known by its managedFields',
    async (end) => {
      const report = await run(text.slice(0, text.indexOf(`\n${end}`) + 1));
      expect(report.warnings).toEqual([{ path, message: expect.stringContaining('may be cut short') }]);
      expect(confident(report)).toEqual([]);
    },
  );

  test('is not suspected when whole, nor for what an applier left empty', async () => {
    for (const whole of [text, text.replace('Update', 'Apply').replace('  phase: Deleting\n', '')]) {
      const report = await run(whole);
      expect(report.warnings).toEqual([]);
      expect(confident(report)).toMatchObject([{ code: 'deletion/finalizer' }]);
    }
  });
});
