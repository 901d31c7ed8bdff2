// Seeded simulations: each statistic must be wrong no more often than it claims, and must still find what is there.
import { expect, test } from 'vitest';
import { compareBranches } from '../../../src/history/answers/branches.ts';
import { answerFixed } from '../../../src/history/answers/fixed.ts';
import { standingOf } from '../../../src/history/groups/standing.ts';
import { chanceOfExcess, rateOf, tallyOf } from '../../../src/history/statistics/counts.ts';
import { findOnset } from '../../../src/history/statistics/onset.ts';
import { findRise } from '../../../src/history/statistics/trend.ts';
import { seeded, times } from '../support/prow-runs.js';

const random = seeded(20);
const trialsAt = (runs, rateAt, jobAt = () => 'e2e') =>
  times(runs, (at) => ({ run: String(at), startedAt: at, job: jobAt(at), failed: random() < rateAt(at) }));

function shareOf(rounds, happens) {
  const share = times(rounds, happens).filter(Boolean).length / rounds;
  if (process.env.PRINT_SHARES) console.log(`${expect.getState().currentTestName}: ${(100 * share).toFixed(1)}%`);
  return share;
}

const STEADY = [
  [0.02, 300],
  [0.1, 40],
  [0.1, 300],
  [0.3, 100],
  [0.7, 60],
];

test('the interval and the exact test give their textbook values', () => {
  expect(rateOf({ failed: 2, runs: 10 })).toMatchObject({
    low: expect.closeTo(0.02521, 4),
    high: expect.closeTo(0.5561, 4),
  });
  expect(rateOf({ failed: 0, runs: 100 })).toMatchObject({ low: 0, high: expect.closeTo(0.03622, 4) });
  expect(rateOf({ failed: 50_000, runs: 100_000 }).low).toBeCloseTo(0.4969, 4);
  expect(chanceOfExcess({ failed: 3, runs: 4 }, { failed: 1, runs: 4 })).toBeCloseTo(17 / 70, 10);
});

test.each(STEADY)('the interval covers a rate of %s in %s runs', (rate, runs) => {
  const covers = () => {
    const { low, high } = rateOf(tallyOf(trialsAt(runs, () => rate)));
    return low <= rate && rate <= high;
  };
  expect(shareOf(4000, covers)).toBeGreaterThanOrEqual(0.95);
});

test.each(STEADY)('a steady rate of %s in %s runs rarely gets an onset', (rate, runs) => {
  expect(shareOf(1000, () => findOnset(trialsAt(runs, () => rate)))).toBeLessThanOrEqual(0.05);
});

test('adding a job that fails more often is no onset', () => {
  const jobAt = (at) => (at >= 100 && at % 2 ? 'new' : 'old');
  expect(
    shareOf(500, () => findOnset(trialsAt(200, (at) => (jobAt(at) === 'new' ? 0.4 : 0.03), jobAt))),
  ).toBeLessThanOrEqual(0.05);
});

test.each([
  [0, 0.1, 150, 0.9],
  [0.05, 0.3, 100, 0.9],
  [0, 0.5, 30, 0.95],
  [0, 1, 6, 1],
])('a step from %s to %s with %s runs on each side is found, and lies in its window', (before, after, side, power) => {
  const onsets = times(500, () => findOnset(trialsAt(2 * side, (at) => (at < side ? before : after))));
  expect(shareOf(500, (round) => onsets[round])).toBeGreaterThanOrEqual(power);
  const found = onsets.filter(Boolean);
  expect(shareOf(found.length, (round) => found[round].after < side && side <= found[round].by)).toBeGreaterThanOrEqual(
    0.95,
  );
});

test('the start of a flake that has since been fixed is found', () => {
  expect(
    shareOf(300, () => findOnset(trialsAt(500, (at) => (at >= 100 && at < 200 ? 0.2 : 0)))),
  ).toBeGreaterThanOrEqual(0.9);
});

const isCalledFixed = (trials, fixAt) =>
  answerFixed(trials, ({ startedAt }) => (startedAt >= fixAt ? 'present' : 'absent')).verdict === 'fixed';

test.each(STEADY)(
  'a steady rate of %s in %s runs is rarely called fixed, though one asks after every run',
  (rate, runs) => {
    const isFooled = (fixAtOf) => () => {
      const trials = trialsAt(
        runs + 600,
        () => rate,
        (at) => `job-${at % 3}`,
      );
      const fixAt = fixAtOf(trials);
      const recurrence = trials.findIndex((trial, at) => at >= fixAt && trial.failed);
      return isCalledFixed(trials.slice(0, recurrence), fixAt);
    };
    expect(
      shareOf(
        600,
        isFooled(() => runs),
      ),
    ).toBeLessThanOrEqual(0.05);
    // People fix what has just failed.
    expect(
      shareOf(
        600,
        isFooled((trials) => trials.findIndex((trial, at) => at >= runs && trial.failed) + 1),
      ),
    ).toBeLessThanOrEqual(0.05);
  },
);

test('a real fix is called fixed after just the clean runs that were asked for', () => {
  for (const rate of [0.1, 0.3, 0.9]) {
    const trials = trialsAt(400, (at) => (at < 100 ? rate : 0));
    const { cleanRunsNeeded } = answerFixed(trials.slice(0, 100), () => 'absent');
    expect(isCalledFixed(trials.slice(0, 99 + cleanRunsNeeded), 100)).toBe(false);
    expect(isCalledFixed(trials.slice(0, 100 + cleanRunsNeeded), 100)).toBe(true);
  }
});

test('branches with one rate are rarely told apart', () => {
  const verdict = () =>
    compareBranches(trialsAt(240, () => 0.15).map((trial, at) => ({ ...trial, branch: at % 3 ? 'release' : 'main' })))
      .main.verdict;
  expect(shareOf(2000, () => verdict() !== 'no-clear-difference')).toBeLessThanOrEqual(0.05);
});

test.each([
  [0.1, 0],
  [0.4, 0],
  [0.6, 150],
])('a rate of %s in six jobs from run %s on is rarely called failing or quiet', (rate, start) => {
  const state = () => {
    const trials = trialsAt(
      240,
      (at) => (at < start ? 0 : rate),
      (at) => at % 6,
    );
    const lastSeen = trials.findLastIndex(({ failed }) => failed);
    const jobs = times(6, (job) => trials.filter((trial) => trial.job === job)).map((runs) => ({
      ...tallyOf(runs),
      job: 'e2e',
      lastRun: 0,
      runsSince: runs.filter(({ startedAt }) => startedAt > lastSeen).length,
      latest: runs.map(({ failed }) => failed).reverse(),
    }));
    return standingOf(jobs, tallyOf(trials)).state;
  };
  expect(shareOf(1000, () => state() !== 'flaky')).toBeLessThanOrEqual(0.05);
});

test('noisy durations are rarely a rise, and a doubling is one', () => {
  const noise = () => 30 * random() + (random() < 0.1 ? 200 : 0);
  expect(shareOf(1000, () => findRise(times(40, () => 100 + noise())))).toBeLessThanOrEqual(0.005);
  expect(shareOf(200, () => findRise(times(40, (at) => 100 + 2.5 * at + noise())))).toBeGreaterThanOrEqual(0.95);
});
