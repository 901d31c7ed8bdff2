import { formatDuration } from '../../formats/go-duration.ts';
import { groupBy } from '../../formats/group-by.ts';
import type { Failure, Moment, Report } from '../schema.ts';

/** What every format says in the same words. */

function testCounts({ tests }: Report): string {
  const counts = (['failed', 'flaked', 'passed', 'skipped'] as const).filter((status) => tests[status] > 0);
  return counts.map((status) => `${tests[status]} ${status}`).join(', ');
}

export function verdictLine(report: Report): string {
  if (report.note) return report.note;
  const counts = testCounts(report);
  if (report.outcome === 'passed') return `No failures: ${counts}.`;
  if (report.outcome === 'failed') return counts ? `Tests: ${counts}.` : 'No test results were found.';
  return `${counts ? `No test ran (${counts})` : 'No test results were found'}, and no fault that flaketrace knows shows in the artifacts.`;
}

export function runLine({ run }: Report): string {
  return [
    run.job,
    run.id,
    run.attempt && run.attempt > 1 && `attempt ${run.attempt}`,
    run.commit && `at ${run.commit.slice(0, 10)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** For the index of a failure, the later ones that have the same cause. */
export const sharersOf = ({ failures }: Report): Map<number | undefined, Failure[]> =>
  groupBy(failures, ({ sameCauseAs }) => sameCauseAs);

export const titleOf = (failure: Failure): string =>
  `${failure.test ?? failure.headline}${failure.folder ? ` (in ${failure.folder})` : ''}`;

/** `In AfterEach, after waiting 30m00s, at cluster_helpers.go:180` */
export function whereLine({ phase, wait, location, status }: Failure): string {
  const parts = [
    status === 'flaked' && 'passed on retry',
    phase && phase !== 'It' && `in ${phase}`,
    wait && `after ${formatDuration(wait.seconds * 1000)}`,
    location && `at ${location.slice(location.lastIndexOf('/') + 1)}`,
  ];
  return parts.filter(Boolean).join(', ');
}

export const timeOfDay = (time: string): string => time.slice(11, 19);

export function momentText({ at, until, about, text, type }: Moment): string {
  const took = until && type === 'step' ? ` (${formatDuration(Date.parse(until) - Date.parse(at))})` : '';
  const subject = about && type !== 'pull' && type !== 'cause' ? `${about.kind} ${about.name}: ` : '';
  return `${subject}${text}${took}`;
}

/** The timeline from the step that failed on, with the wait's end as a moment of its own. */
export function keyMoments({ timeline }: Failure): Moment[] {
  const wait = timeline.find(({ type }) => type === 'wait');
  const start =
    [wait?.at, timeline.find(({ decisive }) => decisive)?.at].filter((at) => at !== undefined).sort()[0] ?? '';
  const moments = timeline.flatMap((moment): Moment[] => {
    if (moment === wait) return [{ ...moment, at: moment.until ?? moment.at, until: undefined }];
    const isCleanup = moment.type === 'step' && moment.at >= (wait?.until ?? '~');
    return !isCleanup && (moment.decisive || (moment.until ?? moment.at) > start) ? [moment] : [];
  });
  return moments.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

export function changeText({ object, field, from, to, manager }: NonNullable<Failure['changes']>[number]): string {
  return `${object.kind} ${object.name} ${field}: ${from || '(none)'} → ${to || '(none)'}${manager ? `, by ${manager}` : ''}`;
}

export function differenceText({ text, baseline, current }: NonNullable<Failure['baseline']>[number]): string {
  return baseline === undefined && current === undefined
    ? text
    : `${text}: ${baseline ?? '(none)'} → ${current ?? '(none)'}`;
}
