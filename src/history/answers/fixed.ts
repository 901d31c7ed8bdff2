import { groupBy } from '../../formats/group-by.ts';
import { judgeCleanRuns } from '../statistics/clean-runs.ts';
import type { Rate } from '../statistics/counts.ts';
import { chanceOfExcess, rateOf, tallyOf } from '../statistics/counts.ts';
import { findOnset } from '../statistics/onset.ts';
import { count, day, listed, ofRuns, percent, pValue } from '../wording.ts';
import type { Reach } from './fix-reach.ts';
import type { Trial } from './trials.ts';
import { mainline } from './trials.ts';

export type FixAnswer = {
  verdict: 'fixed' | 'still-failing' | 'more-runs-needed' | 'cannot-tell';
  /** Without the fix, since the failure began. */
  before: Rate;
  /** With the fix. Runs in which the test failed in another way are left out. */
  after: Rate;
  cleanRunsNeeded?: number;
  text: string;
  notes: string[];
};

type HasFix = (trial: Trial) => boolean | undefined;

const placeOf = ({ branch, job }: Trial): string => branch ?? job;
const placesOf = (trials: readonly Trial[]): string => listed([...new Set(trials.map(placeOf))]);

function notesOn(trials: readonly Trial[], hasFix: HasFix): string[] {
  const fixed = trials.filter(hasFix);
  const firstFixed = fixed[0]?.startedAt ?? Number.POSITIVE_INFINITY;
  const lacking = trials.filter((trial) => trial.failed && hasFix(trial) === false && trial.startedAt > firstFixed);
  const different = fixed.filter((trial) => trial.otherFailure === 'different').length;
  const unknown = trials.filter((trial) => hasFix(trial) === undefined);
  return [
    lacking.length > 0 &&
      `It has since failed ${count(lacking.length, 'run')} without the fix, on ${placesOf(lacking)}.`,
    different > 0 && `Not counted: ${count(different, 'run')} with the fix in which the test failed in another way.`,
    unknown.length > 0 &&
      `Not counted: ${count(unknown.length, 'run')} that may or may not have the fix, ${tallyOf(unknown).failed} of them with this failure.`,
  ].filter((note) => note !== false);
}

function judgeFix(allTrials: readonly Trial[], hasFix: HasFix): FixAnswer {
  const relevant = mainline(allTrials);
  const without = relevant.filter((trial) => hasFix(trial) === false);
  // Runs from before it began would water down the rate.
  const since = without.slice(findOnset(without)?.first ?? 0);
  const withFix = relevant.filter(hasFix);
  const counted = withFix.filter((trial) => !trial.otherFailure);
  const [before, after] = [rateOf(tallyOf(since)), rateOf(tallyOf(counted))];
  const answer = { before, after, notes: notesOn(relevant, hasFix) };
  const inPullRequests = allTrials.filter((trial) => trial.failed && hasFix(trial)).length - after.failed;

  const latest = counted.findLast((trial) => trial.failed);
  if (latest) {
    const isRarer = chanceOfExcess(before, after) <= 0.05;
    const comparison = before.runs > 0 ? `, ${isRarer ? 'down from' : 'against'} ${ofRuns(before)} without it` : '';
    const text = `Still failing: ${ofRuns(after)} with the fix${comparison}. Latest on ${day(latest.startedAt)}: ${latest.url ?? latest.run}`;
    return { ...answer, verdict: 'still-failing', text };
  }
  if (before.failed === 0)
    return {
      ...answer,
      verdict: 'cannot-tell',
      text: 'Cannot tell: no run that is known to lack the fix has this failure.',
    };
  const doubts = [
    [
      withFix.filter((trial) => trial.otherFailure === 'undiagnosed').length,
      'with the fix failed with the same message and no diagnosis',
    ],
    [inPullRequests, 'of pull requests had the fix and this failure'],
    [
      relevant.filter(
        (trial) =>
          trial.failed && hasFix(trial) === undefined && trial.startedAt > (withFix[0]?.startedAt ?? trial.startedAt),
      ).length,
      'that may have the fix had this failure',
    ],
  ] as const;
  const [doubtful, why] = doubts.find(([runs]) => runs > 0) ?? [];
  if (doubtful)
    return {
      ...answer,
      verdict: 'cannot-tell',
      text: `Cannot tell: ${count(doubtful, 'run')} ${why}, beside ${count(after.runs, 'clean run')}.`,
    };

  const cleanByJob = groupBy(counted, (trial) => trial.job);
  const jobs = [...groupBy(since, (trial) => trial.job)].map(([job, runs]) => ({
    before: tallyOf(runs),
    clean: cleanByJob.get(job)?.length ?? 0,
  }));
  const { chance, needed } = judgeCleanRuns(jobs);
  const record = `${count(after.runs, 'clean run')} with the fix, against ${ofRuns(before)} without it`;
  if (needed === 0)
    return {
      ...answer,
      verdict: 'fixed',
      cleanRunsNeeded: 0,
      text: `Fixed: ${record}, ${pValue(chance)}. Its rate is now below ${percent(after.high)}.`,
    };
  if (needed === undefined)
    return {
      ...answer,
      verdict: 'cannot-tell',
      text: `Cannot tell: it was too rare for clean runs to show a change. So far ${record}.`,
    };
  return {
    ...answer,
    verdict: 'more-runs-needed',
    cleanRunsNeeded: needed,
    text: `${count(needed, 'more clean run')} needed. So far ${record}.`,
  };
}

export function answerFixed(trials: readonly Trial[], reach: Reach): FixAnswer {
  const answer = judgeFix(trials, (trial) => reach(trial) && reach(trial) === 'present');
  const reached = mainline(trials).filter((trial) => reach(trial) && reach(trial) !== 'absent');
  const latest = new Map(reached.map((trial) => [placeOf(trial), reach(trial)]));
  const reverted = reached.filter((trial) => reach(trial) === 'reverted');
  if (reverted.length === 0) return answer;

  const lasting = reverted.filter((trial) => latest.get(placeOf(trial)) === 'reverted');
  if (lasting.length === 0 || [...latest.values()].includes('present')) {
    const where = lasting.length > 0 ? placesOf(lasting) : `${placesOf(reverted)} for a time`;
    const note = `The fix was reverted on ${where}. Those runs count as without it.`;
    return { ...answer, notes: [note, ...answer.notes] };
  }
  // However well it did, a fix that no branch has any more fixes nothing.
  const since = rateOf(tallyOf(lasting));
  const [verdict, lead] =
    since.failed > 0 ? (['still-failing', 'Still failing'] as const) : (['cannot-tell', 'Cannot tell'] as const);
  return {
    before: answer.before,
    after: answer.after,
    verdict,
    text: `${lead}: the fix was reverted on ${placesOf(lasting)}, and ${ofRuns(since)} have failed this way since.`,
    notes: answer.after.runs > 0 ? [`While the fix was in, ${ofRuns(answer.after)} did.`] : [],
  };
}
