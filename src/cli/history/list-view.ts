import { formatDuration } from '../../formats/go-duration.ts';
import type { CreepingWait } from '../../history/answers/waits.ts';
import type { Tracking } from '../../history/github/filed.ts';
import type { Group, GroupList } from '../../history/groups/list.ts';
import { count, day, percent, withCommas } from '../../history/wording.ts';
import type { Style, Terminal } from '../../report/formats/terminal.ts';
import { inert, paint, wrap } from '../../report/formats/terminal.ts';

export type ListView = GroupList & { waits: CreepingWait[]; tracking?: Record<string, Tracking> };

const MOST_WAITS = 5;
const STYLE_OF_STATE: Record<Group['state'], Style> = { failing: 'red', flaky: 'yellow', once: 'dim', quiet: 'green' };

export const lostTime = ({ lostMs }: Group): string => {
  if (lostMs >= 36_000_000) return `${withCommas(Math.round(lostMs / 3_600_000))}h`;
  return lostMs > 0 ? formatDuration(lostMs) : '-';
};

export function trackingText(
  { state, issues: [issue] }: Tracking,
  name = (number: number): string => `#${number}`,
): string {
  if (state === 'untracked') return issue ? `untracked; ${name(issue.number)} names its test` : 'untracked';
  if (!issue || issue.match === 'test') return 'linked in flaketrace.yaml';
  return {
    filed: `filed as ${name(issue.number)}`,
    closed: `${name(issue.number)} is closed`,
    recurs: `${name(issue.number)} was closed, but it recurs`,
  }[state];
}

export function whereText({ tests, jobs }: Group): string {
  const failing = [...new Set(jobs.filter(({ failed }) => failed > 0).map(({ job }) => job))];
  const test = tests.length > 1 ? count(tests.length, 'test') : (tests[0] ?? 'no named test');
  return `${failing.length > 1 ? count(failing.length, 'job') : failing[0]} · ${test}`;
}

export function periodText({ runs, failedRuns, from = 0, to = 0 }: GroupList['total']): string {
  const days = day(from) === day(to) ? `on ${day(from)}` : `from ${day(from)} to ${day(to)}`;
  return `${count(runs, 'run')} ${days}, of which ${withCommas(failedRuns)} failed`;
}

export function listAsText({ groups, total, waits, tracking }: ListView, terminal: Terminal): string {
  if (total.runs === 0) return 'No stored run matches.';
  const table = [
    ['ID', 'STATE', 'RUNS', 'RATE', 'LOST', 'LAST SEEN'],
    ...groups.map((group) => [
      group.id,
      group.state,
      `${group.rate.failed}/${group.rate.runs}`,
      percent(group.rate.rate),
      lostTime(group),
      day(group.lastSeen),
    ]),
  ];
  const widths = table[0]?.map((_, column) => Math.max(...table.map((row) => row[column]?.length ?? 0))) ?? [];
  const [header = [], ...rows] = table.map((row) =>
    row.map((cell, column) =>
      column >= 2 && column <= 4 ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0),
    ),
  );
  const indent = header.join('  ').length + 2;
  // A narrow terminal gets the words under the numbers.
  const margin = terminal.width - indent >= 50 ? indent : 4;
  const cut = (text: string, most: number): string[] => {
    const lines = wrap(text, terminal.width - margin - 2);
    return lines.slice(0, most).map((line, at) => (at === most - 1 && lines.length > most ? `${line} …` : line));
  };

  const entries = groups.flatMap((group, at) => {
    const [id = '', state = '', ...numbers] = rows[at] ?? [];
    const start = [paint(terminal, 'cyan', id), paint(terminal, STYLE_OF_STATE[group.state], state), ...numbers].join(
      '  ',
    );
    const issue = tracking?.[group.id];
    const words = [
      ...cut(group.title, 2),
      ...cut(whereText(group), 1).map((line) => paint(terminal, 'dim', line)),
      // Its rate is over the whole period, and may look harmless.
      ...(group.state === 'failing' ? cut(group.stateReason, 2).map((line) => paint(terminal, 'red', line)) : []),
      ...(issue ? [trackingText(issue)] : []),
    ];
    const lines = words.map((line) => ' '.repeat(margin) + line);
    return margin === indent ? [`${start}  ${words[0]}`, ...lines.slice(1)] : [start, ...lines];
  });
  const creeping = waits
    .slice(0, MOST_WAITS)
    .flatMap(({ step, text, job, test }) => [
      `  ${inert(step).replace(/^::/, ': :')}`,
      ...wrap(text, terminal.width - 4).map((line) => `    ${line}`),
      ...wrap(`${job} · ${test}`, terminal.width - 4).map((line) => `    ${paint(terminal, 'dim', line)}`),
    ]);
  const more =
    total.groups > groups.length ? `${count(total.groups - groups.length, 'more group')}: raise --limit. ` : '';
  return [
    [`${total.groups > 0 ? `${count(total.groups, 'group')} of` : 'No'} failures in ${periodText(total)}.`],
    groups.length > 0
      ? [paint(terminal, 'bold', `${header.join('  ')}${margin === indent ? '  WHAT' : ''}`.trimEnd()), ...entries]
      : [],
    creeping.length > 0
      ? [
          paint(
            terminal,
            'bold',
            `Waits that are getting slower${waits.length > MOST_WAITS ? ` (${MOST_WAITS} of ${waits.length})` : ''}`,
          ),
          ...creeping,
        ]
      : [],
    groups[0] ? [`${more}For one group's story: flaketrace flakes ${groups[0].id}`] : [],
  ]
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n');
}
