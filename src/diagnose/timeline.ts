import { conditionsOf } from '../evidence/objects/conditions.ts';
import type { ObjectRef } from '../evidence/objects/resource.ts';
import { Resource } from '../evidence/objects/resource.ts';
import type { Citation } from '../formats/citation.ts';
import { formatDuration } from '../formats/go-duration.ts';
import type { Investigation } from './investigate.ts';
import type { Link } from './rule.ts';
import { gist } from './wording.ts';

export type TimelineEntry = {
  at: number;
  until?: number;
  type: 'step' | 'wait' | 'object' | 'condition' | 'pull' | 'restart' | 'event' | 'cause';
  about?: ObjectRef;
  text: string;
  decisive?: boolean;
  evidence?: Citation;
};

const MOST_STEPS = 40;
const SUMMARY_CONDITION = /^(?:Ready|PodScheduled|NodeHealthy|InfrastructureReady|Bootstrap(?:Config)?Ready)$/;

function stepsOf({ attempt, window, verdicts }: Investigation): TimelineEntry[] {
  const timed = (attempt?.test.steps ?? []).filter(({ at, text }) => at !== undefined && /\p{L}/u.test(text));
  const entries = timed.map(({ at = 0, text, citation }, index): TimelineEntry => {
    const next = timed[index + 1]?.at;
    return {
      at,
      until: at < window.to ? Math.min(next ?? window.to, window.to) : next,
      type: 'step',
      text: gist(text),
      evidence: citation,
    };
  });
  const failedAt = entries.findLastIndex(({ at }) => at < window.to);
  const failing = entries[failedAt];
  if (failing && !verdicts[0]?.cause.span) failing.decisive = true;
  return entries.slice(Math.max(0, failedAt + 1 - MOST_STEPS), failedAt + 4);
}

function historyOf(resource: Resource): TimelineEntry[] {
  const entry = (
    type: TimelineEntry['type'],
    at: number | undefined,
    text: string,
    by: { cite(): Citation },
  ): TimelineEntry[] => (at === undefined ? [] : [{ at, type, about: resource, text, evidence: by.cite() }]);
  const restarts = resource.field('status.containerStatuses').items.flatMap((status) => {
    const ended = status.field('lastState.terminated');
    return entry(
      'restart',
      ended.key('finishedAt').time,
      `container ${status.key('name').text} ended: ${ended.key('reason').text}`,
      ended,
    );
  });
  const conditions = conditionsOf(resource)
    .filter(({ type, superseded }) => SUMMARY_CONDITION.test(type) && !superseded)
    // Every object starts out with its conditions False, which is no news.
    .filter(({ verdict, since = 0 }) => verdict === 'good' || since - (resource.createdAt ?? 0) > 10_000)
    .flatMap(({ type, status, since, field }) =>
      entry('condition', since, `${type}=${status}`, field.key('lastTransitionTime')),
    );
  return [
    ...entry('object', resource.createdAt, 'created', resource.field('metadata.creationTimestamp')),
    ...entry('object', resource.deletingSince, 'deletion began', resource.field('metadata.deletionTimestamp')),
    ...conditions,
    ...restarts,
  ];
}

/** The test's steps, the wait, and what the chain's objects did, on one clock. */
export function timelineOf(investigation: Investigation, chain: readonly Link[]): TimelineEntry[] {
  const { window, isTimed, verdicts } = investigation;
  const cause = verdicts[0]?.cause;
  const resources = new Set(chain.map(({ about }) => about).filter((about) => about instanceof Resource));
  const entries = [...stepsOf(investigation), ...[...resources].flatMap(historyOf)];
  if (isTimed && window.to > window.from) {
    entries.push({
      at: window.from,
      until: window.to,
      type: 'wait',
      text: `the test waited ${formatDuration(window.to - window.from)}, then gave up`,
    });
  }
  if (cause?.span) {
    const link = chain.findLast(({ span }) => span === cause.span) ?? chain.at(-1);
    const type = cause.kind.code.startsWith('image/') ? 'pull' : 'cause';
    const { from: at, to: until } = cause.span;
    entries.push({
      at,
      until,
      type,
      about: cause.culprit,
      text: link?.claim ?? cause.summary,
      decisive: true,
      evidence: link?.evidence[0],
    });
  }
  return entries.sort((a, b) => a.at - b.at);
}
