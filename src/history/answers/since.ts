import { groupBy } from '../../formats/group-by.ts';
import type { Rate } from '../statistics/counts.ts';
import { chanceOfExcess, rateOf, tallyOf } from '../statistics/counts.ts';
import { findOnset, likeliestStep } from '../statistics/onset.ts';
import { count, day, minute, ofRuns, pValue } from '../wording.ts';
import type { Trial } from './trials.ts';
import { mainline } from './trials.ts';

/** The step came after the run `from` and no later than the run `to`. */
export type StepWindow = { branch?: string; from: Trial; to: Trial };

export type SinceAnswer =
  | { type: 'before-data' | 'too-few'; text: string }
  | {
      type: 'step';
      text: string;
      at: number;
      from: number;
      to: number;
      before: Rate;
      after: Rate;
      chance: number;
      windows: StepWindow[];
    };

const FEWEST_FAILURES = 3;

function windowOf(trials: readonly Trial[], { after, by }: { after: number; by: number }): StepWindow[] {
  const [from, to] = [trials[Math.max(0, after)], trials[by]];
  return from && to ? [{ branch: to.branch, from, to }] : [];
}

/** Each branch has its own commits, and may have been hit at its own time. */
function windowsByBranch(trials: readonly Trial[]): StepWindow[] {
  const branches = [...groupBy(trials, (trial) => trial.branch).values()];
  return branches.flatMap((runs) => {
    const step = likeliestStep(runs);
    if (!step) return [];
    const [before, after] = [tallyOf(runs.slice(0, step.first)), tallyOf(runs.slice(step.first))];
    return branches.length === 1 || (after.failed > 1 && chanceOfExcess(after, before) < 0.05)
      ? windowOf(runs, step)
      : [];
  });
}

export function answerSince(allTrials: readonly Trial[]): SinceAnswer {
  const trials = mainline(allTrials);
  const onset = findOnset(trials);
  const [window] = onset ? windowOf(trials, onset) : [];
  if (onset && window) {
    const [before, after] = [rateOf(tallyOf(trials.slice(0, onset.first))), rateOf(tallyOf(trials.slice(onset.first)))];
    const [at, from, to] = [trials[onset.first]?.startedAt ?? 0, window.from.startedAt, window.to.startedAt];
    const change = before.failed === 0 ? 'Began' : 'Got worse';
    const text = `${change} between ${minute(from)} and ${minute(to)}: ${ofRuns(before)} before, ${ofRuns(after)} since, ${pValue(onset.chance)}.`;
    return { type: 'step', text, at, from, to, before, after, chance: onset.chance, windows: windowsByBranch(trials) };
  }

  const { failed, runs } = tallyOf(trials);
  const clean = trials.findIndex((trial) => trial.failed);
  const [start, firstSeen] = [day(trials[0]?.startedAt ?? 0), day(trials[clean]?.startedAt ?? 0)];
  // With no step found, it may still be new: only an early first failure shows that it is not.
  if (failed >= FEWEST_FAILURES && clean <= runs / 3) {
    return {
      type: 'before-data',
      text: `Before our data begins on ${start}. It was first seen on ${firstSeen}, and its rate shows no step up.`,
    };
  }
  const lead = clean > 0 ? `, after ${count(clean, 'run')} without it` : ', in the oldest stored run';
  return {
    type: 'too-few',
    text: `First seen on ${firstSeen}${lead}. With ${count(failed, 'failure')}, it is too early to say when it began.`,
  };
}
