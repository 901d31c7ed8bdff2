// Constructed runs, worded as Cluster API 1.13 words them: faults that leave a healthy object looking guilty.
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
import { condition, klog, object, timedOut } from '../support/constructed-run.js';
import { diagnose } from '../support/explain-files.js';

const scaling = (replicas, options) =>
  timedOut(`Timed out waiting for Machine Deployment ns/c-md to have ${replicas} replicas`, options);
const [deployment, set] = workers(2);
const first = healthy('w-1', set);
const withSecond = (second, files, root = cluster()) =>
  diagnose({ ...scaling(2), ...tree([root, deployment, set, first, second]), ...files });
const unprovisioned = machine('w-2', set, { reached: { data: 2 } });
const core = (...entries) => managerLog('capi', [set, first.machine], entries);
const clusterWith = (...conditions) =>
  cluster({ spec: { topology: {} }, status: { conditions: [...cluster().status.conditions, ...conditions] } });

describe('a provider that logs nothing', () => {
  const provider = (...later) => managerLog('capd', [first.host], [klog('I', 3, '"Waiting"'), ...later]);
  const blamed = 'Deployment/capd-controller-manager';

  test('is only idle while the others just keep polling', async () => {
    const found = await withSecond(unprovisioned, { ...provider(), ...core(klog('I', 330, '"Waiting"')) });
    expect(found).toMatchObject({ code: 'machine/not-provisioned', confidence: 'possible' });
  });

  const tearingDown = (...later) =>
    withSecond(unprovisioned, { ...provider(), ...core(klog('I', 330, '"Deleting child object"'), ...later) });

  test('is down if the teardown hangs without it', async () => {
    const found = await tearingDown(klog('I', 400, '"Waiting for Machine to be deleted"'));
    expect(found).toMatchObject({ cause: 'controller/down', blamed });
  });

  test.each([
    ['goes through', [klog('I', 400, '"Cluster has been deleted, disconnecting"')]],
    ['has only begun', []],
  ])('may only have had its log cut if the teardown %s', async (_, later) => {
    const found = await tearingDown(...later);
    expect(found.cause).toBeUndefined();
    expect(found.diagnoses.map(({ code }) => code)).toContain('controller/down');
  });

  test.each([
    ['starts anew', klog('I', 320, '"Attempting to acquire leader lease..."')],
    ['wakes without its lease', klog('E', 320, '"Problem running manager" err="leader election lost"')],
  ])('is down if it %s after the failure', async (_, entry) => {
    expect(await withSecond(unprovisioned, provider(entry))).toMatchObject({ cause: 'controller/down', blamed });
  });

  test('is not, if it is shut down in good order after the failure', async () => {
    const found = await withSecond(unprovisioned, provider(klog('I', 320, '"Stopping and waiting for caches"')));
    expect(found.cause).toBe('machine/not-provisioned');
  });

  test('is behind a refused webhook only if it registered that path', async () => {
    const error =
      'failed calling webhook "v.example.com": failed to call webhook: Post "https://127.0.0.1:9446/validate-x?timeout=10s": dial tcp 127.0.0.1:9446: connect: connection refused';
    const run = (path) =>
      withSecond([], {
        ...core(...failing(set, error), klog('I', 330, '"Deleting child object"')),
        ...managerLog('capd', [first.host], [klog('I', -800, `"Registering a validating webhook" path="${path}"`)]),
      });
    expect(await run('/validate-x')).toMatchObject({ cause: 'controller/down', blamed });
    expect((await run('/validate-y')).cause).toBe('webhook/unreachable');
  });
});

test('a core controller is down when a Machine never notices its ready infrastructure', async () => {
  const stale = { ...unprovisioned, host: healthy('w-2', set, 0).host };
  expect(await withSecond(stale, core(klog('I', 3, '"Waiting"')))).toMatchObject({
    cause: 'controller/down',
    blamed: 'Deployment/capi-controller-manager',
  });
});

