import type { ChainLink, Diagnosis, Failure, Report, ReportCitation } from '../schema.ts';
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
import type { Style, Terminal } from './terminal.ts';
import { hanging, inert, PLAIN_TERMINAL, paint, wrap } from './terminal.ts';

export type TextOptions = Partial<Terminal> & {
  /** Whole quotes, every other diagnosis, and the whole timeline. */
  verbose?: boolean;
};

type Screen = Terminal & { verbose: boolean };

const LABEL_WIDTH = 8;
const MOST_ROWS = 14;

function rows(screen: Screen, label: string, texts: readonly (string | undefined)[], style?: Style): string[] {
  const indent = LABEL_WIDTH + 2;
  const present = texts.filter((text) => text !== undefined);
  const shown =
    screen.verbose || present.length <= MOST_ROWS
      ? present
      : [...present.slice(0, MOST_ROWS - 1), `… and ${present.length - MOST_ROWS + 1} more (--verbose)`];
  return shown.flatMap((text, index) =>
    hanging(
      screen,
      index === 0 ? `  ${paint(screen, 'cyan', label.padEnd(LABEL_WIDTH))}` : ' '.repeat(indent),
      indent,
      text,
      style,
    ),
  );
}

function placeOf(screen: Screen, { path, line, url }: ReportCitation): string {
  if (screen.verbose) return inert(url ?? `${path}:${line}`);
  const parts = inert(path).split('/');
  const place = `${parts.length > 2 ? '…/' : ''}${parts.slice(-2).join('/')}:${line}`;
  return screen.color && url ? `\u001b]8;;${encodeURI(decodeURI(url))}\u001b\\${place}\u001b]8;;\u001b\\` : place;
}

function linkLines(screen: Screen, link: ChainLink, number: number, withQuotes: boolean): string[] {
  const label = `${number}.`.padStart(4).padEnd(5);
  const claim = hanging(screen, label, 5, `${link.claim}${link.inferred ? ' (inferred)' : ''}`);
  const proof = link.evidence.flatMap((citation) => {
    const quoted = withQuotes
      ? wrap(citation.quote, screen.width - 7).map((line) => `     ${paint(screen, 'dim', '│')} ${line}`)
      : [];
    return [`     ${paint(screen, 'dim', placeOf(screen, citation))}`, ...quoted];
  });
  return [...claim, ...proof];
}

/** By default only the deepest log line is quoted: the claims above it say what their fields do. */
function chainLines(screen: Screen, chain: readonly ChainLink[]): string[] {
  const lastFromLog = chain.findLastIndex(({ evidence }) =>
    evidence.some(({ path }) => !/\.(?:ya?ml|jsonl?)$/.test(path)),
  );
  const decisive = lastFromLog > 0 ? lastFromLog : chain.length - 1;
  return chain.flatMap((link, index) => linkLines(screen, link, index + 1, screen.verbose || index === decisive));
}

function causeLines(screen: Screen, label: string, { code, confidence, summary }: Diagnosis): string[] {
  return [
    ...rows(screen, label, [`${code} (${confidence})`], confidence === 'possible' ? 'yellow' : 'bold'),
    ...rows(screen, '', [summary]),
  ];
}

function answerLines(screen: Screen, failure: Failure): string[] {
  const [best] = failure.diagnoses;
  const isFirm = best !== undefined && best.confidence !== 'possible';
  return [
    ...(isFirm ? causeLines(screen, 'Cause', best) : rows(screen, 'Cause', ['The artifacts do not say.'], 'yellow')),
    ...(best && !isFirm ? causeLines(screen, 'Lead', best) : []),
    ...rows(screen, 'Pace', [failure.paceReason]),
    ...rows(
      screen,
      'Known',
      (failure.known ?? []).map(({ name, summary, note, link }) =>
        [name && `${name}:`, `${summary}.`, note, link].filter(Boolean).join(' '),
      ),
      'green',
    ),
    ...rows(screen, 'History', [failure.history?.summary]),
    ...(isFirm ? [...rows(screen, 'Fix', [best.fix]), ...rows(screen, 'Avoid', best.avoid)] : []),
    ...rows(screen, 'Checks', [isFirm && !screen.verbose ? undefined : failure.question]),
    ...(isFirm ? [] : [...rows(screen, 'Note', failure.notes), ...rows(screen, 'Missing', failure.missing)]),
  ];
}

