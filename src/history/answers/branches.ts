import { groupBy } from '../../formats/group-by.ts';
import type { Rate } from '../statistics/counts.ts';
import { chanceOfExcess, rateOf, tallyOf } from '../statistics/counts.ts';
import { ofRuns, pValue } from '../wording.ts';
import type { Trial } from './trials.ts';

export type BranchAnswer = {
  rates: (Rate & { branch: string })[];
  /** Absent unless its tests ran on main and on another branch. */
  main?: { verdict: 'worse' | 'better' | 'no-clear-difference'; chance: number; text: string };
};

const isMain = (trial: Trial): boolean => trial.branch === 'main' || trial.branch === 'master';

export function compareBranches(trials: readonly Trial[]): BranchAnswer {
  const merged = trials.filter((trial) => trial.branch && !trial.pullRequest);
  const rates = [...groupBy(merged, (trial) => trial.branch ?? '')]
    .map(([branch, runs]) => ({ branch, ...rateOf(tallyOf(runs)) }))
    .sort((a, b) => b.rate - a.rate || (a.branch < b.branch ? -1 : 1));
  const main = rateOf(tallyOf(merged.filter(isMain)));
  const others = rateOf(tallyOf(merged.filter((trial) => !isMain(trial))));
  if (main.runs === 0 || others.runs === 0) return { rates };

  const chance = Math.min(1, 2 * chanceOfExcess(main, others), 2 * chanceOfExcess(others, main));
  const direction = main.rate > others.rate ? 'worse' : 'better';
  const verdict = chance <= 0.05 ? direction : 'no-clear-difference';
  const name = merged.find(isMain)?.branch;
  const lead = {
    worse: `Worse on ${name}`,
    better: `Rarer on ${name}`,
    'no-clear-difference': `No clear difference on ${name}`,
  }[verdict];
  return {
    rates,
    main: {
      verdict,
      chance,
      text: `${lead}: ${ofRuns(main)} against ${ofRuns(others)} on other branches, ${pValue(chance)}.`,
    },
  };
}
