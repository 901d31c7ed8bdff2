import { describe, expect, it } from 'vitest';
import { condition, klog, object, time } from '../../support/constructed-run.js';
import { deployment, looping, node, nodeFile, pod, waitedFor, workload } from '../../support/constructed-workloads.js';

describe('a Pod that no kubelet took up, on a Node that reads Ready', () => {
  const status = { phase: 'Pending', conditions: [condition('PodScheduled', true, 260)], containerStatuses: undefined };
  const objects = [pod('web', { created: 260, status }), node('worker')];
  const lease = (at) => object('Lease', 'kube-node-lease/worker', { spec: { renewTime: time(at) } });
  const logUntil = (at) => nodeFile('kubelet.log', klog('I', at, '"SyncLoop"'));

  it.each([
    ['its Lease is stale', [lease(255)], {}, 'node/kubelet-down'],
    ['its log ends', [], logUntil(250), 'node/kubelet-down'],
    ['its Lease is fresh', [lease(298)], logUntil(250), undefined],
    ['its log goes on', [], logUntil(290), undefined],
    ['nothing else shows', [], {}, undefined],
  ])('when %s', async (_, more, files, cause) => {
    expect((await waitedFor([...objects, ...more], files)).cause).toBe(cause);
  });
});

it.each([
  [0, 'controller/down'],
  [295, undefined],
])('a Deployment made at %is that has no status', async (created, cause) => {
  expect((await waitedFor([{ ...deployment('web', { created }), status: {} }])).cause).toBe(cause);
});

it.each([
  [{}, 'schedule/node-selector'],
  [{ pool: 'gpu' }, undefined],
])('a DaemonSet that wants no Pods, beside a Node with %j', async (labels, cause) => {
  const options = { podSpec: { nodeSelector: { pool: 'gpu' } }, status: { desiredNumberScheduled: 0 } };
  expect((await waitedFor([workload('DaemonSet', 'agent', options), node('worker', { labels })])).cause).toBe(cause);
});

it('does not call a clean exit an error', async () => {
  const { fix } = await waitedFor([pod('web', { state: looping(0, { reason: 'Completed' }) })]);
  expect(fix).toBe('Keep the program of container main in web in the foreground, or run it as a Job.');
});
