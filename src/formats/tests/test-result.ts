import type { Citation } from '../citation.ts';

/** One test, whichever runner reported it. Times are epoch milliseconds. */
export type TestResult = {
  /** Without Ginkgo's node type and trailing labels. Null for a pasted failure that names no test. */
  name: string | null;
  /** The Ginkgo suite, JUnit class or Go package. */
  suite?: string;
  labels: string[];
  /** `flaked` passed on a retry; its `failures` are those of the attempts before. */
  status: 'passed' | 'failed' | 'skipped' | 'flaked';
  startedAt?: number;
  durationMs?: number;
  /** The runner printed no zone, so its times were read as UTC and may be off by the runner's offset. */
  zoneless: boolean;
  steps: Step[];
  /** In the order they happened. The first is the real one; the rest are usually from cleanup. */
  failures: TestFailure[];
  /** What the test printed, a line each, without colour or CI prefix. Kept for failed and flaked tests only. */
  output: Citation[];
  /** Where a source holds several jobs: the folder of the one in which this failure happened. */
  folder?: string;
  /** A Go parent that failed only because a subtest did. It counts, but is not explained. */
  failedThroughSubtest?: boolean;
  /** For a failed test: it failed by itself, only in its teardown, or because the run was stopped around it. */
  role?: 'real' | 'cleanup' | 'bystander';
};

export type Step = {
  /** `step` is Ginkgo's `STEP:` or a suite's own equivalent; `info` is an `INFO:` line, which has no time. */
  type: 'step' | 'info';
  text: string;
  at?: number;
  /** Time since the test began, where the suite prints that in place of a clock. */
  elapsedMs?: number;
  /** The Ginkgo node it ran in, where the report shows that. */
  phase?: string;
  citation: Citation;
};

export type TestFailure = {
  /** `interrupted` specs were stopped from outside, and are bystanders. */
  state: 'failed' | 'panicked' | 'timedout' | 'interrupted' | 'aborted';
  message: string;
  /** The message a line each, so that any part of it can be cited. */
  lines: Citation[];
  /** The Ginkgo node: `It`, `AfterEach`, `SynchronizedBeforeSuite`… */
  phase?: string;
  /** `file.go:line` */
  location?: string;
  stack?: string;
  at?: number;
  elapsedMs?: number;
  /** How many of the test's steps came before it: `steps[stepsBefore - 1]` was under way. */
  stepsBefore: number;
};
