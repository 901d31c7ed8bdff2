// Constructed runs: each rule where it must fire, and near misses where it must not.
import { describe, expect, test } from 'vitest';
import {
  cluster,
  controlPlane,
  failing,
  healthy,
  machine,
  managerLog,
  reconcile,
  ref,
  runningProvider,
  tree,
  workers,
} from '../support/constructed-cluster.js';
import { condition, event, journal, klog, lines, object, resources, timedOut } from '../support/constructed-run.js';
import { diagnose } from '../support/explain-files.js';

const scaling = (replicas) => timedOut(`Timed out waiting for Machine Deployment ns/c-md to have ${replicas} replicas`);
const [deployment, set] = workers(2);
const first = healthy('w-1', set);
const withSecond = (second, files) =>
  diagnose({ ...scaling(2), ...tree([cluster(), deployment, set, first, second]), ...files });
const unprovisioned = machine('w-2', set, { reached: { data: 2 } });
const unjoined = machine('w-2', set, { reached: { data: 2, provisioned: 20 } });

describe('a Machine that is not provisioned', () => {
  const withError = (error, options) =>
    withSecond(
      unprovisioned,
      managerLog(
        'capd',
        [unprovisioned.host],
        [...failing(unprovisioned.host, error, options), klog('I', 330, '"Idle"')],
      ),
    );

  test.each([
    ['cloud/quota', 'failed to run instance: VcpuLimitExceeded: You have requested more vCPU capacity than your limit'],
    ['cloud/quota', 'RESPONSE 409: 409 Conflict\nERROR CODE: SkuNotAvailable'],
    [
      'cloud/auth',
      'operation error EC2: api error ExpiredToken: The security token included in the request is expired',
    ],
    ['cloud/busy', 'RESPONSE 409: 409 Conflict\nERROR CODE: AnotherOperationInProgress'],
    ['cloud/error', 'failed to create instance: api error InvalidSubnetID.Malformed: no such subnet'],
    [
      'controller/forbidden',
      'secrets "x" is forbidden: User "system:serviceaccount:capd-system:capd-manager" cannot get resource "secrets" in API group ""',
    ],
    ['controller/panic', 'panic: runtime error: invalid memory address or nil pointer dereference [recovered]'],
    [
      'config/missing-reference',
      'failed to get identity: AzureClusterIdentity.infrastructure.cluster.x-k8s.io "id" not found',
    ],
    [
      'config/version-skew',
      'error execution phase preflight: [ERROR KubeletVersion]: the kubelet version is higher than the control plane version',
    ],
    ['node/host-limit', 'failed to start container: failed to create fsnotify watcher: too many open files'],
    [
      'webhook/certificate',
      'Internal error occurred: failed calling webhook "v.example.com": Post "https://w.sys.svc:443/v": tls: failed to verify certificate: x509: certificate signed by unknown authority',
    ],
    ['webhook/denied', 'admission webhook "v.example.com" denied the request: spec is immutable'],
    [
      'webhook/unreachable',
      'Internal error occurred: failed calling webhook "v.example.com": Post "https://w.sys.svc:443/v": dial tcp 10.0.0.1:443: connect: connection refused',
    ],
    ['control-plane/etcd-slow', 'failed to update status: etcdserver: request timed out'],
    ['controller/error', 'the frobnicator has no slots'],
  ])('is %s when its controller keeps logging %s', async (cause, error) => {
    expect((await withError(error)).cause).toBe(cause);
  });

  test.each([
    ['a conflict', 'Operation cannot be fulfilled: the object has been modified; please apply your changes', {}],
    ['an error that stopped early', 'QuotaExceeded', { until: 15 }],
    ['a control plane that is not up yet', 'error getting client: connection to the workload cluster is down', {}],
  ])('is not blamed on %s', async (_, error, options) => {
    expect(await withError(error, options)).toMatchObject({
      cause: 'machine/not-provisioned',
      blamed: 'DockerMachine/w-2',
    });
  });

  test("is not blamed on another Machine's error, nor on one that a later reconcile got past", async () => {
    const entries = [
      ...failing(first.host, 'QuotaExceeded'),
      ...failing(unprovisioned.host, 'QuotaExceeded', { from: 200, until: 240 }),
      reconcile('I', unprovisioned.host, 250, '"Waiting"'),
    ];
    expect((await withSecond(unprovisioned, managerLog('capd', [unprovisioned.host], entries))).cause).toBe(
      'machine/not-provisioned',
    );
  });

  test('has its cause in a Warning event, or in a stall that is logged at info level', async () => {
    const warned = resources('bootstrap', [
      event(unprovisioned.host, 'FailedCreate', 'InsufficientInstanceCapacity: no capacity', 280, { first: 10 }),
    ]);
    expect((await withSecond(unprovisioned, warned)).cause).toBe('cloud/quota');
    const stalls = [10, 100, 200, 290].map((at) =>
      reconcile('I', unprovisioned.host, at, '"Cannot perform update while another operation is running, requeuing"'),
    );
    expect((await withSecond(unprovisioned, managerLog('capd', [unprovisioned.host], stalls))).cause).toBe(
      'cloud/busy',
    );
  });
});

