import { shorten } from '../../formats/shorten.ts';
import type { Changes } from '../../history/groups/changes.ts';
import type { Group } from '../../history/groups/list.ts';
import { count, percent, withCommas } from '../../history/wording.ts';
import { code, linked, prose } from '../../report/formats/markdown-text.ts';
import type { ListView } from './list-view.ts';
import { lostTime, periodText, trackingText, whereText } from './list-view.ts';

const MOST_WAITS = 10;

const section = (heading: string, items: string[]): string[] =>
  items.length > 0 ? [`## ${heading}`, items.map((item) => `- ${item}`).join('\n')] : [];
const named = ({ id, title, link }: Group): string => `${code(id)} ${linked(prose(shorten(title, 160)), link)}`;

/** The period's costliest groups, what is new, what has gone, and what needs an issue. */
export function digestOf(
  { groups, total, waits, tracking }: ListView,
  { before, failedBefore, gone }: Changes,
): string {
  if (total.runs === 0) return 'No stored run matches.';
  const hasPast = before.runs > 0;
  const issueOf = ({ id }: Group): string[] => {
    const found = tracking?.[id];
    return found ? [trackingText(found, (number) => linked(`#${number}`, found.issues[0]?.url))] : [];
  };
  const header = [
    'Group',
    'State',
    'Runs failed',
    ...(hasPast ? ['Period before'] : []),
    'Time lost',
    'Where',
    ...(tracking ? ['Issue'] : []),
  ];
  const rows = groups.map((group) => [
    named(group),
    // One failure in this period is not its first if it was seen before.
    group.state === 'once' && group.id in failedBefore ? 'flaky' : group.state,
    `${group.rate.failed} of ${withCommas(group.rate.runs)} (${percent(group.rate.rate)})`,
    ...(hasPast ? [String(failedBefore[group.id] ?? '**new**')] : []),
    lostTime(group),
    prose(shorten(whereText(group), 120)),
    ...issueOf(group),
  ]);
  const inState = (state: string): Group[] =>
    groups.filter(({ id, rate }) => tracking?.[id]?.state === state && rate.failed > 1);
  const comparison = hasPast ? `, against ${percent(before.failedRuns / before.runs)} in the period before` : '';
  return [
    '# Flake digest',
    `${periodText(total)}: ${percent(total.failedRuns / total.runs)}${comparison}.`,
    ...(groups.length > 0
      ? [
          `## The costliest${total.groups > groups.length ? ` ${groups.length} of ${withCommas(total.groups)}` : ''} groups`,
          [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n'),
        ]
      : []),
    ...section(
      'Closed, but recurring',
      inState('recurs').map((group) => `${named(group)}: ${issueOf(group)}`),
    ),
    ...section(
      'Without an issue',
      inState('untracked').map((group) => `${named(group)}: \`flaketrace issue ${group.id}\``),
    ),
    ...section(
      'Not seen in this period',
      gone.map((group) => `${named(group)}: ${count(group.rate.failed, 'run')} in the period before`),
    ),
    ...section(
      'Waits that are getting slower',
      waits
        .slice(0, MOST_WAITS)
        .map(({ step, job, test, text }) => `${code(step)} in ${code(job)}, ${code(test)}. ${prose(text)}`),
    ),
  ].join('\n\n');
}
