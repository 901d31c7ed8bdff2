// One group's answers, as labelled paragraphs that read the same in a terminal and in Markdown.
import { groupBy } from '../../formats/group-by.ts';
import { shorten } from '../../formats/shorten.ts';
import type { GroupAnswers } from '../../history/answers/answers.ts';
import type { Suspects } from '../../history/answers/suspects.ts';
import type { Tracking } from '../../history/github/filed.ts';
import { stateLine } from '../../history/groups/standing.ts';
import { totalOf } from '../../history/statistics/counts.ts';
import {
  atMost,
  count,
  day,
  interval,
  listed,
  minute,
  nameOfJob,
  ofRuns,
  percent,
  waitLine,
} from '../../history/wording.ts';
import { linked, prose } from '../../report/formats/markdown-text.ts';
import type { Terminal } from '../../report/formats/terminal.ts';
import { inert, paint, wrap } from '../../report/formats/terminal.ts';
import { lostTime, trackingText } from './list-view.ts';

/** A line's `cells` come before its text, in aligned columns. */
type Line = string | { cells: string[]; text: string };
type Section = [label: string, lines: (Line | false | undefined)[]];

const LABEL_WIDTH = 10;

function suspectLines({ text, ranges, changes }: Suspects): Line[] {
  const ofRanges = ranges
    .filter(({ from, to }) => from !== to)
    .flatMap(({ branch, from, to, compareUrl, commits = [] }) => [
      `${branch ?? 'Commits'}: ${compareUrl?.replace(/([0-9a-f]{10})[0-9a-f]{30}/g, '$1') ?? `${from.slice(0, 10)}..${to.slice(0, 10)}`}`,
      ...atMost(
        3,
        commits.map(({ commit, subject, reasons }) => ({
          cells: [commit.slice(0, 10)],
          text: `${subject}${reasons.length > 0 ? ` (${reasons.join('; ')})` : ''}`,
        })),
        'commit',
      ),
    ]);
  return [
    text,
    ...atMost(
      5,
      changes.map(({ name, from, to }) => `${name} went from ${from} to ${to}.`),
      'change',
    ),
    ...ofRanges,
  ];
}

function messageLines({ messages, group }: GroupAnswers): Line[] {
  const own = messages.map(({ title, failures }) => ({ cells: [`${failures} ×`], text: shorten(title, 240) }));
  const others = [
    ...groupBy(
      messages.flatMap(({ alsoIn }) => alsoIn),
      ({ id }) => id,
    ),
  ].map(([id, [{ cause = 'no known cause' } = {}]]) => `${id} (${cause})`);
  if (messages.length === 1 && messages[0]?.title === group.title && others.length === 0) return [];
  const elsewhere = others.length > 0 ? [`Other groups fail with the same message: ${listed(others)}.`] : [];
  return [...atMost(4, own, 'message'), ...elsewhere];
}