describe('a Machine whose Node never registers', () => {
  const exit = (at, error) =>
    journal('w-2', 'kubelet', at, klog('E', at, `"command failed" err=${JSON.stringify(error)}`));
  const noConfig = exit(
    15,
    'failed to load kubelet config file: open /var/lib/kubelet/config.yaml: no such file or directory',
  );
  const withLog = (name, ...entries) =>
    withSecond(unjoined, { [`clusters/c/machines/w-2/${name}.log`]: lines(...entries) });

  test.each([
    ['node/bootstrap-failed', 'failed to parse kubelet flag: unknown flag: --old'],
    [
      'config/version-skew',
      'failed to set feature gates from initial flags-based config: unrecognized feature gate: Old',
    ],
    [
      'node/runtime-down',
      'failed to run Kubelet: validate service connection: dial unix /run/containerd/containerd.sock: connect: no such file',
    ],
    ['node/host-limit', 'failed to run Kubelet: inotify_init: too many open files'],
    ['node/kubelet-down', 'failed to run Kubelet: something else'],
  ])('is %s when its kubelet exits with %s', async (cause, error) => {
    expect(await withLog('journal', noConfig, exit(30, error), exit(40, error))).toMatchObject({
      cause,
      blamed: 'Machine/w-2',
    });
  });

  test('is blamed on the first failed kubeadm phase, not on a kubelet that only lacks its config', async () => {
    const found = await withSecond(unjoined, {
      'clusters/c/machines/w-2/kubelet.log': lines(noConfig),
      'clusters/c/machines/w-2/cloud-init-output.log': lines(
        '[preflight] Running',
        '\t[WARNING Swap]: swap is on',
        'error execution phase preflight: could not validate the identity of the API Server',
        'Failed to run module scripts_user',
      ),
    });
    expect(found).toMatchObject({
      cause: 'node/bootstrap-failed',
      summary: expect.stringContaining('could not validate the identity'),
    });
  });

  test('is not blamed on an exit that the kubelet recovered from', async () => {
    const started = journal('w-2', 'kubelet', 35, klog('I', 35, '"Started kubelet"'));
    const later = journal('w-2', 'kubelet', 299, klog('I', 299, '"Attempting to register node"'));
    expect((await withLog('kubelet', exit(30, 'failed to run Kubelet: x'), started, later)).cause).toBe(
      'node/never-joined',
    );
  });

  test('is not initialized when a Node of its name has no providerID', async () => {
    const node = object('Node', 'w-2', { spec: {}, status: { conditions: [condition('Ready', true, 30)] } });
    expect(await withSecond({ ...unjoined, node })).toMatchObject({
      cause: 'node/not-initialized',
      blamed: 'Node/w-2',
    });
  });
});