function timelineLines(screen: Screen, failure: Failure): string[] {
  const moments = screen.verbose ? failure.timeline : keyMoments(failure).slice(-MOST_ROWS);
  if (moments.length < 3) return [];
  const lines = moments.flatMap((moment) => {
    const label = `  ${paint(screen, 'dim', timeOfDay(moment.at))} ${moment.decisive ? paint(screen, 'yellow', '▶') : ' '} `;
    return hanging(
      screen,
      label,
      13,
      momentText(moment),
      moment.decisive ? 'bold' : moment.type === 'wait' ? 'red' : undefined,
    );
  });
  return [`  ${paint(screen, 'cyan', 'Timeline')} ${paint(screen, 'dim', '(UTC)')}`, ...lines];
}

function detailLines(screen: Screen, failure: Failure): string[] {
  const [best, ...others] = failure.diagnoses;
  const isFirm = best !== undefined && best.confidence !== 'possible';
  const alternatives = others
    .filter(({ confidence }) => screen.verbose || !isFirm || confidence !== 'possible')
    .slice(0, screen.verbose ? undefined : 3);
  return [
    ...rows(
      screen,
      'Changes',
      (failure.changes ?? []).map((change) => `${change.at ? `${timeOfDay(change.at)} ` : ''}${changeText(change)}`),
    ),
    ...rows(screen, 'Differs', (failure.baseline ?? []).map(differenceText)),
    ...rows(
      screen,
      'Also',
      alternatives.map(({ code, confidence, summary }) => `${code} (${confidence}): ${summary}`),
    ),
    ...rows(
      screen,
      'Later',
      failure.laterFailures.map(({ phase, headline }) => `${phase ? `${phase} also failed: ` : ''}${headline}`),
    ),
    ...(isFirm ? [...rows(screen, 'Note', failure.notes), ...rows(screen, 'Missing', failure.missing)] : []),
  ];
}

function headingLines(screen: Screen, failure: Failure): string[] {
  const mark = failure.status === 'flaked' ? paint(screen, 'yellow', '↺') : paint(screen, 'red', '✗');
  const where = whereLine(failure);
  const subtitle = [failure.test === null ? '' : failure.headline, where && `(${where})`].filter(Boolean).join(' ');
  return [
    ...hanging(screen, `${mark} `, 2, titleOf(failure), 'bold'),
    ...(subtitle ? hanging(screen, '  ', 2, subtitle) : []),
  ];
}

function failureBlocks(screen: Screen, failure: Failure, sharing: readonly Failure[]): string[][] {
  return [
    headingLines(screen, failure),
    [...answerLines(screen, failure), ...rows(screen, 'Same in', sharing.map(titleOf))],
    chainLines(screen, failure.diagnoses[0]?.chain ?? failure.trail),
    timelineLines(screen, failure),
    detailLines(screen, failure),
  ];
}

/** The report for a terminal. Each failure leads with its cause and fix; the proof follows. */
export function renderText(report: Report, options: TextOptions = {}): string {
  const screen: Screen = { ...PLAIN_TERMINAL, verbose: false, ...options };
  const sharers = sharersOf(report);
  const isShown = ({ status, sameCauseAs }: Failure): boolean =>
    status === 'failed' && (screen.verbose || sameCauseAs === undefined);
  const bystanders = report.failures.filter(({ status }) => status === 'interrupted');
  const mark = report.outcome === 'passed' ? `${paint(screen, 'green', '✓')} ` : '';
  const blocks = [
    ...report.failures.flatMap((failure, index) =>
      isShown(failure) ? failureBlocks(screen, failure, sharers.get(index) ?? []) : [],
    ),
    ...report.flakes.flatMap((flake) => failureBlocks(screen, flake, []).slice(0, screen.verbose ? undefined : 2)),
    rows(
      screen,
      'Stopped',
      bystanders.map((failure) => `${titleOf(failure)} (interrupted: a bystander)`),
    ),
    rows(
      screen,
      'Warning',
      report.warnings.map(({ path, message }) => `${path}: ${message}`),
      'yellow',
    ),
    hanging(screen, mark, mark ? 2 : 0, `${verdictLine(report)} ${runLine(report)}`),
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}
