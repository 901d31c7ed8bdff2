import { parseGoDuration } from '../../formats/go-duration.ts';
import type { TestResult } from '../../formats/tests/test-result.ts';
import { maskLine } from '../../formats/volatile/mask.ts';
import { redactText } from '../../redact/text.ts';
import type { Failure, Report } from '../../report/schema.ts';
import { keysOf } from '../groups/keys.ts';
import type { FailureRow, ResultRow, RunRecord, StepRow } from '../store/rows.ts';

/** Shorter steps are not waits, and there are many of them. */
const SHORTEST_STEP_MS = 1000;
const STATED_TIMEOUT = /\b(?:up to|within|timeout(?: of|[:=])?|at most) ?((?:[\d.]+[hms])+)\b/i;

const whole = (milliseconds: number | undefined): number | undefined =>
  Number.isFinite(milliseconds) ? Math.round(milliseconds ?? 0) : undefined;
const nameOfStep = (text: string): string => maskLine(redactText(text).slice(0, 500).replaceAll('\n', ' '));

/** A step lasts until the next one begins. */
function stepsOf({ steps, startedAt, durationMs }: TestResult, test: string): StepRow[] {
  const timed = steps.filter((step) => step.type === 'step' && step.at !== undefined);
  const end = startedAt !== undefined && durationMs !== undefined ? startedAt + durationMs : undefined;
  const longest = new Map<string, StepRow>();
  timed.forEach(({ text, at = 0 }, index) => {
    const duration = Math.round((timed[index + 1]?.at ?? end ?? at) - at);
    if (duration < SHORTEST_STEP_MS) return;
    const step = nameOfStep(text);
    const timeout = whole(parseGoDuration(STATED_TIMEOUT.exec(text)?.[1] ?? ''));
    if (duration > (longest.get(step)?.duration_ms ?? 0))
      longest.set(step, { kind: 'step', test, step, duration_ms: duration, timeout_ms: timeout });
  });
  return [...longest.values()];
}

/** `failure` is from a report, and so is redacted. */
export function rowOfFailure(
  { test, status, message, phase, location, wait, diagnoses: [best] }: Failure,
  durationMs?: number,
): FailureRow {
  const timedOut = wait?.step !== undefined && message.includes('Timed out');
  const row = {
    kind: 'failure',
    test: test ?? undefined,
    status: status === 'flaked' ? 'flaked' : 'failed',
    duration_ms: durationMs,
    message,
    phase,
    location,
    cause: best?.code,
    topic: best?.topic,
    confidence: best?.confidence,
    summary: best?.summary,
    step: timedOut ? nameOfStep(wait.step ?? '') : undefined,
    timeout_ms: timedOut ? Math.round(wait.seconds) * 1000 : undefined,
  } as const;
  return { ...row, ...keysOf(row) };
}

/** A job's runs share their thousands of test names, so those that held no secret in the last run are not searched again. */
let cleanNames = new Set<string>();

export function rowsOfRun(report: Report, tests: readonly TestResult[]): RunRecord['rows'] {
  const results: ResultRow[] = [];
  const steps: StepRow[] = [];
  const known = cleanNames;
  cleanNames = new Set();
  for (const result of tests) {
    if (result.name === null) continue;
    const test = known.has(result.name) ? result.name : redactText(result.name);
    if (test === result.name) cleanNames.add(test);
    // A spec that was stopped from outside neither passed nor failed.
    const isBystander = result.status === 'failed' && result.failures[0]?.state === 'interrupted';
    results.push({
      kind: 'result',
      test,
      status: isBystander ? 'interrupted' : result.status,
      duration_ms: whole(result.durationMs),
    });
    if (result.status === 'passed') steps.push(...stepsOf(result, test));
  }
  const durations = new Map(results.map(({ test, duration_ms }) => [test, duration_ms]));
  const failures = [...report.failures, ...report.flakes]
    .filter(({ status }) => status !== 'interrupted')
    .map((failure) => rowOfFailure(failure, durations.get(failure.test ?? '')));
  return [...results, ...failures, ...steps];
}
