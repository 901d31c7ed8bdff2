import { describe, expect, it } from 'vitest';
import { object } from '../../support/constructed-run.js';
import {
  looping,
  node,
  pod,
  podLog,
  STOPPED,
  service,
  unitStatus,
  unscheduled,
  waitedFor,
  waiting,
} from '../../support/constructed-workloads.js';

const controlPlane = node('control', { labels: { 'node-role.kubernetes.io/control-plane': '' } });
const unseen = unscheduled('web');

describe('a Pod that no scheduler has seen', () => {
  it("is proven by the scheduler's unit", async () => {
    const found = await waitedFor([unseen], unitStatus('kube-scheduler', STOPPED));
    expect(found).toMatchObject({ cause: 'control-plane/scheduler-down', confidence: 'proven', blamed: 'Node/worker' });
  });

  it('is inferred from the time that it has waited', async () => {
    const found = await waitedFor([unseen, node('worker'), controlPlane]);
    expect(found).toMatchObject({
      cause: 'control-plane/scheduler-down',
      confidence: 'likely',
      blamed: 'Node/control',
    });
    expect((await waitedFor([unscheduled('web', undefined, { created: 298 })])).cause).toBeUndefined();
  });

  it("leads to another scheduler's Pod, found by its configuration", async () => {
    const config = object('ConfigMap', 'tools/profile', {
      data: { 'config.yaml': 'profiles:\n- schedulerName: gang\n' },
    });
    const spec = { volumes: [{ name: 'config', configMap: { name: 'profile' } }] };
    const scheduler = pod('tools/placer', { state: looping(), spec });
    const waiter = unscheduled('web', undefined, { spec: { schedulerName: 'gang' } });
    const found = await waitedFor([waiter, config, scheduler], podLog(scheduler, ['Error: unknown flag: --policy']));
    expect(found).toMatchObject({ cause: 'container/bad-argument', blamed: 'Pod/placer-5d9c-x7k2p' });
  });
});

describe('systemctl status', () => {
  const creating = [pod('web', { state: waiting('ContainerCreating') }), node('worker')];

  it.each([
    ['kubelet', STOPPED, 'node/kubelet-down'],
    ['containerd', 'failed (Result: exit-code) since Tue 2026-03-10 12:00:10 UTC', 'node/runtime-down'],
    ['containerd', 'active (running) since Tue 2026-03-10 11:00:10 UTC', undefined],
    ['crio', 'inactive (dead)', undefined],
    ['kube-proxy', STOPPED, undefined],
  ])('explains a Pod that never started when %s is %s', async (unit, active, cause) => {
    expect((await waitedFor(creating, unitStatus(unit, active))).cause).toBe(cause);
  });

  it('explains a Service whose Pods are Ready by kube-proxy', async () => {
    const objects = [service('web'), pod('web')];
    expect((await waitedFor(objects, unitStatus('kube-proxy', STOPPED))).cause).toBe('node/kube-proxy-down');
  });
});