describe('a Machine whose bootstrap data came late', () => {
  const late = machine('w-2', set, { reached: { data: 292 } });
  const bootstrap = (...entries) => managerLog('capi-kubeadm-bootstrap', [late.config], entries);
  const away = (from, to) =>
    bootstrap(
      klog('I', from, '"Attempting to acquire leader lease..."'),
      klog('I', to, '"Successfully acquired lease"'),
      klog('I', 292, '"Working"'),
    );

  test("is the fault of a manager's long outage, and never of its infrastructure", async () => {
    expect(await withSecond(late, away(-5, 290))).toMatchObject({ cause: 'controller/down', pace: 'slow' });
    expect((await withSecond(late, away(20, 36))).cause).toBeUndefined();
  });
});

test('slow infrastructure is the cause though the Node is what is missing at the end', async () => {
  const run = (provisioned) =>
    withSecond(machine('w-2', set, { reached: { data: 2, provisioned } }), runningProvider(first.host));
  expect(await run(295)).toMatchObject({ cause: 'machine/not-provisioned', pace: 'slow' });
  expect((await run(200)).cause).toBe('node/never-joined');
});

describe('RBAC', () => {
  const refused = (at, message, verb, resource) =>
    klog(
      'E',
      at,
      `"${message}" err=${JSON.stringify(`${resource} is forbidden: User "system:serviceaccount:capd-system:manager" cannot ${verb} resource "${resource}"`)}`,
    );
  const run = (...entries) => withSecond(unprovisioned, managerLog('capd', [first.host], entries));

  test('is the cause of a lease that was lost for it', async () => {
    const lost = klog('E', 10, '"Problem running manager" err="leader election lost"');
    expect((await run(refused(1, 'Error retrieving lease lock', 'get', 'leases'), lost)).cause).toBe(
      'controller/forbidden',
    );
  });

  test('is not, for a watch that was refused only long before the end', async () => {
    const watches = [-20, -15].map((at) => refused(at, 'Failed to watch', 'list', 'secrets'));
    expect((await run(...watches, klog('I', 290, '"Working"'))).cause).toBe('machine/not-provisioned');
  });
});

describe('an error in plain words', () => {
  const run = (about, error) => withSecond(unprovisioned, managerLog('x', [about], failing(about, error)));

  test.each([
    ['cloud/auth', 'failed to create VM: 401 Unauthorized: the access token has expired'],
    ['cloud/quota', 'insufficient regional quota to satisfy request'],
    ['cloud/busy', 'failed to create VM: 429 Too Many Requests'],
    ['cloud/error', 'failed to create VM: rpc error: code = Internal desc = try again'],
    [
      'quota/other',
      'secrets "x" is forbidden: exceeded quota: q, requested: secrets=1, used: secrets=2, limited: secrets=2',
    ],
  ])('is %s from an infrastructure provider: %s', async (cause, error) => {
    expect((await run(unprovisioned.host, error)).cause).toBe(cause);
  });

  test("is not the cloud's from another controller", async () => {
    expect((await run(unprovisioned.machine, 'rpc error: code = Internal')).cause).toBe('controller/error');
  });
});

test.each([
  'secret not found: ns/registry-ca: secrets "registry-ca" not found',
  'secret references non-existent secret key: "crt"',
])("a bootstrap file's Secret is named from: %s", async (error) => {
  const waiting = machine('w-2', set, {});
  waiting.config.spec = { files: [{ contentFrom: { secret: { name: 'registry-ca', key: 'crt' } } }] };
  const log = managerLog('boot', [waiting.config], failing(waiting.config, `failed to resolve file source: ${error}`));
  expect(await withSecond(waiting, log)).toMatchObject({
    cause: 'config/missing-secret',
    blamed: 'Secret/registry-ca',
  });
});

