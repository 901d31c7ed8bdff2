import type { CauseKind } from '../rule.ts';

export const timeoutTooShort: CauseKind = {
  code: 'test/timeout-too-short',
  meaning: 'Nothing was broken: the work advanced at its normal pace, and the wait ended first.',
  evidence:
    'The awaited state arrives just after the deadline, or its Pods are still starting on schedule, and no step took abnormally long.',
  fix: 'Lengthen this wait to fit the work, or start it later.',
  avoid: ['A sleep, a rerun, or a change to a healthy controller.'],
};

export const wrongExpectation: CauseKind = {
  code: 'test/wrong-expectation',
  meaning: 'The cluster did what it was asked, and the test expected something else.',
  evidence:
    'A count that no spec asks for while all is healthy, a count in an old MachineSet, a Pod that was replaced or has already succeeded, or an update that assumes no other writer.',
  fix: 'Derive the expectation from the objects, and wait on the real precondition.',
  avoid: ['A sleep, a rerun, or a change to a healthy controller.'],
};

export const testCleanup: CauseKind = {
  code: 'test/cleanup',
  meaning: "The test's own teardown is broken, or an earlier test left something behind.",
  evidence:
    'The first failure is in a teardown that panics, collects diagnostics or misses an object; or a name is still taken by an earlier test.',
  fix: 'Make the teardown accept what is already gone, and make diagnostics unable to fail a test.',
  avoid: ['A change to the product: the test body had passed.'],
};

export const testCollision: CauseKind = {
  code: 'test/collision',
  meaning: 'Two tests that ran at the same time used one name or port.',
  evidence: '`already exists` or a port in use, and the same name or port in the steps of an overlapping test.',
  fix: 'Give each test names and folders of its own, and let the runtime choose ports.',
  avoid: ['Running everything serially, or retrying the whole test.'],
};