function sectionsOf(answers: GroupAnswers, tracking: Tracking | undefined): Section[] {
  const { group, example, branches, since, suspects, traits, fix, waits, trials } = answers;
  const { diagnosis } = example;
  const rateLine = (rate: GroupAnswers['group']['rate'], text: string): Line => ({
    cells: [`${rate.failed}/${rate.runs}`, percent(rate.rate), `(${interval(rate)})`],
    text,
  });
  const hit = group.jobs.filter(({ failed }) => failed > 0);
  const spared = group.jobs.filter(({ failed }) => failed === 0);
  const latest = trials.findLast(({ failed }) => failed);
  return [
    ['Fixed?', [fix?.text, ...(fix?.notes ?? [])]],
    ['State', [stateLine(group), answers.dropped]],
    [
      'Rate',
      [
        `${ofRuns(group.rate)}; the 95% interval is ${interval(group.rate)}.${group.lostMs > 0 ? ` It has cost ${lostTime(group)} of CI time.` : ''}`,
        since.type === 'step' && `Since its onset, in the jobs that it hits: ${ofRuns(since.after)}.`,
        answers.passesAssumed &&
          "Triage's files list no passes, so every run of these jobs counts as one in which the test ran.",
      ],
    ],
    [
      'Cause',
      diagnosis
        ? [`${diagnosis.summary} (${diagnosis.confidence})`, `Fix: ${diagnosis.fix}`]
        : ['Not known. These failures share only their message.'],
    ],
    ['Messages', messageLines(answers)],
    ['Tests', atMost(4, group.tests, 'test')],
    [
      'Jobs',
      [
        ...atMost(
          12,
          hit.map((job) => rateLine(job, nameOfJob(job, group.jobs))),
          'job',
        ),
        spared.length > 0 &&
          `Not seen in ${count(totalOf(spared).runs, 'run')} of ${spared.length > 1 ? count(spared.length, 'other job') : spared.map((job) => nameOfJob(job, group.jobs))}.`,
      ],
    ],
    [
      'Branches',
      branches.rates.length > 1
        ? [
            branches.main?.text,
            ...atMost(
              8,
              branches.rates.map((rate) => rateLine(rate, rate.branch)),
              'line',
            ),
          ]
        : [],
    ],
    ['Since', [since.text]],
    ['Suspects', suspects ? suspectLines(suspects) : []],
    ['Shared', traits.map(({ text }) => text)],
    ['Waits', atMost(3, waits.map(waitLine), 'wait')],
    [
      'Issue',
      [
        group.link,
        tracking && trackingText(tracking),
        ...(tracking?.issues ?? [])
          .slice(0, 3)
          .map(
            ({ title, url, closedAt }) =>
              `${url} ${title}${closedAt === undefined ? '' : ` (closed ${day(closedAt)})`}`,
          ),
      ],
    ],
    ['Latest', [latest && `${minute(latest.startedAt)} ${latest.url ?? latest.source ?? latest.run}`]],
  ];
}

const present = (sections: Section[]): [string, Line[]][] =>
  sections
    .map(([label, lines]): [string, Line[]] => [label, lines.filter((line): line is Line => Boolean(line))])
    .filter(([, lines]) => lines.length > 0);

export function groupAsText(answers: GroupAnswers, tracking: Tracking | undefined, terminal: Terminal): string {
  const margin = ' '.repeat(LABEL_WIDTH + 2);
  const blocks = present(sectionsOf(answers, tracking)).map(([label, lines]) => {
    const widthOf = (column: number): number =>
      Math.max(...lines.map((line) => (typeof line === 'string' ? 0 : (line.cells[column]?.length ?? 0))));
    const wrapped = lines.flatMap((line) => {
      const { cells, text } = typeof line === 'string' ? { cells: [], text: line } : line;
      const start = cells.map((cell, column) => `${inert(cell).padStart(widthOf(column))}  `).join('');
      const hang = start.length || (lines.length > 1 ? 2 : 0);
      return wrap(text, terminal.width - margin.length - hang).map(
        (part, at) => (at === 0 ? start : ' '.repeat(hang)) + part,
      );
    });
    return `  ${paint(terminal, 'cyan', label.padEnd(LABEL_WIDTH))}${wrapped.join(`\n${margin}`)}`;
  });
  const { id, title } = answers.group;
  const heading = wrap(shorten(title, 400), terminal.width - margin.length).map((line) =>
    paint(terminal, 'bold', line),
  );
  return [`${id}  ${heading.join(`\n${margin}`)}`, '', ...blocks].join('\n');
}

export function groupAsMarkdown(answers: GroupAnswers, tracking: Tracking | undefined): string {
  const withLinks = (text: string): string =>
    text
      .split(/ ?(https?:\/\/\S+) ?/)
      .map((part, at) => (at % 2 === 1 ? ` ${linked(prose(part), part)} ` : prose(part)))
      .join('')
      .trim();
  const blocks = present(sectionsOf(answers, tracking)).map(([label, lines]) => {
    const texts = lines.map((line) => (typeof line === 'string' ? line : `${line.cells.join(' ')} ${line.text}`));
    // Only addresses that flaketrace itself supplies become links.
    const items = texts.map(['Issue', 'Latest', 'Suspects', 'Fixed?'].includes(label) ? withLinks : prose);
    return `**${label}**${items.length > 1 ? `\n\n${items.map((item) => `- ${item}`).join('\n')}` : ` ${items[0]}`}`;
  });
  return [`## \`${answers.group.id}\` ${prose(shorten(answers.group.title, 200))}`, ...blocks].join('\n\n');
}
