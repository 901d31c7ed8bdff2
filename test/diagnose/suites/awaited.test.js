// Constructed runs: how suites word a wait that does not plainly name its object, or that expects the wrong thing.
import { describe, expect, test } from 'vitest';
import { condition, event, object, resources, time, timedOut } from '../../support/constructed-run.js';
import { dumpOf, looping, pod, workload } from '../../support/constructed-workloads.js';
import { diagnose, explainFiles } from '../../support/explain-files.js';

const killed = { state: looping(137, { reason: 'OOMKilled' }) };
const shop = [workload('Deployment', 'web'), pod('web', killed), pod('db')];
const neighbour = [pod('other/web', { state: looping(1) })];
const run = (files, objects = shop) => diagnose({ ...files, ...resources('e2e', [...objects, ...neighbour]) });
const printing = (line, steps = [['Waiting', 0]]) => {
  const { 'build-log.txt': log } = timedOut('', { steps });
  return { 'build-log.txt': log.replace(/^(?= {2}\[FAILED\] in )/m, `  ${line}\n`.repeat(2)) };
};

describe('the awaited object is found', () => {
  test.each([
    ['by a label selector', timedOut('pods with label app=web in namespace shop should be ready')],
    ["by kubectl's selector", printing('running: "kubectl wait pod -l app=web --for condition=Ready -n shop"')],
    ["in kubectl's quoted error", timedOut('in namespace shop: "timed out on pods/web-5d9c-x7k2p\\n": exit status 1')],
    [
      'in a rollout that speaks of termination',
      timedOut('deployment "web" rollout in namespace shop: 1 old replicas are pending termination'),
    ],
    ["in a poll's log line", printing('I0310 12:04:59.0 1 wait.go:74] Waiting for Deployment shop/web to complete')],
  ])('%s', async (_, output) => {
    expect(await run(output)).toMatchObject({ cause: 'container/oom-killed', culprit: { namespace: 'shop' } });
  });

  test.each([
    ['a selector that picks a healthy Pod', timedOut('pods with label app=db in namespace shop should be ready')],
    ['a line that is no poll', printing('Deployment shop/web was created earlier')],
    ['half a selector', timedOut('pods with labels app=web,track!=canary in namespace shop should be ready')],
    ['a wait for trouble', timedOut('waiting for pods with label app=web in namespace shop to be evicted')],
    ['a Helm install that went through', printing('helm install --namespace shop --wait web ./chart')],
    ['a Helm install that does not wait', printing('helm install --namespace shop web ./chart')],
  ])('but not through %s', async (_, output) => {
    expect((await run(output)).code).toBeUndefined();
  });

  test('only as a lead in a line that is printed once, which may be of an earlier wait', async () => {
    const log = printing('Waiting for Deployment shop/web')['build-log.txt'].replace(
      '  Waiting for Deployment shop/web\n',
      '',
    );
    expect(await run({ 'build-log.txt': log })).toMatchObject({ code: 'container/oom-killed', confidence: 'possible' });
  });

  test.each([
    ['web', 'likely'],
    ['older', 'possible'],
  ])('where Helm timed out on web, a workload of release %s is %s', async (release, confidence) => {
    const log = printing('helm install --namespace=shop --wait web ./chart')['build-log.txt'].replace(
      'to be true',
      'to be true: INSTALLATION FAILED',
    );
    const installed = workload('Deployment', 'web', { annotations: { 'meta.helm.sh/release-name': release } });
    expect(await run({ 'build-log.txt': log }, [installed, pod('web', killed)])).toMatchObject({
      code: 'container/oom-killed',
      confidence,
    });
  });

  test("by such a guess, which leaves the failure's own error proven", async () => {
    const error = 'admission webhook "v.example.com" denied the request: no';
    const body = `Expected success, but got an error:\n    <*errors.errorString | 0xc0>: \n    ${error}`;
    const log = timedOut('', { body })['build-log.txt'].replace(
      '  [FAILED] in',
      '  Waiting for Deployment shop/web\n$&',
    );
    expect((await run({ 'build-log.txt': log })).cause).toBe('webhook/denied');
  });

  test("only as a lead when all that is known is the test's namespace", async () => {
    const steps = [
      ['Creating namespace shop', -9],
      ['Waiting', 0],
    ];
    expect(await run(timedOut('', { steps }))).toMatchObject({ code: 'container/oom-killed', confidence: 'possible' });
  });
});