test('version skew blocks a MachineSet, unless its control plane is in the middle of an upgrade', async () => {
  const skew =
    '* MachineSet version (1.33.0) and ControlPlane version (1.34.0) do not conform to kubeadm version skew policy ("KubeadmVersionSkew" preflight check failed)';
  const run = (message) => {
    const blocked = { ...set, status: { conditions: [condition('ScalingUp', true, 0, 'ScalingUp', message)] } };
    return diagnose({ ...scaling(2), ...tree([cluster(), deployment, blocked, first]) });
  };
  expect(await run(skew)).toMatchObject({ cause: 'config/version-skew', blamed: 'MachineSet/c-md-1' });
  const upgrading = '* KubeadmControlPlane ns/c-cp is upgrading ("ControlPlaneIsStable" preflight check failed)';
  expect((await run(`${upgrading}\n${skew}`)).cause).toBeUndefined();
});

describe('a topology that is not passed on', () => {
  const held = (reason, message) => clusterWith(condition('TopologyReconciled', false, 0, reason, message));

  test.each([
    ['deletion/hook', 'Following hooks are blocking upgrade: BeforeClusterUpgrade: waiting'],
    ['config/paused', 'MachineDeployment c-md upgrade to version v1.35.0 deferred using defer-upgrade annotations'],
    [undefined, 'MachineDeployment c-md pending upgrade to version v1.35.0'],
  ])('is %s when it says %s', async (cause, line) => {
    const root = held('ClusterUpgrading', `Cluster is upgrading to v1.35.0\n  * ${line}`);
    expect((await withSecond([], {}, root)).cause).toBe(cause);
  });

  test('leads to the template that its ClusterClass lacks', async () => {
    const root = held('ClusterClassNotReconciled', 'ClusterClass not reconciled');
    root.spec.topology = { classRef: { name: 'class' } };
    const templateRef = ref(object('DockerClusterTemplate', 'ns/typo'));
    const clusterClass = object('ClusterClass', 'ns/class', { spec: { infrastructure: { templateRef } } });
    const error = 'DockerClusterTemplate.infrastructure.cluster.x-k8s.io "typo" not found';
    expect(await withSecond([clusterClass], core(...failing(clusterClass, error)), root)).toMatchObject({
      cause: 'config/missing-reference',
      blamed: 'DockerClusterTemplate/typo',
    });
  });
});

test('a Node cannot join an API server that stopped answering', async () => {
  const probe = (since) =>
    condition('RemoteConnectionProbe', false, since, 'ProbeFailed', 'Remote connection probe failed');
  const run = (since) =>
    withSecond(machine('w-2', set, { reached: { data: 2, provisioned: 20 } }), {}, clusterWith(probe(since)));
  expect((await run(60)).cause).toBe('control-plane/unreachable');
  expect((await run(290)).cause).toBe('node/never-joined');
});

test('Machines that a health check keeps replacing are the cause, not the young one that is left', async () => {
  const marked = (name, at) =>
    klog(
      'I',
      at,
      `"Machine has failed health check, marking for remediation" Machine="ns/${name}" message="Health check failed: Node failed to report startup in 2m0s"`,
    );
  const young = {
    ...machine('c-md-1-ccccc', set, { created: 290, reached: { data: 292 } }),
    check: object('MachineHealthCheck', 'ns/c-md', { spec: {} }),
  };
  const run = (...names) =>
    withSecond(
      young,
      core(...names.map((name, index) => marked(name, 140 * (index + 1))), klog('I', 299, '"Working"')),
    );
  expect(await run('c-md-1-aaaaa', 'c-md-1-bbbbb')).toMatchObject({ cause: 'node/never-joined', pace: 'stuck' });
  expect((await run('c-md-1-aaaaa')).cause).toBeUndefined();
  expect((await run('other-aaaaa', 'other-bbbbb')).cause).toBeUndefined();
});

