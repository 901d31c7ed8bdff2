import { describe, expect, it } from 'vitest';
import { condition, event, object } from '../../support/constructed-run.js';
import {
  deployment,
  looping,
  node,
  pod,
  replicaSet,
  waitedFor,
  workload,
} from '../../support/constructed-workloads.js';

const oom = { state: looping(137, { reason: 'OOMKilled' }) };
const QUOTA = 'pods "web-5d9c-" is forbidden: exceeded quota: few, requested: pods=1, used: pods=2, limited: pods=2';

describe('a workload', () => {
  it('leads to its Pod, and not to a crash loop beside it', async () => {
    const found = await waitedFor([deployment('web'), pod('web', oom), pod('web-cache', { state: looping() })]);
    expect(found).toMatchObject({ cause: 'container/oom-killed', blamed: 'Pod/web-5d9c-x7k2p' });
    expect(found.diagnoses).toHaveLength(1);
    expect(found.claims[0]).toBe('Deployment web has 0 of 1 replicas available');
  });

  it.each(['StatefulSet', 'DaemonSet', 'Job'])('leads from a %s to its Pod', async (kind) => {
    const owner = workload(kind, 'web', { status: { desiredNumberScheduled: 1 } });
    expect((await waitedFor([owner, pod('web', { ...oom, owner })])).cause).toBe('container/oom-killed');
  });

  it('leads from a CronJob through its last Job', async () => {
    const cronJob = object('CronJob', 'shop/nightly', { spec: {} });
    const job = workload('Job', 'web', { owner: cronJob });
    expect((await waitedFor([cronJob, job, pod('web', { ...oom, owner: job })])).cause).toBe('container/oom-killed');
  });

  it('follows the newest ReplicaSet of a rollout', async () => {
    const web = deployment('web');
    const sets = [replicaSet(web), replicaSet(web, { hash: '7f4b', revision: 2, refusal: QUOTA })];
    const found = await waitedFor([web, ...sets, pod('web', oom)]);
    expect(found.diagnoses.map(({ code }) => code)).toEqual(['quota/pods']);
  });

  it('ignores a refusal that cleared', async () => {
    const web = deployment('web');
    const race = event(replicaSet(web), 'FailedCreate', 'serviceaccount "web" not found', 0);
    const found = await waitedFor([web, replicaSet(web), race, pod('web', oom)]);
    expect(found.diagnoses.map(({ code }) => code)).toEqual(['container/oom-killed']);
  });

  it('blames refusals that used up the wait, though the Pod came in the end', async () => {
    const web = deployment('web');
    const refused = event(replicaSet(web), 'FailedCreate', QUOTA, 280, { first: 0 });
    expect((await waitedFor([web, replicaSet(web), refused, pod('web', { created: 298 })])).cause).toBe('quota/pods');
  });

  it('infers a missing ServiceAccount only where those were collected', async () => {
    const web = deployment('web', { podSpec: { serviceAccountName: 'robot' } });
    const found = await waitedFor([web, object('ServiceAccount', 'shop/default')]);
    expect(found).toMatchObject({ cause: 'config/missing-service-account', confidence: 'likely' });
    expect((await waitedFor([web])).cause).toBeUndefined();
  });

  it('compares a quota with the Pods of a kind that keeps no refusal', async () => {
    const db = workload('StatefulSet', 'db', {
      podSpec: { containers: [{ resources: { requests: { cpu: '300m' } } }] },
    });
    const quota = (used) =>
      object('ResourceQuota', 'shop/caps', { status: { hard: { cpu: '1' }, used: { cpu: used } } });
    expect(await waitedFor([db, quota('800m')])).toMatchObject({ cause: 'quota/cpu', confidence: 'likely' });
    expect((await waitedFor([db, quota('700m')])).cause).toBeUndefined();
  });

  it('says that it is scaled to zero', async () => {
    const found = await waitedFor([deployment('web', { replicas: 0 })]);
    expect(found).toMatchObject({ cause: 'config/zero-replicas', blamed: 'Deployment/web' });
  });
});

describe('a Pod and its Node', () => {
  const stale = pod('web', { status: { conditions: [condition('Ready', false, 60)] } });
  const noCni = node('worker', { ready: false, message: 'NetworkPluginNotReady: cni plugin not initialized' });

  it('blames a kubelet that stopped', async () => {
    const found = await waitedFor([stale, node('worker', { ready: 'Unknown', since: 60 })]);
    expect(found).toMatchObject({ cause: 'node/kubelet-down', blamed: 'Node/worker' });
  });

  it('does not blame a missing network for a Pod that runs and crashes', async () => {
    const found = await waitedFor([pod('web', oom), noCni]);
    expect(found.diagnoses.map(({ code }) => code)).toEqual(['container/oom-killed']);
  });

  it.each([
    ['Evicted', 'The node was low on resource: memory.', 'node/pressure', 'Node/worker'],
    ['Evicted', 'Usage of EmptyDir volume "tmp" exceeds the limit "1Mi".', 'container/crashed', 'Pod/web-5d9c-x7k2p'],
    ['OutOfcpu', "Pod was rejected: Node didn't have enough resource: cpu", 'schedule/cpu', 'Pod/web-5d9c-x7k2p'],
  ])('reads %s: %s', async (reason, message, cause, blamed) => {
    expect(await waitedFor([pod('web', { status: { phase: 'Failed', reason, message } })])).toMatchObject({
      cause,
      blamed,
    });
  });
});