describe('a controller that is down', () => {
  const waiting = machine('w-2', set, {});
  const withManager = (entries, others) =>
    withSecond(waiting, { ...managerLog('capi-kubeadm-bootstrap', [waiting.config], entries), ...others });
  const attempt = (at) => klog('I', at, 'attempting to acquire leader lease x/y...');
  const blamed = 'Deployment/capi-kubeadm-bootstrap-controller-manager';

  test.each([
    ['lost its lease', [klog('E', -5, '"Problem running manager" err="leader election lost"')], 'controller/down'],
    ['restarted and is not the leader', [attempt(-5)], 'controller/down'],
    ['was killed without a word', [], 'controller/down'],
    ['crashed', [klog('I', -6, '"Working"'), 'panic: nil map', '\tmain.go:3'], 'controller/panic'],
  ])('is named when it %s', async (_, entries, cause) => {
    expect(await withManager(entries)).toMatchObject({ cause, blamed, pace: 'stuck' });
  });

  test('is not named when it got its lease back, or stopped only after the failure', async () => {
    const back = [
      attempt(-5),
      klog('I', 10, 'successfully acquired lease x/y'),
      klog('I', 290, '"Working"'),
      klog('I', 400, '"Stopping and waiting for caches"'),
    ];
    expect((await withManager(back)).cause).toBeUndefined();
  });

  test('is forbidden, not down, when it exits because it may not list', async () => {
    const denied = (at) =>
      klog(
        'E',
        at,
        '"Failed to watch" err="failed to list *v1.Secret: secrets is forbidden: User \\"system:serviceaccount:sys:manager\\" cannot list resource \\"secrets\\""',
      );
    expect(
      (
        await withManager([
          denied(-100),
          denied(-20),
          klog('E', 20, '"Problem running manager" err="timed out waiting for cache"'),
        ])
      ).cause,
    ).toBe('controller/forbidden');
  });

  test('is blamed in place of the healthy Machine that its stale conditions point at', async () => {
    const owner = controlPlane(3);
    const only = healthy('cp-1', owner, -30);
    only.machine.status.conditions[0] = condition(
      'Ready',
      'Unknown',
      10,
      'ReadyUnknown',
      '* EtcdPodHealthy: Waiting for a Node',
    );
    const found = await diagnose({
      ...timedOut('Timed out waiting for 3 control plane machines to exist'),
      ...tree([cluster(), owner, only]),
      ...managerLog(
        'capi-kubeadm-control-plane',
        [owner],
        [reconcile('I', owner, 5, '"Waiting for control plane to pass preflight checks"')],
      ),
      ...managerLog('capi', [only.machine], [klog('I', 320, '"Deleting"'), klog('I', 400, '"Deleting"')]),
    });
    expect(found).toMatchObject({
      cause: 'controller/down',
      confidence: 'likely',
      blamed: 'Deployment/capi-kubeadm-control-plane-controller-manager',
    });
  });

  test('is the cause of a webhook that does not answer', async () => {
    const error =
      'Internal error occurred: failed calling webhook "v.example.com": Post "https://w.capd-system.svc:443/v": dial tcp 10.0.0.1:443: connect: connection refused';
    const files = {
      ...scaling(2),
      ...tree([cluster(), deployment, set, first]),
      ...managerLog('capi', [set], failing(set, error)),
    };
    expect(await diagnose(files)).toMatchObject({ cause: 'webhook/unreachable', blamed: 'Service/w', pace: 'stuck' });
    const exited = managerLog('capd', [first.host], [klog('I', -5, '"Stopping and waiting for webhooks"')]);
    expect(await diagnose({ ...files, ...exited })).toMatchObject({
      cause: 'controller/down',
      blamed: 'Deployment/capd-controller-manager',
    });
  });

  test('is found by its name when it never started, and so has no log', async () => {
    const off = object('Deployment', 'sys/capi-kubeadm-bootstrap-controller-manager', {
      spec: { replicas: 0 },
      status: { replicas: 0 },
    });
    expect(await withSecond(waiting, resources('bootstrap', [off]))).toMatchObject({
      cause: 'controller/down',
      confidence: 'likely',
      blamed,
    });
    const unrelated = object('Deployment', 'sys/other-controller-manager', {
      spec: { replicas: 0 },
      status: { replicas: 0 },
    });
    expect((await withSecond(waiting, resources('bootstrap', [unrelated]))).cause).toBeUndefined();
  });
});

describe('a group that makes no Machine', () => {
  test('is paused with its Cluster, unless the pause came after the failure', async () => {
    const pausedAt = (since) =>
      cluster({ spec: { paused: true }, status: { conditions: [condition('Paused', true, since)] } });
    const run = (since) => diagnose({ ...scaling(2), ...tree([pausedAt(since), deployment, set, first]) });
    expect(await run(-5)).toMatchObject({ cause: 'config/paused', blamed: 'Cluster/c' });
    expect((await run(330)).cause).toBeUndefined();
  });

  test('misses its template only if a condition says so, or that kind was collected', async () => {
    const spec = { template: { spec: { infrastructureRef: ref(object('DockerMachineTemplate', 'ns/typo')) } } };
    const run = (conditions, ...others) =>
      diagnose({ ...scaling(2), ...tree([cluster(), workers(2, { spec, status: { conditions } })[0], ...others]) });
    const blocked = condition(
      'ScalingUp',
      true,
      0,
      'ScalingUp',
      'Scaling up is blocked because DockerMachineTemplate does not exist',
    );
    expect(await run([blocked])).toMatchObject({
      cause: 'config/missing-reference',
      confidence: 'proven',
      blamed: 'DockerMachineTemplate/typo',
    });
    expect(await run([], object('DockerMachineTemplate', 'ns/right', { spec: {} }))).toMatchObject({
      cause: 'config/missing-reference',
      confidence: 'likely',
    });
    expect((await run([])).cause).toBeUndefined();
  });

  test('waits for a control plane whose first Machine is the real laggard', async () => {
    const owner = controlPlane(1);
    const notUp = cluster({
      status: {
        conditions: [condition('InfrastructureReady', true, -500), condition('ControlPlaneInitialized', false, -500)],
      },
    });
    const found = await diagnose({
      ...scaling(2),
      ...tree([
        notUp,
        owner,
        machine('cp-1', owner, { created: -400, reached: { data: -390 } }),
        deployment,
        set,
        machine('w-1', set, {}),
      ]),
      ...runningProvider(first.host),
    });
    expect(found).toMatchObject({ cause: 'machine/not-provisioned', blamed: 'DockerMachine/cp-1' });
  });
});

