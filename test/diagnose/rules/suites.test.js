// Every run here is constructed.
import { describe, expect, test } from 'vitest';
import { condition, event, journal, klog, lines, object, resources, timedOut } from '../../support/constructed-run.js';
import { diagnose } from '../../support/explain-files.js';

const errorBody = (error) => `Unexpected error:\n    <*errors.StatusError | 0xc0001>: \n    ${error}\noccurred`;
const countBody = (actual, expected) => `Expected\n    <int>: ${actual}\nto equal\n    <int>: ${expected}`;

/** A plain `Expect` that failed `waited` seconds in. */
const failedOn = (error, options) => ({
  'build-log.txt': timedOut('', { body: errorBody(error), ...options })['build-log.txt'].replace(
    /Timed out after \S+/,
    'It failed',
  ),
});

describe('a wait that was too short', () => {
  const HELPER = '/go/pkg/mod/sigs.k8s.io/cluster-api/test@v1.11.0/framework/machines.go:50';
  test.each([
    ["one second in a helper of Cluster API's", { waited: 1, location: HELPER }, 'proven'],
    ['one second elsewhere', { waited: 1 }, 'possible'],
    ['ten seconds', { waited: 10, location: HELPER }, undefined],
    ['a Consistently', { waited: 1, location: HELPER, preamble: 'Failed' }, undefined],
  ])('%s', async (_, options, confidence) => {
    expect((await diagnose(timedOut('', options))).confidence).toBe(confidence);
  });

  const widget = (name, readyAt, rest) => ({
    ...object('Widget', `shop/${name}`, {
      created: 0,
      status: { conditions: [condition('Ready', true, readyAt)] },
      ...rest,
    }),
    apiVersion: 'example.com/v1',
  });
  const waitedFor = (objects, waited = 30) =>
    diagnose({ ...timedOut('Widget shop/w-1 never became ready', { waited }), ...resources('kind', objects) });

  test('any kind that turns ready just after the deadline', async () => {
    expect(await waitedFor([widget('w-1', 34)])).toMatchObject({
      cause: 'test/timeout-too-short',
      pace: 'slow',
      blamed: 'Widget/w-1',
    });
  });

  test('a long time with nothing to compare it with is a lead', async () => {
    expect(await waitedFor([widget('w-1', 604)], 600)).toMatchObject({
      code: 'test/timeout-too-short',
      cause: undefined,
    });
  });

  const owner = { ...object('WidgetSet', 'shop/set'), apiVersion: 'example.com/v1' };
  test('a sibling that took as long makes it firm', async () => {
    const objects = [owner, widget('w-1', 604, { owner }), widget('w-2', 520, { owner })];
    expect((await waitedFor(objects, 600)).cause).toBe('test/timeout-too-short');
  });

  test.each([
    ['it was much slower than its sibling', [owner, widget('w-1', 34, { owner }), widget('w-2', 2, { owner })]],
    ['it had a warning', [widget('w-1', 34), event(widget('w-1', 34), 'SyncFailed', 'backend said no', 20)]],
    ['it came long after', [widget('w-1', 400)]],
    ['it was ready in time', [widget('w-1', 5)]],
  ])('not when %s', async (_, objects) => {
    expect((await waitedFor(objects)).diagnoses.map(({ code }) => code)).not.toContain('test/timeout-too-short');
  });
});

describe('a wrong expectation', () => {
  const deployment = (replicas, available, rest) =>
    object('Deployment', 'shop/web', {
      spec: { replicas },
      status: { replicas, updatedReplicas: replicas, availableReplicas: available },
      ...rest,
    });
  const counted = (one, actual) =>
    diagnose({
      ...timedOut('Deployment shop/web has too few replicas', { body: countBody(actual, 3) }),
      ...resources('kind', [one]),
    });

  test('a count that the spec does not ask for', async () => {
    expect(await counted(deployment(2, 2), 2)).toMatchObject({
      cause: 'test/wrong-expectation',
      blamed: 'Deployment/web',
    });
  });

  test.each([
    ['replicas are missing', deployment(3, 2), 2],
    ['the test counted something else', deployment(2, 2), 1],
    ['an operator sets the count', deployment(2, 2, { owner: object('Widget', 'shop/w') }), 2],
  ])('not when %s', async (_, one, actual) => {
    expect((await counted(one, actual)).cause).not.toBe('test/wrong-expectation');
  });

  const CONFLICT =
    'Operation cannot be fulfilled on widgets.example.com "w": the object has been modified; please apply your changes';
  test('an update that is not retried, but not a wait that keeps meeting a writer', async () => {
    expect((await diagnose(failedOn(CONFLICT))).cause).toBe('test/wrong-expectation');
    expect((await diagnose(timedOut('', { body: errorBody(CONFLICT) }))).cause).toBeUndefined();
  });

  test.each([
    [true, 'test/wrong-expectation'],
    [false, undefined],
  ])('a Pod that is gone, whose successor has Ready=%s', async (isReady, lead) => {
    const pod = object('Pod', 'shop/web-5d8f7c9b4d-zzzzz', {
      status: { phase: 'Running', conditions: [condition('Ready', isReady, -9)] },
    });
    const { diagnoses } = await diagnose({
      ...failedOn('pods "web-7c6b5d4f8c-x2x2x" not found'),
      ...resources('kind', [pod]),
    });
    expect(diagnoses.find(({ code }) => code.startsWith('test/'))?.code).toBe(lead);
  });
});