test.each([
  ['node/unhealthy', 'EtcdMemberHealthy', false],
  ['control-plane/scheduler-down', 'SchedulerPodHealthy', false],
  [undefined, 'EtcdMemberHealthy', 'Unknown'],
  // Stale: that Pod is Ready.
  [undefined, 'EtcdPodHealthy', false],
])('a control plane that does not grow is %s when a Machine has %s=%s', async (cause, type, status) => {
  const owner = controlPlane(3);
  const only = healthy('cp-1', owner);
  const etcd = object('Pod', 'kube-system/etcd-cp-1', {
    spec: { nodeName: 'cp-1' },
    status: { conditions: [condition('Ready', true, 5)] },
  });
  only.machine.status.conditions[0] = condition('Ready', false, 0, 'NotReady', `* ${type}: no`);
  only.machine.status.conditions.push(condition(type, status, 0, 'NotHealthy', 'no'));
  const files = {
    ...timedOut('Timed out waiting for 3 control plane machines to exist'),
    ...tree([cluster(), owner, only, etcd]),
  };
  expect((await diagnose(files)).cause).toBe(cause);
});

describe('a Machine that is being deleted', () => {
  const [shrunk, smallSet] = workers(1);
  const leaving = ({ reason = 'Deleting', waited = 300, ...extra }, files) => {
    const parts = healthy('w-2', smallSet, -500, { deleted: 1, finalizers: ['machine.cluster.x-k8s.io'], ...extra });
    parts.machine.status.conditions.push(condition('Deleting', true, 1, reason, 'Waiting'));
    return diagnose({ ...scaling(1, { waited }), ...tree([cluster(), shrunk, smallSet, first, parts]), ...files });
  };

  test("is held by a foreign finalizer in Cluster API's domain, whatever its own controller logs", async () => {
    const noise = core(...failing(object('Machine', 'ns/w-2'), 'no such instance'));
    const found = await leaving({ finalizers: ['e2e.cluster.x-k8s.io/hold'] }, noise);
    expect(found).toMatchObject({ cause: 'deletion/finalizer', blamed: 'Machine/w-2' });
  });

  test("is on its way, in a short wait, at the control plane's own hook but not at another", async () => {
    const at = (hook) =>
      leaving({
        reason: 'WaitingForPreTerminateHook',
        waited: 5,
        annotations: { [`pre-terminate.delete.hook.machine.cluster.x-k8s.io/${hook}`]: '' },
      });
    expect(await at('kcp-cleanup')).toMatchObject({ cause: 'test/timeout-too-short', pace: 'slow' });
    expect((await at('backup')).cause).toBe('deletion/hook');
  });

  test('waits for its volumes', async () => {
    expect((await leaving({ reason: 'WaitingForVolumeDetach' })).cause).toBe('volume/attach');
  });
});

describe('work that the dump shows finished', () => {
  test('was too short a wait, if the rollout ended just after it', async () => {
    const run = (waited) => {
      const owner = controlPlane(1);
      owner.status.conditions.push(condition('RollingOut', false, waited + 3));
      const message = 'Timed out waiting for all control-plane machines in Cluster ns/c to be upgraded';
      return diagnose({ ...timedOut(message, { waited }), ...tree([cluster(), owner, healthy('cp-2', owner, 0)]) });
    };
    expect(await run(50)).toMatchObject({ cause: 'test/timeout-too-short', pace: 'slow' });
    expect((await run(300)).cause).toBeUndefined();
  });

  test('was too short a wait, if a quick deletion ended just after it', async () => {
    const run = (waited) =>
      diagnose({
        ...timedOut('waiting for cluster deletion timed out', { waited, phase: 'AfterEach' }),
        ...tree([cluster()]),
        ...core(reconcile('I', cluster(), waited + 1, '"Cluster has been deleted, disconnecting"')),
      });
    expect((await run(15)).cause).toBe('test/timeout-too-short');
    expect((await run(300)).cause).toBeUndefined();
  });
});