describe('a wait that is too short', () => {
  const slow = (created) => ({
    created,
    reached: { data: created + 5, provisioned: created + 150, joined: created + 280, ready: created + 290 },
  });

  test('is the cause when the Machine is as fast as its sibling and arrives just late', async () => {
    const found = await diagnose({
      ...scaling(2),
      ...tree([cluster(), deployment, set, machine('w-1', set, slow(-600)), machine('w-2', set, slow(25))]),
    });
    expect(found).toMatchObject({ cause: 'test/timeout-too-short', pace: 'slow' });
    expect(found.paceReason).toContain('the Machine got its Node 5s after');
  });

  test('is not, when its sibling was ten times as fast', async () => {
    const late = machine('w-2', set, { reached: { data: 2, provisioned: 295, joined: 305, ready: 310 } });
    expect(await withSecond(late, runningProvider(late.host))).toMatchObject({
      cause: 'machine/not-provisioned',
      pace: 'slow',
    });
  });

  test('is not, when the Machine was only made at the end', async () => {
    expect((await withSecond(machine('w-2', set, { created: 285, reached: { data: 287 } }))).cause).toBeUndefined();
  });
});

describe('a Machine that is not deleted', () => {
  const [shrunk, smallSet] = workers(1);
  const leaving = (reason, message, extra) => {
    const { machine: one } = healthy('w-2', smallSet, -500, {
      deleted: 1,
      finalizers: ['machine.cluster.x-k8s.io'],
      ...extra,
    });
    one.status.conditions.push(condition('Deleting', true, 1, reason, message));
    return diagnose({ ...scaling(1), ...tree([cluster(), shrunk, smallSet, first, one]) });
  };
  const annotations = { 'pre-terminate.delete.hook.machine.cluster.x-k8s.io/backup': '' };

  test('waits for a hook', async () => {
    expect(await leaving('WaitingForPreTerminateHook', 'Waiting for hooks', { annotations })).toMatchObject({
      cause: 'deletion/hook',
      blamed: 'Machine/w-2',
      topic: 'backup',
    });
  });

  test('is held by a disruption budget, and not by a hook that it has not reached', async () => {
    const message =
      "Drain not completed yet (started at 2026-03-10T12:00:01Z):\n* Pod shop/web-1: cannot evict pod as it would violate the pod's disruption budget. The disruption budget web needs 1 healthy pods and has 1 currently";
    const found = await leaving('DrainingNode', message, { annotations });
    expect(found).toMatchObject({
      cause: 'deletion/disruption-budget',
      culprit: { kind: 'PodDisruptionBudget', namespace: 'shop', name: 'web' },
    });
  });

  test("is held by someone else's finalizer", async () => {
    expect(await leaving('DeletionCompleted', '', { finalizers: ['example.com/keep'] })).toMatchObject({
      cause: 'deletion/finalizer',
      topic: 'example.com/keep',
    });
  });

  test('is not called stuck when its deletion only began as the wait ended', async () => {
    expect((await leaving('WaitingForInfrastructureDeletion', '', { deleted: 290 })).cause).toBeUndefined();
  });
});

test('in a bare dump, a Machine is stuck only if something shows that time has passed', async () => {
  const run = (...others) =>
    diagnose({
      ...tree([cluster(), deployment, set, first, unprovisioned, ...others]),
      ...runningProvider(first.host),
    });
  expect(
    (await run(object('Cluster', 'other-run/c', { created: 9000, status: { phase: 'Provisioned' } }))).cause,
  ).toBeUndefined();
  expect((await run(healthy('w-3', set, 400))).cause).toBe('machine/not-provisioned');
});

describe('a Cluster', () => {
  const available = timedOut('Failed to verify Cluster Available condition for ns/c');
  const status = (...conditions) => ({
    status: {
      conditions: [condition('Available', false, 0), condition('ControlPlaneInitialized', true, -500), ...conditions],
    },
  });

  test('whose API server stopped answering says so, but not for a probe that only just failed', async () => {
    const run = (since) =>
      diagnose({
        ...available,
        ...tree([
          cluster(
            status(condition('RemoteConnectionProbe', false, since, 'ProbeFailed', 'Remote connection probe failed')),
          ),
        ]),
      });
    expect((await run(10)).cause).toBe('control-plane/unreachable');
    expect((await run(295)).cause).toBeUndefined();
  });

  test('whose topology lacks a variable names it', async () => {
    const failed = condition(
      'TopologyReconciled',
      false,
      0,
      'ReconcileFailed',
      'error computing variables: required variable "region" must be set',
    );
    expect(
      await diagnose({ ...available, ...tree([cluster({ spec: { topology: {} }, ...status(failed) })]) }),
    ).toMatchObject({ cause: 'config/missing-variable', topic: 'region' });
  });
});
