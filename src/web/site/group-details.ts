import { groupBy } from '../../formats/group-by.ts';
import { shorten } from '../../formats/shorten.ts';
import type { GroupAnswers } from '../../history/answers/answers.ts';
import type { Trial } from '../../history/answers/trials.ts';
import { latestFailed } from '../../history/answers/trials.ts';
import { issueTextOf, prefilledUrl } from '../../history/github/issue-text.ts';
import { homeOf } from '../../history/github/repository-name.ts';
import { rateOf, tallyOf } from '../../history/statistics/counts.ts';
import { waitLine } from '../../history/wording.ts';
import type { GroupDetails, Period } from './data.ts';

const DAY = 86_400_000;
const MOST_PERIODS = 45;
const MOST_FAILED_RUNS = 10;
const LONGEST_MESSAGE = 2000;

/** Days, or for a long history whole weeks. */
function periodsOf(trials: readonly Trial[]): Period[] {
  const span = (trials.at(-1)?.startedAt ?? 0) - (trials[0]?.startedAt ?? 0);
  const length = span <= MOST_PERIODS * DAY ? DAY : Math.ceil(span / MOST_PERIODS / (7 * DAY)) * 7 * DAY;
  return [...groupBy(trials, ({ startedAt }) => Math.floor(startedAt / length) * length)].map(([from, runs]) => ({
    from,
    to: from + length,
    ...rateOf(tallyOf(runs)),
  }));
}

export const listedFailures = ({ trials }: GroupAnswers): Trial[] => latestFailed(trials, MOST_FAILED_RUNS);

export function detailsOf(answers: GroupAnswers, linkTo: (trial: Trial) => string | undefined): GroupDetails {
  const { example, messages, branches, since, suspects, passesAssumed, dropped, repository } = answers;
  const { diagnosis } = example;
  const issue = issueTextOf(answers);
  const home = homeOf(repository);
  return {
    messages,
    branches,
    since,
    suspects,
    passesAssumed,
    dropped,
    message: shorten(example.message, LONGEST_MESSAGE),
    diagnosis: diagnosis && { summary: diagnosis.summary, fix: diagnosis.fix, avoid: diagnosis.avoid },
    traits: answers.traits.map(({ text }) => text),
    waits: answers.waits.map(waitLine),
    periods: periodsOf(answers.trials),
    failedRuns: listedFailures(answers).map((trial) => {
      const { job, startedAt, commit } = trial;
      return { job, startedAt, commit, link: linkTo(trial) };
    }),
    issue: { title: issue.title, body: issue.body, url: home && prefilledUrl(issue, home) },
  };
}
