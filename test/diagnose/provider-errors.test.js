// Constructed runs: errors of a provider, a host or the API server that have a cause more exact than `controller/error`.
import { describe, expect, test } from 'vitest';
import {
  cluster,
  failing,
  healthy,
  machine,
  managerLog,
  reconcile,
  tree,
  workers,
} from '../support/constructed-cluster.js';
import { condition, journal, lines, object, resources, timedOut } from '../support/constructed-run.js';
import { ended, node, pod, running, waitedFor } from '../support/constructed-workloads.js';
import { diagnose } from '../support/explain-files.js';

const [deployment, set] = workers(2);
const scaling = timedOut('Timed out waiting for Machine Deployment ns/c-md to have 2 replicas');
const withSecond = (second, files) =>
  diagnose({ ...scaling, ...tree([cluster(), deployment, set, healthy('w-1', set), second]), ...files });
const stuck = machine('w-2', set, { reached: { data: 2 } });
const provider = (entries) => managerLog('capd', [stuck.host], entries);
const failedWith = (error, objects = []) =>
  diagnose({
    ...timedOut('', { body: `Expected success, but got an error:\n    <*errors.errorString | 0xc0>: \n    ${error}` }),
    ...resources('e2e', objects),
  });

test.each([
  ['Error response from daemon: mkdir /var/lib/docker/overlay2/5f1c: no space left on device', 'node/pressure'],
  ['write /data/report.json: no space left on device', 'controller/error'],
  ['Error response from daemon: Bind for 0.0.0.0:32771 failed: port is already allocated', 'container/port-in-use'],
  ['failed to allocate for range 0: no IP addresses available in range set: 10.0.0.1-10.0.0.2', 'node/host-limit'],
  ['failed to allocate a serviceIP: range is full', 'controller/error'],
  ['failed to find ami: found no AMIs with the name: ubuntu-1.35.0', 'image/not-found'],
  ['no matches for kind "Machine" in version "cluster.x-k8s.io/v1alpha4"', 'config/version-skew'],
  ['no matches for kind "IPPool" in version "ipam.example.com/v1"', 'config/missing-reference'],
])('a provider that keeps logging "%s" gives %s', async (error, cause) => {
  expect((await withSecond(stuck, provider(failing(stuck.host, error)))).cause).toBe(cause);
});

test("a cloud's JSON is summed up by its code and its sentence", async () => {
  const error = `RESPONSE 409\nERROR CODE: SkuNotAvailable\n${'-'.repeat(80)}\n{\n "error": {\n "message": "Size D2s_v3 is not available in location westus2."\n }\n}`;
  const { summary } = await withSecond(stuck, provider(failing(stuck.host, error)));
  expect(summary).toMatch(/: SkuNotAvailable: Size D2s_v3 is not available in location westus2\.$/);
});

test('an error that ended, and let the Machine join just too late, is slow', async () => {
  const late = machine('w-2', set, { reached: { data: 2, provisioned: 295, joined: 304, ready: 310 } });
  const errors = failing(late.host, 'api error InsufficientInstanceCapacity: none left');
  expect(await withSecond(late, provider(errors))).toMatchObject({ cause: 'cloud/quota', pace: 'slow' });
});

test('a container that is Ready between two kills is not slow', async () => {
  const state = { ...running(302), ...ended(137, { reason: 'OOMKilled' }) };
  const flapping = pod('web', { state, status: { conditions: [condition('Ready', true, 303)] } });
  expect(await waitedFor([flapping])).toMatchObject({ cause: 'container/oom-killed', pace: 'stuck' });
});

describe('a failed bootstrap', () => {
  const leftovers = failing(
    stuck.host,
    'error execution phase preflight: [ERROR FileAvailable--etc-kubernetes-kubelet.conf]: exists',
  );

  test("is told by kubeadm's first attempt, not by the retries that trip over it", async () => {
    const first = reconcile(
      'E',
      stuck.host,
      1,
      '"Reconciler error" err="error execution phase etcd-join: can only promote a learner"',
    );
    expect((await withSecond(stuck, provider([first, ...leftovers]))).summary).toContain('promote a learner');
    expect((await withSecond(stuck, provider(leftovers))).summary).toContain('FileAvailable');
  });

  test.each([
    ['curl: (22) The requested URL returned error: 404', 'error: 404'],
    ['+ echo no error so far', 'Failed to run module'],
  ])('after "%s" is quoted by the script\'s last complaint, if it made one', async (above, said) => {
    const log = lines(
      above,
      '2026-03-10 12:00:40,311 - cc_scripts_user.py[WARNING]: Failed to run module scripts_user',
    );
    const booted = machine('w-2', set, { reached: { data: 2, provisioned: 20 } });
    const found = await withSecond(booted, { 'clusters/c/machines/w-2/cloud-init-output.log': log });
    expect(found).toMatchObject({ cause: 'node/bootstrap-failed', summary: expect.stringContaining(said) });
  });
});

