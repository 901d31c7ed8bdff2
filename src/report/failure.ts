import type { Investigation } from '../diagnose/investigate.ts';
import { furthestAnswer } from '../diagnose/investigate.ts';
import { paceOf } from '../diagnose/pace.ts';
import type { Verdict } from '../diagnose/rank.ts';
import { isInferred, refKey } from '../diagnose/rank.ts';
import type { Link } from '../diagnose/rule.ts';
import { timelineOf } from '../diagnose/timeline.ts';
import { gist } from '../diagnose/wording.ts';
import type { ObjectRef } from '../evidence/objects/resource.ts';
import type { Citation } from '../formats/citation.ts';
import { headline } from '../formats/tests/gomega.ts';
import { LONGEST_SECRET, redactText } from '../redact/text.ts';
import { missingOf, notesOf } from './notes.ts';
import type { ChainLink, Diagnosis, Failure, ReportCitation } from './schema.ts';

export type Cite = (citation: Citation) => ReportCitation;

const MOST_AFFECTED = 50;
const MOST_CHANGES = 200;
const LONGEST_MESSAGE = 2e6;

export const iso = (time: number | undefined): string | undefined =>
  time === undefined || Number.isNaN(new Date(time).getTime()) ? undefined : new Date(time).toISOString();

const plainRef = ({ kind, namespace, name, group, cluster }: ObjectRef): ObjectRef => ({
  kind,
  namespace,
  name,
  group: group || undefined,
  cluster: cluster || undefined,
});

function chainOf(links: readonly Link[], cite: Cite): ChainLink[] {
  // Two rules that meet at an object often both state how it was.
  const distinct = links.filter((link, index) => link.claim !== links[index - 1]?.claim);
  return distinct.map((link) => ({
    claim: gist(link.claim, /^/, 320),
    inferred: isInferred(link),
    about: link.about && plainRef(link.about),
    evidence: link.evidence.map(cite),
  }));
}

function diagnosisOf({ cause, confidence, links, affected, avoid }: Verdict, cite: Cite): Diagnosis {
  return {
    code: cause.kind.code,
    confidence,
    summary: cause.summary,
    topic: cause.topic,
    fix: cause.fix ?? cause.kind.fix,
    avoid: [...new Set([...avoid, ...(cause.avoid ?? cause.kind.avoid)])],
    culprit: cause.culprit && plainRef(cause.culprit),
    affected: affected.slice(0, MOST_AFFECTED).map(plainRef),
    chain: chainOf(links, cite),
  };
}

function graphOf(links: readonly Link[], culprit: ObjectRef | undefined): Failure['graph'] {
  const nodes = new Map<string, NonNullable<Failure['graph']>['nodes'][number]>();
  const edges: { from: string; to: string }[] = [];
  let above: string | undefined;
  const add = (ref: ObjectRef, state: 'affected' | 'healthy'): void => {
    const id = refKey(ref);
    if (nodes.has(id)) return;
    nodes.set(id, { ...plainRef(ref), id, state: id === refKey(culprit) ? 'culprit' : state });
    if (above) edges.push({ from: above, to: id });
  };
  for (const { about, healthy = [] } of [...links, { about: culprit, healthy: [] }]) {
    if (!about) continue;
    for (const sibling of healthy.filter(({ kind }) => kind === about.kind)) add(sibling, 'healthy');
    add(about, 'affected');
    above = refKey(about);
    for (const member of healthy) add(member, 'healthy');
  }
  return nodes.size > 0 ? { nodes: [...nodes.values()], edges } : undefined;
}

function messageOf({ of, attempt, wait, verdicts, evidence }: Investigation): string {
  const withoutTest = of === 'dump' ? 'Something is wrong in this dump.' : 'The job failed, but no test did.';
  const firstQuote =
    of === 'job'
      ? (evidence.job.suiteFailures[0]?.failure.message ?? verdicts[0]?.links[0]?.evidence[0]?.quote)
      : undefined;
  return attempt?.failure.message ?? wait?.message ?? firstQuote ?? withoutTest;
}

/** The cut may leave a secret unrecognisable, so what stands just before it goes too. */
const startOf = (message: string): string =>
  message.length > LONGEST_MESSAGE
    ? `${redactText(message.slice(0, LONGEST_MESSAGE)).slice(0, -LONGEST_SECRET)} …`
    : message;

export function failureOf(investigation: Investigation, cite: Cite): Failure {
  const { attempt, window, isTimed, intent, verdicts } = investigation;
  const furthest = furthestAnswer(investigation);
  const links = furthest?.links ?? [];
  const { pace, reason } = paceOf(investigation);
  const message = messageOf(investigation);
  const waited = investigation.wait ? window.to - window.from : attempt?.gomega.waitedMs;
  const step = attempt?.steps.find(({ type }) => type === 'step')?.text;
  return {
    test: attempt?.test.name ?? null,
    message: startOf(message),
    headline: gist(headline(message), /^/),
    status:
      attempt?.test.status === 'flaked'
        ? 'flaked'
        : attempt?.failure.state === 'interrupted'
          ? 'interrupted'
          : 'failed',
    folder: investigation.evidence.folder,
    phase: attempt?.failure.phase,
    location: attempt?.failure.location,
    failedAt: isTimed ? iso(window.to) : undefined,
    wait:
      waited === undefined
        ? undefined
        : { from: isTimed ? iso(window.from) : undefined, seconds: Math.round(waited) / 1000, step },
    question: intent.meaning,
    notes: notesOf(investigation),
    pace,
    paceReason: reason,
    diagnoses: verdicts.map((verdict) => diagnosisOf(verdict, cite)),
    trail: verdicts.length > 0 ? [] : chainOf(links, cite),
    missing: missingOf(investigation, furthest),
    laterFailures: (attempt?.test.failures.slice(1) ?? []).map(({ phase, message: text }) => ({
      phase,
      headline: gist(headline(text), /^/),
    })),
    timeline: timelineOf(investigation, links).flatMap(({ at, until, about, evidence, ...entry }) => {
      const when = iso(at);
      return when
        ? [
            {
              at: when,
              until: iso(until),
              ...entry,
              about: about && plainRef(about),
              evidence: evidence && cite(evidence),
            },
          ]
        : [];
    }),
    graph: graphOf(links, verdicts[0]?.cause.culprit),
    changes: furthest?.changes?.slice(0, MOST_CHANGES).map((change) => ({
      object: plainRef(change.resource),
      field: change.field,
      from: change.from && gist(change.from),
      to: change.to && gist(change.to),
      manager: change.manager,
      at: iso(change.at),
      evidence: cite(change.cite()),
    })),
  };
}
