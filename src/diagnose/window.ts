import type { Condition } from '../evidence/objects/conditions.ts';
import { conditionOf } from '../evidence/objects/conditions.ts';
import { describeCondition, healthOf } from '../evidence/objects/health.ts';
import type { Resource } from '../evidence/objects/resource.ts';
import type { Link, Span } from './rule.ts';
import { clock } from './wording.ts';

/** The wait's last look may have been one polling interval before its end, and transition times drop fractions. */
export const lastPoll = ({ from, to }: Span): number => to - Math.min(10_000, (to - from) / 12);

export const lengthOf = ({ from, to }: Span): number => to - from;

/** How much of the wait lies within `span`, from 0 to 1. */
export function shareOf(span: Span, window: Span): number {
  const overlap = Math.min(span.to, window.to) - Math.max(span.from, window.from);
  return Math.max(0, overlap) / Math.max(1, lengthOf(window));
}

/** Dumps come after the failure, so a condition that is good now may have turned good too late. */
export function healedLate(condition: Condition, window: Span): boolean {
  return condition.verdict === 'good' && (condition.since ?? 0) > lastPoll(window);
}

/**
 * A link saying that the object was not ready when the wait ended, or nothing if it was.
 * With `types`, the first of those conditions decides; otherwise the object's health does.
 */
export function notReadyLink(resource: Resource, window: Span, ...types: string[]): Link | undefined {
  const health = healthOf(resource);
  const asked = conditionOf(resource, ...types);
  const condition = asked ?? health.condition ?? conditionOf(resource, 'MachinesReady', 'Available');
  if (asked ? asked.verdict !== 'good' : health.state !== 'ready' && health.state !== 'unknown') {
    const since = (asked ?? health.condition)?.since;
    return {
      claim: `${resource.title} ${asked ? `has ${describeCondition(asked)}` : health.summary}`,
      evidence: [(asked ?? health).cite()],
      about: resource,
      span: since === undefined || since > window.to ? undefined : { from: since, to: window.to },
    };
  }
  if (!condition?.since || !healedLate(condition, window)) return undefined;
  const isAdjective = /^[A-Z][a-z]+$/.test(condition.type);
  return {
    claim: `${resource.title} ${isAdjective ? `was not ${condition.type}` : `had no ${condition.type}=True`} until ${clock(condition.since)}`,
    evidence: [condition.field.key('lastTransitionTime').cite()],
    about: resource,
    span: { from: Math.min(condition.since, resource.createdAt ?? window.from), to: condition.since },
    recovery: {
      text: `the ${resource.kind}${isAdjective ? ` turned ${condition.type}` : `'s ${condition.type} turned True`}`,
      at: condition.since,
    },
  };
}