describe('a run with only kind export logs', () => {
  const ERROR =
    'failed to "StartContainer" for "c" with ErrImagePull: "failed to pull image \\"x.example/op:v9\\": not found"';
  const run = (pod, times) => {
    const entry = (at) =>
      journal(
        'worker',
        'kubelet',
        at,
        klog('E', at, `"Error syncing pod, skipping" err=${JSON.stringify(ERROR)} pod="${pod}"`),
      );
    return diagnose({
      ...timedOut('', { steps: [['Waiting for the controller in op-system', 0]] }),
      'kind/worker/kubernetes-version.txt': 'v1.34.0',
      'kind/worker/kubelet.log': lines(times.map(entry)),
    });
  };

  test("a Pod in the test's namespace that the kubelet could not start", async () => {
    expect(await run('op-system/op-1', [10, 150, 290])).toMatchObject({ cause: 'image/not-found', blamed: 'Pod/op-1' });
  });

  test.each([
    ['in another namespace', 'other-system/op-1', [10, 150, 290]],
    ['that failed only long before', 'op-system/op-1', [-900, -800]],
    ['that failed only afterwards', 'op-system/op-1', [400, 450]],
  ])('not one %s', async (_, pod, times) => {
    expect((await run(pod, times)).diagnoses).toEqual([]);
  });
});

describe('a broken teardown', () => {
  const NOT_FOUND = 'namespaces "shop" not found';
  const phase = 'AfterEach';
  test.each([
    ['an object that is already gone', failedOn(NOT_FOUND, { phase })],
    [
      'a dump that fails',
      failedOn('dial tcp 10.0.0.1:443: i/o timeout', { phase, steps: [['Dumping logs of the cluster', 290]] }),
    ],
  ])('%s', async (_, files) => {
    expect(await diagnose(files)).toMatchObject({ cause: 'test/cleanup' });
  });

  test.each([
    ['the body failed', failedOn(NOT_FOUND)],
    [
      'a deletion did not finish',
      timedOut('waiting for cluster deletion timed out', { phase, steps: [['Dumping resources', -5]] }),
    ],
    ['a wait in the teardown ran out', timedOut('', { phase, body: errorBody(NOT_FOUND) })],
    [
      'the cluster refused the deletion',
      failedOn('failed calling webhook "v.example": service "hook" not found', { phase }),
    ],
  ])('not when %s', async (_, files) => {
    expect((await diagnose(files)).diagnoses.map(({ code }) => code)).not.toContain('test/cleanup');
  });
});

describe('a name that was taken', () => {
  const passed = (from, seconds, step) =>
    lines(
      `• [${seconds}.000 seconds]`,
      'A suite [It] is the other one',
      'test/e2e/other.go:10',
      '',
      '  Timeline >>',
      `  STEP: ${step} @ 03/10/26 ${from}`,
      '  << Timeline',
      '-'.repeat(30),
    );
  const beside = (error, other, steps = [['Creating namespace one', 0]]) =>
    diagnose({ 'build-log.txt': failedOn(error, { steps })['build-log.txt'] + other });
  const ROLE = 'clusterroles.rbac.authorization.k8s.io "metrics-reader" already exists';

  test('by a test that ran at the same time', async () => {
    const found = await beside(ROLE, passed('12:04:00', 200, 'Creating ClusterRole metrics-reader'));
    expect(found.cause).toBe('test/collision');
    expect(found.summary).toContain('is the other one');
  });

  test('a port', async () => {
    const found = await beside(
      'listen tcp 127.0.0.1:8443: bind: address already in use',
      passed('12:04:00', 200, 'Forwarding port 8443'),
    );
    expect(found.cause).toBe('test/collision');
  });

  test('by a test that ran before', async () => {
    expect((await beside(ROLE, passed('11:50:00', 20, 'Creating ClusterRole metrics-reader'))).cause).toBe(
      'test/cleanup',
    );
  });

  test.each([
    ['no other test names it', ROLE, passed('12:04:00', 200, 'Creating ClusterRole metrics-reader-2')],
    ['the other began later', ROLE, passed('12:30:00', 200, 'Creating ClusterRole metrics-reader')],
    [
      'the other used its own namespace',
      'jobs.batch "job-1" already exists',
      passed('12:04:00', 200, 'Creating job-1 in namespace two'),
    ],
  ])('only a lead when %s', async (_, error, other) => {
    expect(await beside(error, other)).toMatchObject({ code: 'test/collision', confidence: 'possible' });
  });
});