describe('an awaited object that the dump lacks', () => {
  const wait = timedOut('Deployment shop/manager never became available');

  test('may be a misnamed one', async () => {
    const found = await run(wait, [workload('Deployment', 'shop-manager', { ready: 1 })]);
    expect(found).toMatchObject({ code: 'test/wrong-expectation', confidence: 'possible' });
    expect(found.summary).toContain('It may mean Deployment shop-manager');
  });

  test('is not, if it had Events', async () => {
    const scaled = event(workload('Deployment', 'manager'), 'ScalingReplicaSet', 'Scaled up', 1, { type: 'Normal' });
    expect((await run(wait, [workload('Deployment', 'shop-manager', { ready: 1 }), scaled])).code).toBeUndefined();
  });
});

describe('a Pod that has succeeded', () => {
  const ended = (finished, container) =>
    pod('job', {
      container,
      state: { ready: false, state: { terminated: { exitCode: 0, finishedAt: time(finished) } } },
      spec: { restartPolicy: 'Never' },
      status: { phase: 'Succeeded' },
    });
  const waiting = (words) => timedOut(`Pod shop/job-5d9c-x7k2p should be ${words}`);

  test('will never be Running', async () => {
    expect((await run(waiting('Running'), [ended(3)])).cause).toBe('test/wrong-expectation');
  });

  test('is only a lead if it is a server', async () => {
    expect((await run(waiting('Running'), [ended(3, { ports: [{ containerPort: 80 }] })])).confidence).toBe('possible');
  });

  test.each([
    ['it was to complete', 'running and then complete', 3],
    ['it ended after the wait', 'Running', 320],
  ])('is no wrong expectation if %s', async (_, words, finished) => {
    expect((await run(waiting(words), [ended(finished)])).cause).not.toBe('test/wrong-expectation');
  });
});

describe('a Pod that is being deleted', () => {
  const wait = timedOut('Pod shop/web-5d9c-x7k2p was not deleted');
  const deleted = (grace, finalizers) =>
    pod('web', { deleted: grace, finalizers, metadata: { deletionGracePeriodSeconds: grace } });

  test('may only be within its grace period, which began with the deletion', async () => {
    const found = await run(wait, [deleted(600)]);
    expect(found).toMatchObject({ cause: 'test/timeout-too-short', pace: 'slow' });
    expect(found.claims[0]).toContain('deleting since 12:00:00');
  });

  test('is not yet held by a finalizer, nor a fault in a bare dump', async () => {
    const tracked = deleted(600, ['batch.kubernetes.io/job-tracking']);
    expect((await run(wait, [tracked])).cause).toBe('test/timeout-too-short');
    expect((await explainFiles(dumpOf([tracked]))).failures).toEqual([]);
  });

  test('is not excused once that is over', async () => {
    expect((await run(wait, [deleted(30)])).cause).toBeUndefined();
  });
});

test("a namespace's deletion is followed through an aggregated API that is down", async () => {
  const discovery = 'unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale discovery';
  const conditions = [
    condition('NamespaceDeletionDiscoveryFailure', true, 5, 'DiscoveryFailed', discovery),
    condition('NamespaceContentRemaining', false, 5, 'ContentRemoved', 'All content successfully removed'),
  ];
  const namespace = object('Namespace', 'doomed', { deleted: 0, status: { phase: 'Terminating', conditions } });
  const api = object('APIService', 'v1beta1.metrics.k8s.io', { spec: { service: { namespace: 'shop', name: 'web' } } });
  const service = object('Service', 'shop/web', { spec: { selector: { app: 'web' }, ports: [{ port: 443 }] } });
  const wait = timedOut('Namespace doomed was not deleted');
  expect((await run(wait, [namespace, api, service, ...shop])).cause).toBe('container/oom-killed');
  const undumped = await run(wait, [namespace, ...shop]);
  expect([undumped.cause, undumped.claims.at(-1)]).toEqual([undefined, expect.stringContaining('DiscoveryFailed')]);
});
