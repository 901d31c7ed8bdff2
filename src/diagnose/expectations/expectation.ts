import type { Evidence } from '../../evidence/evidence.ts';
import type { GomegaFailure } from '../../formats/tests/gomega.ts';
import type { Step, TestFailure, TestResult } from '../../formats/tests/test-result.ts';
import type { Question, Span } from '../rule.ts';

export type FailedAttempt = {
  test: TestResult;
  failure: TestFailure;
  gomega: GomegaFailure;
  /** The steps before the failure, the latest first. */
  steps: Step[];
  window: Span;
};

/** What a failed test was waiting for. */
export type Intent = {
  /** What the wait really checks, as a sentence. It is worth saying even with no artifacts to ask. */
  meaning?: string;
  questions: Question[];
  missing?: string[];
  /** These may be the wrong questions, as when the failure's text is cut short. What they find is then only a lead. */
  isUnsure?: boolean;
};

/** Turns a failure into questions. The first expectation that recognises a failure decides. */
export type Expectation = {
  name: string;
  recognise(attempt: FailedAttempt, evidence: Evidence): Promise<Intent | undefined>;
};
