import type { ObjectRef } from '../evidence/objects/resource.ts';
import type { Cause, Link, Span } from './rule.ts';
import type { Answer } from './walk.ts';
import { shareOf } from './window.ts';

export type Confidence = 'proven' | 'likely' | 'possible';

/** One cause, with the best of the chains that lead to it. */
export type Verdict = Answer & { cause: Cause; confidence: Confidence; affected: ObjectRef[] };

const MOST_VERDICTS = 10;

export const isInferred = (link: Link): boolean => link.inferred === true || link.evidence.length === 0;

export const refKey = (ref?: ObjectRef): string => (ref ? `${ref.kind}/${ref.namespace ?? ''}/${ref.name}` : '');

export const causeKey = ({ kind, topic, culprit }: Cause): string => `${kind.code} ${topic ?? refKey(culprit)}`;

function confidenceOf(links: Link[], cause: Cause): Confidence {
  if (cause.lead || links.every(({ evidence }) => evidence.length === 0)) return 'possible';
  return links.some(isInferred) ? 'likely' : 'proven';
}

/** Larger is better, compared in order. */
function merits({ cause, confidence, links, affected }: Verdict, window: Span, victims: Set<string>): number[] {
  const accountsForTheWait = !cause.span || shareOf(cause.span, window) >= 0.25;
  // "Nothing was wrong" holds only if nothing else was.
  const namesAFault = !cause.kind.code.startsWith('test/');
  return [
    +(confidence !== 'possible'),
    +namesAFault,
    +accountsForTheWait,
    +!victims.has(refKey(cause.culprit)),
    +(cause.kind.code !== 'container/crashed'),
    +(confidence === 'proven'),
    affected.length,
    links.length,
  ];
}

function bestFirst(verdicts: Verdict[], window: Span): Verdict[] {
  // What suffers from another firm cause is no root, whatever else is wrong with it.
  const victims = new Set(
    verdicts.flatMap(({ confidence, affected }) => (confidence === 'possible' ? [] : affected.map(refKey))),
  );
  const scored = verdicts.map((verdict) => ({ verdict, merits: merits(verdict, window, victims) }));
  scored.sort((a, b) => b.merits.map((merit, index) => merit - (a.merits[index] ?? 0)).find(Boolean) ?? 0);
  return scored.map(({ verdict }) => verdict);
}

function affectedBy(culprit: ObjectRef | undefined, refs: (ObjectRef | undefined)[]): ObjectRef[] {
  const unique = new Map(refs.filter((ref) => ref !== undefined).map((ref) => [refKey(ref), ref]));
  unique.delete(refKey(culprit));
  return [...unique.values()];
}

/** Joins the chains that end in the same cause, and orders the causes by share of the wait, root before victim, proof, victims and depth. */
export function rank(answers: readonly Answer[], window: Span): Verdict[] {
  const verdicts = answers.flatMap(({ cause, ...answer }): Verdict[] => {
    if (!cause) return [];
    const affected = affectedBy(cause.culprit, answer.links.map(({ about }) => about).reverse());
    return [{ ...answer, cause, confidence: confidenceOf(answer.links, cause), affected }];
  });
  const byCause = new Map<string, Verdict[]>();
  for (const verdict of bestFirst(verdicts, window)) {
    const key = causeKey(verdict.cause);
    byCause.get(key)?.push(verdict) ?? byCause.set(key, [verdict]);
  }
  const joined = [...byCause.values()].flatMap(([best, ...others]) => {
    if (!best) return [];
    const victims = [...best.affected, ...others.flatMap(({ cause, affected }) => [cause.culprit, ...affected])];
    return [{ ...best, affected: affectedBy(best.cause.culprit, victims) }];
  });
  return bestFirst(joined, window).slice(0, MOST_VERDICTS);
}
