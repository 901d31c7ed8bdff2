import { shorten } from '../../formats/shorten.ts';
import type { ChainLink, Failure, Report, ReportCitation } from '../schema.ts';
import { code, codeBlock, linked, prose } from './markdown-text.ts';
import {
  changeText,
  differenceText,
  keyMoments,
  momentText,
  runLine,
  sharersOf,
  timeOfDay,
  titleOf,
  verdictLine,
  whereLine,
} from './phrases.ts';

const LONGEST_MESSAGE = 3000;

const labelled = (label: string, texts: readonly (string | undefined)[]): string[] =>
  texts.flatMap((text) => (text ? [`- **${label}:** ${prose(text)}`] : []));

const folded = (summary: string, body: string): string =>
  body ? `<details><summary>${summary}</summary>\n\n${body}\n\n</details>` : '';

const bullets = (texts: readonly string[]): string => texts.map((text) => `- ${prose(text)}`).join('\n');

function citationLine({ path, line, quote, url }: ReportCitation): string {
  const place = url ? path.split('/').slice(-2).join('/') : path;
  return `   - ${linked(code(`${place}:${line}`), url)}: ${code(quote)}`;
}

export function chainMarkdown(chain: readonly ChainLink[]): string {
  return chain
    .flatMap(({ claim, inferred, evidence }) => [
      `1. ${prose(claim)}${inferred ? ' *(inferred)*' : ''}`,
      ...evidence.map(citationLine),
    ])
    .join('\n');
}

function answerLines(failure: Failure, sharing: readonly Failure[]): string[] {
  const [best, ...others] = failure.diagnoses;
  const isFirm = best !== undefined && best.confidence !== 'possible';
  return [
    ...(isFirm ? [] : ['- **Cause:** the artifacts do not say.']),
    ...(best
      ? [`- **${isFirm ? 'Cause' : 'Lead'}:** ${code(best.code)} (${best.confidence}). ${prose(best.summary)}`]
      : []),
    ...labelled('Pace', [failure.paceReason]),
    ...(failure.known ?? []).map(
      ({ name, summary, note, link }) =>
        `- **Known:** ${linked(prose(name ?? 'issue'), link)}: ${prose(`${summary}. ${note ?? ''}`)}`,
    ),
    ...labelled('History', [failure.history?.summary]),
    ...(isFirm
      ? [...labelled('Fix', [best.fix]), ...labelled('Avoid', best.avoid)]
      : labelled('The wait checks', [failure.question])),
    ...labelled('Same cause in', sharing.map(titleOf)),
    ...labelled(
      'Also',
      others.slice(0, 3).map((other) => `${other.code} (${other.confidence}): ${other.summary}`),
    ),
    ...labelled(
      'Later failure',
      failure.laterFailures.map(({ phase, headline }) => `${phase ? `in ${phase}: ` : ''}${headline}`),
    ),
    ...labelled('Note', failure.notes),
    ...labelled('Missing', failure.missing),
  ];
}

function timelineTable(failure: Failure): string {
  const lines = keyMoments(failure).map((moment) => {
    const text = prose(momentText(moment));
    return `| ${timeOfDay(moment.at)} | ${moment.decisive ? `**${text}**` : text} |`;
  });
  return lines.length < 3 ? '' : ['| UTC | What happened |', '|---|---|', ...lines].join('\n');
}

/** One failure as a section of an issue. `sharing` are other failures with the same cause. */
function failureMarkdown(failure: Failure, sharing: readonly Failure[] = []): string {
  const where = whereLine(failure);
  return [
    `### ${failure.status === 'flaked' ? '↺' : '✗'} ${prose(titleOf(failure))}`,
    [failure.test === null ? '' : prose(failure.headline), where && `(${prose(where)})`].filter(Boolean).join(' '),
    answerLines(failure, sharing).join('\n'),
    chainMarkdown(failure.diagnoses[0]?.chain ?? failure.trail),
    folded('Changes', bullets((failure.changes ?? []).map(changeText))),
    folded('Differences from the baseline', bullets((failure.baseline ?? []).map(differenceText))),
    folded('Timeline', timelineTable(failure)),
    folded('Failure message', codeBlock(shorten(failure.message, LONGEST_MESSAGE))),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function renderMarkdown(report: Report): string {
  const { failures, flakes, warnings, run } = report;
  const sharers = sharersOf(report);
  const sections = failures.flatMap((failure, index) =>
    failure.status === 'failed' && failure.sameCauseAs === undefined
      ? [failureMarkdown(failure, sharers.get(index))]
      : [],
  );
  const blocks = [
    `${prose(verdictLine(report))} ${linked(prose(runLine(report)), run.url)}`.trim(),
    ...sections,
    ...flakes.map((flake) => failureMarkdown(flake)),
    folded('Interrupted bystanders', bullets(failures.filter(({ status }) => status === 'interrupted').map(titleOf))),
    folded('Files that could not be read', bullets(warnings.map(({ path, message }) => `${path}: ${message}`))),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