test.each([
  ['panic: unrecognized feature gate: DynamicKubeletConfig', 'config/version-skew'],
  ['E0310 12:00:10.000000 1 runtime.go:79] Observed a panic: unrecognized feature gate: X', 'node/kubelet-down'],
])('a silent kubelet whose last words are "%s" gives %s', async (words, cause) => {
  const found = await diagnose({
    ...timedOut('Timed out waiting for Node worker to be ready'),
    ...resources('e2e', [node('worker', { ready: 'Unknown', since: 50 })]),
    'clusters/e2e/machines/worker/kubelet.log': lines(journal('worker', 'kubelet', 10, words)),
  });
  expect(found.cause).toBe(cause);
  expect(found.missing.join()).not.toContain('kubelet.log and');
});

describe("the test's own error", () => {
  test('names a removed API version', async () => {
    const found = await failedWith('no matches for kind "PodDisruptionBudget" in version "policy/v1beta1"');
    expect(found.cause).toBe('config/version-skew');
  });

  test.each([
    [false, 'config/version-skew'],
    [true, 'config/missing-reference'],
  ])('names a version that its CRD has as served: %s', async (served, cause) => {
    const spec = { group: 'example.com', names: { kind: 'Widget' }, versions: [{ name: 'v1alpha1', served }] };
    const definition = object('CustomResourceDefinition', 'widgets.example.com', { spec });
    expect(
      (await failedWith('no matches for kind "Widget" in version "example.com/v1alpha1"', [definition])).cause,
    ).toBe(cause);
  });

  test.each([
    'no matches for kind "Deploymnet" in version "apps/v1"',
    `error when evicting pods/"zk-0" -n "shop": it would violate the pod's disruption budget.\n    pod/zk-0 evicted\n    global timeout reached`,
  ])('proves nothing by saying %j', async (error) => {
    expect((await failedWith(error)).cause).toBeUndefined();
  });

  test('names the budget that selects the Pod it could not evict', async () => {
    const budget = (app) =>
      object('PodDisruptionBudget', `shop/${app}`, {
        spec: { selector: { matchLabels: { app } } },
        status: { disruptionsAllowed: 0 },
      });
    const error = `error when evicting pods/"zk-5d9c-x7k2p" -n "shop": Cannot evict pod as it would violate the pod's disruption budget.`;
    expect(await failedWith(error, [budget('db'), budget('zk'), pod('zk')])).toMatchObject({
      cause: 'deletion/disruption-budget',
      blamed: 'PodDisruptionBudget/zk',
    });
  });
});

describe('healthy Machines', () => {
  const machines = [healthy('w-1', set), healthy('w-2', set)];

  test.each([
    ['c-md-0', 'test/wrong-expectation'],
    ['c-md-2', undefined],
  ])('are miscounted only if the empty MachineSet %s is listed first', async (name, cause) => {
    const old = object('MachineSet', `ns/${name}`, {
      owner: deployment,
      spec: { replicas: 0 },
      status: { replicas: 0 },
    });
    const wait = timedOut('Timed out waiting for 2 nodes to be created for MachineDeployment ns/c-md');
    expect((await diagnose({ ...wait, ...tree([cluster(), deployment, set, old, ...machines]) })).cause).toBe(cause);
  });

  test.each([
    [{}, 'test/wrong-expectation'],
    [{ 'topology.cluster.x-k8s.io/owned': '' }, undefined],
  ])('that nobody asked to upgrade are a lead, unless a topology should have: %j', async (labels, code) => {
    const wait = timedOut(
      'Timed out waiting for all MachineDeployment ns/c-md Machines to be upgraded to kubernetes version v1.35.0',
    );
    const found = await diagnose({ ...wait, ...tree([cluster(), ...workers(2, { labels }), ...machines]) });
    expect([found.code, found.cause]).toEqual([code, undefined]);
  });
});
