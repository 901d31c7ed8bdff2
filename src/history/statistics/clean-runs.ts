// How many clean runs show that a flake is gone, given that its rate before the fix is itself only an estimate.

import type { Tally } from './counts.ts';
import { logChoose } from './counts.ts';

/** One job's runs without the fix, and its clean runs with it. */
export type JobRecord = { before: Tally; clean: number };

const SIGNIFICANCE = 0.04;
const MOST_RUNS = 100_000;

/** The chance that, had nothing changed, every failure would have fallen among the runs without the fix. */
function chanceOfLuck(jobs: readonly JobRecord[]): number {
  const logs = jobs.map(
    ({ before, clean }) => logChoose(before.runs, before.failed) - logChoose(before.runs + clean, before.failed),
  );
  return Math.exp(logs.reduce((sum, log) => sum + log, 0));
}

/** Fixes tend to land just after a failure, which flatters the rate before them. So one failure is not counted. */
function withoutOneFailure(jobs: readonly JobRecord[]): JobRecord[] {
  const [worst, ...others] = jobs.toSorted((a, b) => b.before.failed - a.before.failed);
  const failed = jobs.reduce((sum, job) => sum + job.before.failed, 0);
  if (!worst || failed < 2) return [...jobs];
  return [{ ...worst, before: { failed: worst.before.failed - 1, runs: worst.before.runs - 1 } }, ...others];
}

/**
 * `needed` is 0 once the clean runs are enough, and undefined if no sensible number would be.
 * Each job is compared with its own past, so clean runs of a job that never failed prove nothing.
 */
export function judgeCleanRuns(records: readonly JobRecord[]): { chance: number; needed: number | undefined } {
  const jobs = withoutOneFailure(records.filter((job) => job.before.failed > 0));
  const chance = chanceOfLuck(jobs);
  // Further runs are expected from the jobs that have the fix, as often as each has run so far.
  const running = jobs.some((job) => job.clean > 0) ? jobs.filter((job) => job.clean > 0) : jobs;
  const future = running.map((job) => ({ ...job }));
  for (let needed = 0; needed <= MOST_RUNS && future.length > 0; needed++) {
    if (chanceOfLuck(future) <= SIGNIFICANCE) return { chance, needed };
    const share = (job: JobRecord): number => (job.clean + 1) / (job.before.runs + 1);
    future.reduce((next, job) => (share(job) < share(next) ? job : next)).clean++;
  }
  return { chance, needed: undefined };
}
