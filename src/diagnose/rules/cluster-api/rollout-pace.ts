import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { healedLate, lengthOf } from '../../window.ts';
import { clock, plural } from '../../wording.ts';
import { ask } from './machine-parts.ts';
import { isSteady, longestPause } from './machine-progress.ts';

/** Machines are replaced one at a time, so a rollout can outlast the wait with every Machine on time. */
export function stillRolling(group: Resource, all: Resource[], shortfall: Link, window: Span): Finding | undefined {
  const made = all.filter(({ createdAt = 0 }) => createdAt > window.from);
  if (!made.some(({ createdAt = 0 }) => createdAt > window.to - lengthOf(window) / 3)) return undefined;
  const summary = `${group.title} was still advancing: it made ${plural(made.length, 'Machine')} during the wait, the last near its end.`;
  const pause = longestPause(all, window);
  const steady: Link = {
    claim: `Its Machines never paused for more than ${formatDuration(pause)}`,
    evidence: made.slice(-1).map((one) => one.field('metadata.creationTimestamp').cite()),
    inferred: true,
  };
  return {
    links: [shortfall, steady],
    cause: {
      kind: timeoutTooShort,
      summary,
      culprit: group,
      topic: group.kind,
      pace: 'slow',
      lead: !isSteady(all, window),
    },
  };
}

/** The dump shows nothing left to do, but the rollout or scaling ended only after the wait did. */
export function finishedLate(group: Resource, all: Resource[], window: Span): Finding | undefined {
  const done = ['RollingOut', 'ScalingDown', 'ScalingUp']
    .map((type) => conditionOf(group, type))
    .find((one) => one && healedLate(one, window));
  if (!done?.since) return undefined;
  const late = formatDuration(Math.max(0, done.since - window.to));
  const link: Link = {
    claim: `${group.title} was ${done.type} until ${clock(done.since)}`,
    evidence: [done.field.key('lastTransitionTime').cite()],
    about: group,
    inferred: true,
    recovery: { text: `the ${group.kind} finished`, at: done.since },
  };
  return {
    links: [link],
    next: ask(window, 'reconciled', group),
    cause: {
      kind: timeoutTooShort,
      summary: `Nothing was found broken: ${group.title} finished ${late} after a wait of ${formatDuration(lengthOf(window))}.`,
      culprit: group,
      topic: group.kind,
      pace: 'slow',
      lead: !isSteady([group, ...all], window),
    },
  };
}
