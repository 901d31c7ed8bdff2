import { describe, expect, it } from 'vitest';
import { condition, event, journal, klog, object } from '../../support/constructed-run.js';
import {
  deployment,
  dumpOf,
  ended,
  listensOn,
  looping,
  node,
  nodeFile,
  pod,
  podLog,
  running,
  STOPPED,
  service,
  unitStatus,
  unscheduled,
  waiting,
} from '../../support/constructed-workloads.js';
import { diagnose, explainFiles } from '../../support/explain-files.js';

const web = pod('web', { container: listensOn(8080) });
const healthy = [node('worker'), deployment('web', { ready: 1 }), web, service('web')];
const failuresOf = async (objects, files) => (await explainFiles(dumpOf([...healthy, ...objects], files))).failures;
const codesOf = async (objects, files) => (await failuresOf(objects, files))[0]?.diagnoses.map(({ code }) => code);
const fullQuota = object('ResourceQuota', 'shop/few', { status: { hard: { services: '1' }, used: { services: '1' } } });
const idle = deployment('admin', { replicas: 0 });

describe('a bare dump', () => {
  it.each([
    ['nothing else', []],
    [
      'warnings that cleared',
      [
        event(web, 'Unhealthy', 'Readiness probe failed: connection refused', 4),
        event(web, 'FailedMount', 'secret "tls" not found', 2),
      ],
    ],
    ['restarts that ended', [pod('job', { state: { ...running(-400), ...ended(1, { from: -420, to: -410 }) } })]],
    [
      'an evicted Pod that was replaced',
      [
        pod('web', {
          suffix: 'b2c4d',
          status: { phase: 'Failed', reason: 'Evicted', message: 'The node was low on resource: memory.' },
        }),
      ],
    ],
    ['a workload that rests at zero', [idle, service('admin')]],
    ['a Service for something that is not installed', [service('mail')]],
    ['a quota that is only full', [fullQuota]],
    [
      'a deletion that has just begun',
      [object('ConfigMap', 'shop/old', { deleted: 295, finalizers: ['example.com/keep'] })],
    ],
    ['a cordoned Node', [node('spare', { unschedulable: true })]],
  ])('is healthy with %s', async (_, objects) => {
    expect(await failuresOf(objects)).toEqual([]);
  });

  it.each([
    [
      'config/zero-replicas',
      [idle, service('admin'), event(idle, 'ScalingReplicaSet', 'Scaled down replica set admin-5d9c to 0 from 1', 100)],
    ],
    ['quota/services', [fullQuota, deployment('api', { ready: 1, podSpec: { containers: [listensOn(80)] } })]],
    ['service/target-port', [service('alias', [{ port: 81 }], { selector: { app: 'web' } })]],
    ['service/unknown-address', [pod('api', { container: { env: [{ name: 'WEB_ADDR', value: 'webb:80' }] } })]],
    ['node/pressure', [node('spare', { conditions: [condition('DiskPressure', true, 100)] })]],
    ['deletion/finalizer', [object('ConfigMap', 'shop/old', { deleted: -200, finalizers: ['example.com/keep'] })]],
  ])('shows %s', async (code, objects) => {
    expect(await codesOf(objects)).toEqual([code]);
  });

  it('shows a stopped unit that no object tells of', async () => {
    expect(await codesOf([], unitStatus('kube-proxy', STOPPED))).toEqual(['node/kube-proxy-down']);
  });

  it("follows an operator's kind", async () => {
    const widget = object('Widget', 'shop/blue', {
      apiVersion: 'example.com/v1',
      status: { conditions: [condition('Ready', false, 10, 'Failed', 'secret "key" not found')] },
    });
    expect((await codesOf([widget]))[0]).toBe('config/missing-secret');
  });

  it('puts the root above its victims, and above a crash that says nothing', async () => {
    const clients = ['a', 'b'].map((app) => pod(app, { state: looping() }));
    const logs = Object.assign(
      {},
      ...clients.map((client) => podLog(client, ['dial tcp 10.96.0.30:80: connect: connection refused'])),
    );
    const db = [service('db', undefined, { clusterIP: '10.96.0.30', selector: { app: 'dbx' } }), pod('db')];
    const [{ diagnoses }] = await failuresOf([...clients, ...db, pod('decoy', { state: looping() })], logs);
    expect(diagnoses.map(({ code }) => code)).toEqual(['service/selector', 'container/crashed']);
    expect(diagnoses[0].affected.map(({ name }) => name)).toEqual(['a-5d9c-x7k2p', 'b-5d9c-x7k2p']);
  });

  it('finds the one fault that differs among many alike', async () => {
    const many = Array.from({ length: 150 }, (_, index) =>
      unscheduled('batch', '3 Insufficient cpu', { suffix: `n${index}` }),
    );
    const odd = pod('zoo', { state: waiting('CreateContainerConfigError', 'secret "db" not found') });
    expect(await codesOf([...many, odd])).toEqual(['schedule/cpu', 'config/missing-secret']);
  });
});

describe('logs with no objects', () => {
  const kubelet = (seconds, text) => journal('worker', 'kubelet', seconds, klog('E', seconds, text));
  const backOff = (seconds) =>
    kubelet(
      seconds,
      '"Error syncing pod, skipping" err="back-off 40s restarting failed container=main pod=web" pod="shop/web-5d9c-x7k2p"',
    );
  const logsOf = (...entries) => ({
    ...nodeFile('kubelet.log', [...entries, kubelet(300, '"Tick"')].join('\n')),
    ...podLog(web, ['Error: unknown flag: --old']),
  });

  it('show a crash loop that lasts to their end', async () => {
    expect(await diagnose(logsOf(backOff(270), backOff(290)))).toMatchObject({
      cause: 'container/bad-argument',
      blamed: 'Pod/web-5d9c-x7k2p',
    });
  });

  it('show nothing of one that ended', async () => {
    expect((await explainFiles(logsOf(backOff(10), backOff(30)))).failures).toEqual([]);
  });
});
