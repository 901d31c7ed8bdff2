import { shorten } from '../../formats/shorten.ts';
import type { Failure, Report } from '../schema.ts';
import { renderMarkdown } from './markdown.ts';
import { titleOf } from './phrases.ts';
import { inert } from './terminal.ts';

/** GitHub shows ten annotations of each level for a step, and drops a summary of more than 1 MiB. */
const MOST_ANNOTATIONS = 10;
const LARGEST_SUMMARY = 1_000_000;
const LONGEST_LINE = 600;

const escaped = (text: string): string => shorten(inert(text), LONGEST_LINE).replaceAll('%', '%25');
const property = (text: string): string => escaped(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

/** A checkout is at …/work/<name>/<name>/ on a runner. A file elsewhere, such as in a module, is not the repository's. */
function placeOf({ location = '' }: Failure): string[] {
  const [, , file, line] = /\/(?:_?work|__w|a)\/([^/]+)\/\1\/(.+):(\d+)$/.exec(location.slice(-500)) ?? [];
  return file ? [`file=${property(file)}`, `line=${line}`] : [];
}

function annotation(level: 'error' | 'warning', failure: Failure): string {
  const [best] = failure.diagnoses;
  const answer =
    best && best.confidence !== 'possible'
      ? [`Cause: ${best.code} (${best.confidence}). ${best.summary}`, `Fix: ${best.fix}`]
      : ['Cause: the artifacts do not say.', best && `Lead: ${best.summary}`, failure.missing[0]];
  const lines = [...answer, failure.paceReason, failure.headline].filter((line) => line !== undefined);
  const title = `${failure.status === 'flaked' ? 'Passed on retry: ' : ''}${titleOf(failure)}`;
  return `::${level} ${[...placeOf(failure), `title=${property(title)}`].join(',')}::${lines.map(escaped).join('%0A')}\n`;
}

/** Whole failures are left out, since a cut inside one could leave a code block open. */
function summaryOf(report: Report): string {
  const { failures, flakes, warnings } = report;
  let summary = renderMarkdown(report);
  let kept = Math.max(failures.length, flakes.length, warnings.length);
  while (Buffer.byteLength(summary) > LARGEST_SUMMARY && kept > 0) {
    kept >>= 1;
    const first = {
      failures: failures.slice(0, kept),
      flakes: flakes.slice(0, kept),
      warnings: warnings.slice(0, kept),
    };
    summary = `${renderMarkdown({ ...report, ...first })}\nThe rest does not fit in a job summary. The run page has all of it.\n`;
  }
  return summary;
}

/** `summary` is Markdown for $GITHUB_STEP_SUMMARY. `annotations` are workflow commands for stdout, one for each cause. */
export function renderGitHub(report: Report): { summary: string; annotations: string } {
  const distinct = report.failures.filter(
    ({ status, sameCauseAs }) => status === 'failed' && sameCauseAs === undefined,
  );
  const annotations = [
    ...distinct.slice(0, MOST_ANNOTATIONS).map((failure) => annotation('error', failure)),
    ...report.flakes.slice(0, MOST_ANNOTATIONS).map((flake) => annotation('warning', flake)),
  ];
  return { summary: summaryOf(report), annotations: annotations.join('') };
}
