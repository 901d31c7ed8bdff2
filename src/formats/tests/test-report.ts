import type { TestFailure, TestResult } from './test-result.ts';

export type Counts = Record<TestResult['status'], number>;

/** What one reader found in one file. */
export type TestReport = {
  tests: TestResult[];
  summaries?: Summary[];
  suiteFailures?: SuiteFailure[];
  /** Go tests that only run a Ginkgo suite. Other files may list them with nothing that gives them away. */
  wrappers?: { name: string; suite?: string }[];
  /** The runner's own last words: true for each suite or package that passed. */
  verdicts?: boolean[];
  /** How far the runner's clock was ahead of UTC, where this file shows it. */
  utcOffsetMs?: number;
  /** What is wrong with the file, worded for the user. */
  problem?: string;
};

/** Totals that a runner printed. They stand for the tests that it did not name. */
export type Summary = {
  runner: 'ginkgo' | 'go';
  suite?: string;
  counts: Counts;
  /** The runner's words, by which the same run is recognised in another file. */
  text: string;
};

/** A failure outside every test: a package that did not build, a panic in `init`, a failed cluster bring-up. */
export type SuiteFailure = { suite?: string; failure: TestFailure };

export function newTest(fields: Partial<TestResult> & Pick<TestResult, 'name' | 'status'>): TestResult {
  const { name, suite, labels = [], status, startedAt, durationMs, zoneless = false, steps = [] } = fields;
  const { failures = [], output = [] } = hasFailed(fields) ? fields : {};
  return { name, suite, labels, status, startedAt, durationMs, zoneless, steps, failures, output };
}

export function hasFailed({ status }: Pick<TestResult, 'status'>): boolean {
  return status === 'failed' || status === 'flaked';
}

/** One test from two runs of it, in the order they ran. */
export function afterRetry(earlier: TestResult, later: TestResult): TestResult {
  if (later.status === 'skipped') return earlier;
  if (!hasFailed(earlier)) return later;
  const shifted = later.failures.map((one) => ({ ...one, stepsBefore: one.stepsBefore + earlier.steps.length }));
  return {
    ...earlier,
    status: later.status === 'failed' ? 'failed' : 'flaked',
    steps: earlier.steps.concat(later.steps),
    failures: earlier.failures.concat(shifted),
    output: earlier.output.concat(later.output),
  };
}
