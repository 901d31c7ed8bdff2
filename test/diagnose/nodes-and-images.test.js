// Constructed runs: each rule where it must fire, and near misses where it must not.
import { describe, expect, test } from 'vitest';
import { cniPod } from '../support/constructed-cluster.js';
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
import { diagnose } from '../support/explain-files.js';

const IMAGE = 'example.com/app:1';
const node = (...conditions) => object('Node', 'n-1', { spec: {}, status: { conditions } });
const ready = node(condition('Ready', true, -500));
const runtimeLog = (...entries) => ({ 'clusters/c/machines/n-1/containerd.log': lines(...entries) });
const forPod = (objects, files) =>
  diagnose({
    ...timedOut('Timed out waiting for Pod kube-system/kindnet-abcde to be Ready'),
    ...resources('c', [ready, ...objects]),
    ...files,
  });
const forNode = (objects, files) =>
  diagnose({ ...timedOut('Timed out waiting for Node n-1 to be Ready'), ...resources('c', objects), ...files });

describe('a pull that fails', () => {
  const pod = cniPod('n-1', { created: 0, image: IMAGE });
  pod.status.containerStatuses[0].state.waiting = {
    reason: 'ImagePullBackOff',
    message: `Back-off pulling image "${IMAGE}"`,
  };
  const failed = (error) =>
    containerd('n-1', 200, `PullImage "${IMAGE}" failed`, `failed to resolve reference "${IMAGE}": ${error}`);

  test.each([
    ['image/not-found', `${IMAGE}: not found`],
    ['image/not-found', 'no match for platform in manifest: not found'],
    ['image/auth', 'failed to authorize: failed to fetch anonymous token: unexpected status: 403 Forbidden'],
    [
      'image/rate-limited',
      'unexpected status code https://example.com/v2/app/manifests/sha256:4010: 429 Too Many Requests',
    ],
    [
      'image/registry-unreachable',
      'failed to authorize: failed to fetch anonymous token: dial tcp: lookup example.com: no such host',
    ],
    [
      'image/registry-unreachable',
      'unexpected status from HEAD request to https://example.com:4290/v2: 503 Service Unavailable',
    ],
  ])('is %s for %s, from an Event or from the runtime log', async (cause, error) => {
    expect(await forPod([pod], runtimeLog(failed(error)))).toMatchObject({ cause, topic: IMAGE, pace: 'stuck' });
    expect((await forPod([pod, event(pod, 'Failed', `Failed to pull image "${IMAGE}": ${error}`, 200)])).cause).toBe(
      cause,
    );
  });

  test('is a name that does not exist when an official Docker Hub image is denied', async () => {
    const official = cniPod('n-1', { created: 0, image: 'controller:dev' });
    const message =
      'failed to pull and unpack image "docker.io/library/controller:dev": pull access denied, repository does not exist or may require authorization';
    official.status.containerStatuses[0].state.waiting = { reason: 'ErrImagePull', message };
    expect((await forPod([official])).cause).toBe('image/not-found');
  });

  test('has no cause while nothing gives the error', async () => {
    const found = await forPod([pod]);
    expect(found.cause).toBeUndefined();
    expect(found.missing.join()).toContain('containerd.log');
  });

  test('is garbage collection where the kubelet had removed that image', async () => {
    const kubelet = {
      'clusters/c/machines/n-1/kubelet.log': lines(
        journal('n-1', 'kubelet', -50, klog('I', -50, '"Removing image to free bytes" imageID="sha256:ab"')),
      ),
    };
    const removed = (name) =>
      runtimeLog(containerd('n-1', -50, `ImageDelete event name:"${name}"`), failed(`${IMAGE}: not found`));
    expect((await forPod([pod], { ...kubelet, ...removed(IMAGE) })).cause).toBe('image/garbage-collected');
    expect((await forPod([pod], { ...kubelet, ...removed('example.com/other:1') })).cause).toBe('image/not-found');
  });

  test('counts after it has healed only if it used up the wait', async () => {
    const limited = runtimeLog(failed('429 Too Many Requests'));
    expect(await forPod([cniPod('n-1', { created: 0, started: 303, image: IMAGE })], limited)).toMatchObject({
      cause: 'image/rate-limited',
      pace: 'slow',
    });
    expect((await forPod([cniPod('n-1', { created: 195, started: 210, image: IMAGE })], limited)).cause).not.toBe(
      'image/rate-limited',
    );
  });
});

