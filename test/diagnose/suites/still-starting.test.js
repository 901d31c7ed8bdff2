import { describe, expect, it } from 'vitest';
import { condition, event, resources, time, timedOut } from '../../support/constructed-run.js';
import { deployment, pod, running, waitedFor } from '../../support/constructed-workloads.js';
import { diagnose } from '../../support/explain-files.js';

const TOO_SHORT = 'test/timeout-too-short';
const member = (created, readyAt, options) =>
  pod('web', {
    suffix: `at${created}`,
    created,
    state: running(created + 2, readyAt !== undefined),
    status: { conditions: [condition('Ready', readyAt !== undefined, readyAt ?? created)] },
    ...options,
  });

describe('a workload that is not ready yet', () => {
  const web = deployment('web', { replicas: 5, ready: 3 });
  const inTurn = [member(0, 90), member(90, 180), member(180, 270)];

  it('is on schedule while its Pods turn Ready in turn', async () => {
    expect(await waitedFor([web, ...inTurn, member(270)])).toMatchObject({ cause: TOO_SHORT, pace: 'slow' });
  });

  it.each([
    ['the next is overdue', [member(0, 20), member(20, 40), member(40)]],
    ['one began with the others', [...inTurn, member(1)]],
    ['the next has a warning', [...inTurn, member(270), event(member(270), 'FailedSync', 'no', 280)]],
  ])('is not when %s', async (_, objects) => {
    expect((await waitedFor([web, ...objects])).cause).not.toBe(TOO_SHORT);
  });

  it.each([
    [400, TOO_SHORT],
    [100, undefined],
  ])('with a first probe after %is', async (initialDelaySeconds, cause) => {
    const container = { readinessProbe: { exec: { command: ['true'] }, initialDelaySeconds } };
    expect((await waitedFor([deployment('web'), member(0, undefined, { container })])).cause).toBe(cause);
  });
});

it.each([
  [242, TOO_SHORT],
  [305, undefined],
])('a Pod made at 240s and Ready at 306s, whose container started at %is', async (started, cause) => {
  expect((await waitedFor([member(240, 306, { state: running(started) })])).cause).toBe(cause);
});

describe('a count that only the description gives', () => {
  const waitFor = (count, options) =>
    diagnose({
      ...timedOut(`Timed out waiting for Deployment shop/web to have ${count} available replicas`),
      ...resources('e2e', [deployment('web', { replicas: 2, ready: 2, ...options })]),
    });

  it('is wrong if the spec asks for fewer', async () => {
    expect((await waitFor(3)).cause).toBe('test/wrong-expectation');
  });

  it('may be right if it is met, or if the replicas were changed during the wait', async () => {
    const managedFields = [{ manager: 'scaler', time: time(20), subresource: 'scale' }];
    expect((await waitFor(1)).cause).toBeUndefined();
    expect((await waitFor(3, { metadata: { managedFields } })).cause).toBeUndefined();
  });
});
