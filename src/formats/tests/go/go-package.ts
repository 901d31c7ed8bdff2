import { readGinkgoConsole } from '../ginkgo/console.ts';
import { cite, type Line, messageOf, textOf } from '../lines.ts';
import { afterRetry, newTest, type TestReport } from '../test-report.ts';
import type { TestFailure, TestResult } from '../test-result.ts';
import { CRASH, crashOf, raceReport, readGoOutput } from './go-output.ts';

/** One run of one test. It has no status until Go prints one. */
export type Attempt = {
  name: string;
  status?: 'passed' | 'failed' | 'skipped';
  /** The line that names it. */
  heading?: Line;
  /** Unset where its lines' stamps cannot be trusted. */
  startedAt?: number;
  durationMs?: number;
  paused?: boolean;
  wrapsGinkgo?: boolean;
  output: Line[];
};

/** One run of one test binary, as `go test` and `go test -json` both describe it. */
export type PackageRun = {
  name?: string;
  passed?: boolean;
  attempts: Attempt[];
  latest: Map<string, Attempt>;
  /** What no test printed. */
  loose: Line[];
  /** A Ginkgo suite has begun and not printed its totals. */
  inGinkgo?: boolean;
  /** From a `panic:` on, if no test began or ended after it. */
  crash?: { lines: Line[]; owner?: Attempt };
};

export function newPackageRun(name?: string): PackageRun {
  return { name, attempts: [], latest: new Map(), loose: [] };
}

export function begin(run: PackageRun, name: string, heading?: Line): Attempt {
  const attempt = { name, heading, startedAt: heading?.at, output: [] };
  run.attempts.push(attempt);
  run.latest.set(name, attempt);
  return attempt;
}

/** Without `-v` a test's end is the first that is heard of it. */
export function finish(run: PackageRun, name: string, word: string, seconds?: number): Attempt {
  const running = run.latest.get(name);
  const attempt = running && !running.status ? running : begin(run, name);
  attempt.status = /^pass/i.test(word) ? 'passed' : /^skip/i.test(word) ? 'skipped' : 'failed';
  attempt.durationMs = seconds === undefined ? undefined : seconds * 1000;
  return attempt;
}

export function print(run: PackageRun, line: Line, owner: Attempt | undefined): void {
  if (!run.crash && CRASH.test(line.text)) run.crash = { lines: [], owner };
  run.crash?.lines.push(line);
  if (!run.crash) (owner?.output ?? run.loose).push(line);
}

/** The run went on, so that `panic:` was only something that a test printed. */
export function survive(run: PackageRun): void {
  const printed = run.crash?.owner?.output ?? run.loose;
  for (const line of run.crash?.lines ?? []) printed.push(line);
  run.crash = undefined;
}

export function reportOf(run: PackageRun): TestReport {
  const suite = run.name;
  const crashed = new Set(run.passed ? [] : crashedAttempts(run));
  const tests = new Map<string, TestResult>();
  const counted = run.attempts.filter(
    ({ name, status, wrapsGinkgo }) =>
      !wrapsGinkgo && (status === 'failed' || status === 'skipped' || !name.startsWith('Benchmark')),
  );
  for (const attempt of counted) {
    const test = testOf(attempt, run, crashed.has(attempt));
    const earlier = tests.get(attempt.name);
    const joined = earlier ? afterRetry(earlier, test) : test;
    // Repeats inside one run come from `-count`, where any failure fails the test.
    tests.set(attempt.name, joined.status === 'flaked' ? { ...joined, status: 'failed' } : joined);
  }
  const wrappers = run.attempts.filter(({ wrapsGinkgo }) => wrapsGinkgo);
  const failure = failureOutsideTests(run, [...crashed]);
  const cutShort = run.passed === undefined && !run.crash && counted.some(({ status }) => !status);
  return {
    tests: [...tests.values()],
    wrappers: wrappers.map(({ name }) => ({ name, suite })),
    suiteFailures: failure ? [{ suite, failure }] : [],
    verdicts: run.passed === undefined ? [] : [run.passed],
    problem: cutShort
      ? 'The output of go test ends while tests were still running; they count as interrupted.'
      : undefined,
  };
}

function failureOutsideTests(run: PackageRun, crashed: Attempt[]): TestFailure | undefined {
  const { crash, passed, attempts, loose, inGinkgo } = run;
  // A job's log may show anyone's panic. This one counts only if a test binary was under way.
  const wasRunning = passed === false || (passed === undefined && (inGinkgo || attempts.length > 0));
  if (crash && wasRunning && crashed.every(({ wrapsGinkgo }) => wrapsGinkgo)) return crashOf(crash.lines, 0);
  if (passed !== false || attempts.some(({ status, paused }) => status === 'failed' || (!status && !paused)))
    return undefined;
  const race = raceReport(loose);
  return { state: 'failed', ...messageOf(race.length > 0 ? race : loose.slice(-20)), stepsBefore: 0 };
}

/** The Ginkgo suites that ran inside these tests, which are marked as their wrappers. */
export function ginkgoInside(attempts: Attempt[]): TestReport[] {
  const wrappers = attempts.filter(({ output }) => output.some(({ text }) => text.startsWith('Running Suite: ')));
  for (const attempt of wrappers) attempt.wrapsGinkgo = true;
  return wrappers.flatMap(({ output }) => readGinkgoConsole(output));
}

/** Whom a panic belongs to. Go prints it under whichever test spoke last, often a parent or a neighbour. */
function crashedAttempts({ crash, attempts }: PackageRun): Attempt[] {
  if (!crash) return [];
  const running = attempts.filter(({ status, paused }) => !status && !paused);
  if (crash.lines[0]?.text.startsWith('panic: test timed out')) return running;
  const stack = textOf(crash.lines.slice(0, 100));
  const root = ({ name }: Attempt): string => name.split('/')[0] ?? name;
  const inStack = (attempt: Attempt): boolean =>
    stack.includes(`.${root(attempt)}(`) || stack.includes(`.${root(attempt)}.func`);
  const suspects = attempts.filter(({ status, paused }) => status === 'failed' || (!status && !paused));
  const { owner } = crash;
  const family =
    owner && (!owner.status || stack.includes('[recovered')) ? suspects.filter((one) => root(one) === root(owner)) : [];
  const blamed = suspects.findLast(inStack) ?? family.at(-1) ?? running.at(-1);
  return blamed ? [blamed] : [];
}

function testOf(attempt: Attempt, run: PackageRun, crashed: boolean): TestResult {
  const { name, startedAt, durationMs, heading } = attempt;
  const unended = run.passed ? 'passed' : attempt.paused ? 'skipped' : 'failed';
  const status = attempt.status ?? unended;
  const stamped = crashed ? attempt.output.concat(run.crash?.lines ?? []) : attempt.output;
  const output = startedAt === undefined ? stamped.map((line) => ({ ...line, at: undefined })) : stamped;
  const interrupted = status === 'failed' && !attempt.status && !crashed;
  const { steps, failures } = readGoOutput(output, status === 'failed' && !interrupted);
  const lines = heading ? [cite(heading)] : [];
  if (interrupted) {
    failures.push({
      state: 'interrupted',
      message: 'The test binary ended while this test was running',
      lines,
      stepsBefore: steps.length,
    });
  }
  for (const failure of failures) {
    if (failure.lines.length === 0) failure.lines = lines;
    if (startedAt !== undefined && durationMs !== undefined) failure.at ??= startedAt + durationMs;
  }
  const printed = status === 'failed' ? output.map(cite) : [];
  return newTest({ name, suite: run.name, status, startedAt, durationMs, steps, failures, output: printed });
}
