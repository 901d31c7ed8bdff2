import type { Tally } from '../statistics/counts.ts';
import { chanceOfExcess } from '../statistics/counts.ts';
import { count, listed } from '../wording.ts';

export type JobRecord = Tally & {
  job: string;
  branch?: string;
  lastRun: number;
  /** Since the group last failed anywhere. */
  runsSince: number;
  /** Whether each of the latest runs failed, the newest first. Pull requests are left out, as they can be at fault. */
  latest?: boolean[];
};

export type Standing = {
  /** failing: every recent run of some job. quiet: absent for longer than its rate explains. */
  state: 'failing' | 'flaky' | 'once' | 'quiet';
  stateReason: string;
};

const SHORTEST_STREAK = 3;
const UNLIKELY = 0.01;
const RETIRED_AFTER_MS = 7 * 86_400_000;

const LABELS = { failing: 'Failing', flaky: 'Flaky', once: 'Seen once', quiet: 'Quiet' };

export const stateLine = ({ state, stateReason }: Standing): string => `${LABELS[state]}: ${stateReason}.`;

const streakOf = ({ latest = [] }: JobRecord): number =>
  latest.includes(false) ? latest.indexOf(false) : latest.length;

export function standingOf(jobs: readonly JobRecord[], overall: Tally): Standing {
  const affected = jobs.filter((job) => job.failed > 0);
  const sum = (pick: (job: JobRecord) => number): number => affected.reduce((total, job) => total + pick(job), 0);
  const earlierRate = (failed: number, runs: number, streak: number): number =>
    runs > streak ? (failed - streak) / (runs - streak) : 0;
  const pooled = earlierRate(
    overall.failed,
    sum((job) => job.runs),
    sum(streakOf),
  );
  // A flake that began lately fails more often now than its whole record says.
  const lately = affected.flatMap(
    (job) => job.latest?.slice(streakOf(job), Math.max(0, job.latest.lastIndexOf(true))) ?? [],
  );
  const recent = lately.filter(Boolean).length / Math.max(1, lately.length);
  const lastRun = Math.max(...jobs.map((job) => job.lastRun));

  // A flake that fails often has streaks too, so a streak counts only if the earlier rate does not explain it.
  const failing = affected.filter((job) => {
    const streak = streakOf(job);
    if (streak < SHORTEST_STREAK || job.lastRun < lastRun - RETIRED_AFTER_MS) return false;
    const rate = Math.max(pooled, recent, earlierRate(job.failed, job.runs, streak));
    return rate ** streak < UNLIKELY / affected.length || (streak === job.latest?.length && streak >= 10);
  });
  if (failing.length > 0) {
    const streak = Math.min(...failing.map(streakOf));
    const names = [...new Set(failing.map(({ job }) => job))];
    return {
      state: 'failing',
      stateReason: `the last ${count(streak, 'run')} of ${names.length > 2 ? count(names.length, 'job') : listed(names)} all failed this way`,
    };
  }
  if (overall.failed === 1) return { state: 'once', stateReason: 'one failure cannot tell a flake from an accident' };
  const since = sum((job) => job.runsSince);
  // The last failure marks the split, so it is left out of the comparison.
  const before = { failed: overall.failed - 1, runs: sum((job) => job.runs) - since - 1 };
  if (chanceOfExcess(before, { failed: 0, runs: since }) < UNLIKELY) {
    return {
      state: 'quiet',
      stateReason: `not seen in the last ${count(since, 'run')}, which is longer than its rate explains`,
    };
  }
  if (overall.failed < overall.runs) return { state: 'flaky', stateReason: 'it comes and goes' };
  return {
    state: 'failing',
    stateReason: `all ${count(overall.runs, 'stored run')} failed this way; ingest passing runs too, if there are any`,
  };
}
