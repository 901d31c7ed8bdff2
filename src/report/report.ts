import type { Investigation } from '../diagnose/investigate.ts';
import { causeKey } from '../diagnose/rank.ts';
import type { Run } from '../evidence/run.ts';
import { shorten } from '../formats/shorten.ts';
import { redactText } from '../redact/text.ts';
import type { Source } from '../sources/source.ts';
import type { Cite } from './failure.ts';
import { iso } from './failure.ts';
import type { Failure, Report } from './schema.ts';

const LONGEST_QUOTE = 280;

export function citerFor(source: Source): Cite {
  return ({ path, line, quote, focus }) => ({
    path,
    line,
    quote: shorten(redactText(quote), LONGEST_QUOTE, focus),
    url: source.link?.(path, line),
  });
}

export type Explained = { investigation: Investigation; failure: Failure };

function withSharedCauses(explained: Explained[]): Failure[] {
  const firstWith = new Map<string, number>();
  return explained.map(({ investigation: { verdicts }, failure }, index) => {
    const [best] = verdicts;
    if (!best || best.confidence === 'possible') return failure;
    const sameCauseAs = firstWith.get(causeKey(best.cause));
    if (sameCauseAs === undefined) firstWith.set(causeKey(best.cause), index);
    return { ...failure, sameCauseAs };
  });
}

/** The report, not yet redacted. */
export function reportOf(source: Source, run: Run, explained: Explained[]): Report {
  const withStatus = (status: Failure['status']): Explained[] =>
    explained.filter(({ failure }) => failure.status === status);
  const failures = withSharedCauses([...withStatus('failed'), ...withStatus('interrupted')]);
  const { counts, found } = run.tests;
  const hasFailed = failures.length > 0 || counts.failed > 0;
  return {
    schemaVersion: 1,
    source: source.name,
    outcome: hasFailed ? 'failed' : found && counts.passed + counts.flaked > 0 ? 'passed' : 'no-results',
    run: { ...run.facts, startedAt: iso(run.facts.startedAt), finishedAt: iso(run.facts.finishedAt) },
    tests: counts,
    failures,
    flakes: withStatus('flaked').map(({ failure }) => failure),
    warnings: run.warnings(),
  };
}
