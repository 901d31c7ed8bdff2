// Finds where a failure rate stepped up. A streak cannot find that for a flake, so this compares likelihoods.
import { groupBy } from '../../formats/group-by.ts';

export type Onset = {
  /** The index of the first failure after the likeliest step. */
  first: number;
  /** The step lies after run `after` and no later than run `by`. `after` is -1 if the data does not bound it. */
  after: number;
  by: number;
  /** The chance of so clear a step in a steady flake. */
  chance: number;
};

const SHUFFLES = 499;
/** Below 5%, so that the promise of at most 5% false onsets holds with room to spare. */
const SIGNIFICANCE = 0.03;
/** Steps whose log-likelihood is this close to the best one's are in the window. */
const WINDOW_DROP = 3.5;
const FAILURES_FOR_A_CLEAN_BREAK = 4;

const xLogX = (x: number): number => (x > 0 ? x * Math.log(x) : 0);
const logLikelihood = (failed: number, runs: number): number => xLogX(failed) + xLogX(runs - failed) - xLogX(runs);

/** How much better a step up before run `at` fits than one rate does. */
function gainOfStep(at: number, failedBefore: number, failed: number, runs: number): number {
  if (at === 0 || (failed - failedBefore) * at <= failedBefore * (runs - at)) return 0;
  return (
    logLikelihood(failedBefore, at) + logLikelihood(failed - failedBefore, runs - at) - logLikelihood(failed, runs)
  );
}

/** Runs after the last failure are left out, so that a flake which has since been fixed still shows its start. */
const runsThatCount = (failures: Int32Array, runs: number): number => {
  const [first = 0, last = 0] = [failures[0], failures.at(-1)];
  return Math.min(runs, last + 1 + Math.ceil((2 * (last - first + 1)) / failures.length));
};

function bestStep(failures: Int32Array, allRuns: number): { gain: number; first: number } {
  const runs = runsThatCount(failures, allRuns);
  const best = { gain: 0, first: 0 };
  failures.forEach((at, failedBefore) => {
    const gain = gainOfStep(at, failedBefore, failures.length, runs);
    if (gain > best.gain) Object.assign(best, { gain, first: at });
  });
  return best;
}

type Trial = { failed: boolean; job: string };

/** Failures move only within their job, so that adding a job that fails more often is not taken for an onset. */
function chanceOfStep(trials: readonly Trial[], gain: number, failed: number): number {
  const jobs = [...groupBy(trials.keys(), (at) => trials[at]?.job).values()].map((places) => ({
    places,
    failed: places.filter((at) => trials[at]?.failed).length,
  }));
  // A fixed seed, so that the same data always gives the same answer.
  let state = 1;
  const shuffled = new Int32Array(failed);
  let asClear = 1;
  for (let round = 1; round <= SHUFFLES; round++) {
    let filled = 0;
    for (const job of jobs) {
      for (let drawn = 0; drawn < job.failed; drawn++) {
        state = (state * 48_271) % 2_147_483_647;
        const pick = drawn + (state % (job.places.length - drawn));
        const place = job.places[pick] ?? 0;
        job.places[pick] = job.places[drawn] ?? 0;
        job.places[drawn] = shuffled[filled++] = place;
      }
    }
    if (bestStep(shuffled.sort(), trials.length).gain >= gain - 1e-9) asClear++;
    if (asClear > SIGNIFICANCE * (SHUFFLES + 1)) return 1;
  }
  return asClear / (SHUFFLES + 1);
}

/** The likeliest step up in trials that are in time order, whether or not chance could explain it. */
export function likeliestStep(trials: readonly Trial[]): (Omit<Onset, 'chance'> & { gain: number }) | undefined {
  const failures = Int32Array.from([...trials.keys()].filter((at) => trials[at]?.failed));
  if (failures.length === 0) return undefined;
  const { gain, first } = bestStep(failures, trials.length);
  if (gain === 0) return undefined;
  const isCleanBreak =
    first === failures[0] &&
    failures.length >= FAILURES_FOR_A_CLEAN_BREAK &&
    failures.at(-1) === first + failures.length - 1;
  if (isCleanBreak) return { gain, first, after: first - 1, by: first };
  const runs = runsThatCount(failures, trials.length);
  let [earliest, by, failedBefore] = [first, first, 0];
  for (let at = 0; at < runs; at++) {
    if (gainOfStep(at, failedBefore, failures.length, runs) >= gain - WINDOW_DROP)
      [earliest, by] = [Math.min(earliest, at), Math.max(by, at)];
    if (trials[at]?.failed) failedBefore++;
  }
  // A failure that was never seen before cannot have begun after it was first seen.
  return { gain, first, after: earliest - 1, by: first === failures[0] ? first : by };
}

/** The step up, if there is one that chance does not explain. */
export function findOnset(trials: readonly Trial[]): Onset | undefined {
  const step = likeliestStep(trials);
  if (!step) return undefined;
  const { gain, ...window } = step;
  const chance = chanceOfStep(trials, gain, trials.filter((trial) => trial.failed).length);
  return chance <= SIGNIFICANCE ? { ...window, chance } : undefined;
}