describe('a pull that is slow', () => {
  const creating = cniPod('n-1', { created: 0, image: IMAGE });
  const pull = (image, from, to) => [
    containerd('n-1', from, `PullImage "${image}"`),
    ...(to ? [containerd('n-1', to, `PullImage "${image}" returns image reference "sha256:ab"`)] : []),
  ];

  test('is found from Events alone', async () => {
    const pod = cniPod('n-1', { created: 0, started: 304, image: IMAGE });
    const pulled = event(
      pod,
      'Pulled',
      `Successfully pulled image "${IMAGE}" in 5m1.2s (5m1.2s including waiting). Image size: 9 bytes.`,
      303,
      { type: 'Normal' },
    );
    expect((await forPod([pod, pulled])).summary).toBe(`Pulling ${IMAGE} took 5m01s on n-1.`);
  });

  test('blames the image ahead in the queue', async () => {
    const found = await forPod(
      [creating, event(creating, 'Pulling', `Pulling image "${IMAGE}"`, 2, { type: 'Normal' })],
      runtimeLog(pull('example.com/huge:1', 1)),
    );
    expect(found).toMatchObject({ cause: 'image/slow-pull', topic: 'example.com/huge:1', confidence: 'likely' });
  });

  test.each([
    ['was quick', pull(IMAGE, 1, 9)],
    ['only just began', pull(IMAGE, 290)],
    ['is of another image', [...pull(IMAGE, 1, 3), ...pull('example.com/other:1', 4)]],
  ])('is not the cause if it %s', async (_, entries) => {
    expect((await forPod([creating], runtimeLog(entries))).cause).toBeUndefined();
  });
});

describe('a Node that is not Ready', () => {
  const noNetwork = (since) =>
    node(condition('Ready', false, since, 'KubeletNotReady', 'NetworkPluginNotReady: cni plugin not initialized'));
  const proxy = object('Pod', 'kube-system/kube-proxy-x', {
    spec: { nodeName: 'n-1' },
    status: { conditions: [condition('Ready', true, 0)] },
  });

  test.each([
    [
      'node/kubelet-down',
      [condition('Ready', 'Unknown', 40, 'NodeStatusUnknown', 'Kubelet stopped posting node status.')],
    ],
    [
      'node/runtime-down',
      [condition('Ready', false, 40, 'KubeletNotReady', '[container runtime is down, PLEG is not healthy]')],
    ],
    [
      'node/pressure',
      [
        condition('Ready', true, -9),
        condition('DiskPressure', true, 40, 'KubeletHasDiskPressure', 'kubelet has disk pressure'),
      ],
    ],
    ['node/unhealthy', [condition('Ready', false, 40, 'KubeletNotReady', 'node is shutting down')]],
  ])('is %s', async (cause, conditions) => {
    expect(await forNode([node(...conditions)])).toMatchObject({ cause, blamed: 'Node/n-1' });
  });

  test('is not under a pressure that began after the failure', async () => {
    expect((await forNode([node(condition('Ready', true, -9), condition('DiskPressure', true, 320))])).cause).not.toBe(
      'node/pressure',
    );
  });

  test('lacks a network plugin only if Pods were collected, and it has lacked one for long', async () => {
    expect(await forNode([noNetwork(0), proxy])).toMatchObject({ cause: 'node/unhealthy', topic: 'no CNI' });
    expect((await forNode([noNetwork(290), proxy])).cause).toBeUndefined();
    expect(await forNode([noNetwork(0)])).toMatchObject({
      cause: undefined,
      missing: [expect.stringContaining('The Pods on n-1')],
    });
  });
});

describe('a start-up taint', () => {
  const tainted = (key) => ({ ...ready, spec: { taints: [{ key, effect: 'NoSchedule' }] } });

  test("leads to the cloud controller's error for that Node", async () => {
    const manager = object('Pod', 'kube-system/cloud-controller-manager-0', {
      spec: { nodeName: 'cp' },
      status: { conditions: [condition('Ready', true, -9)] },
    });
    const error = klog(
      'E',
      100,
      "error syncing 'n-1': failed to get instance metadata for node n-1: AuthFailure: not valid, requeuing",
    );
    const log = {
      'clusters/c/machines/cp/pods/kube-system_cloud-controller-manager-0_u/m/0.log': lines(
        `2026-03-10T12:01:40Z stderr F ${error}`,
      ),
    };
    const objects = [tainted('node.cloudprovider.kubernetes.io/uninitialized'), manager];
    expect((await forNode(objects, log)).cause).toBe('cloud/auth');
    expect((await forNode(objects)).cause).toBe('node/not-initialized');
  });

  test('is not one that an admin put there', async () => {
    expect((await forNode([tainted('example.com/gpu')])).cause).not.toBe('node/not-initialized');
  });
});
