import type { CauseKind } from '../rule.ts';

export const timeoutTooShort: CauseKind = {
  code: 'test/timeout-too-short',
  meaning: 'Nothing was broken: the work advanced at its normal pace, and the wait ended first.',
  evidence: 'The awaited state arrives just after the deadline, and no step took abnormally long.',
  fix: 'Lengthen this wait to fit the work, or start it later.',
  avoid: ['A sleep, a rerun, or a change to a healthy controller.'],
};
