import { conditionsOf } from '../evidence/objects/conditions.ts';
import { Resource } from '../evidence/objects/resource.ts';
import { formatDuration } from '../formats/go-duration.ts';
import type { Investigation } from './investigate.ts';
import type { Link, Span } from './rule.ts';

export type Pace = { pace: 'slow' | 'stuck' | 'unknown'; reason?: string };

function recoveryOf(links: readonly Link[], window: Span): string | undefined {
  // A Machine only mirrors its Node.
  const recovered = links.filter((link) => link.recovery);
  const recovery = (recovered.find(({ about }) => about?.kind === 'Node') ?? recovered[0])?.recovery;
  if (!recovery) return undefined;
  const late = recovery.at - window.to;
  return `${recovery.text} ${late < 500 ? 'just as' : `${formatDuration(late)} after`} the test gave up`;
}

function lastProgress(links: readonly Link[], window: Span): number {
  const resources = links.map(({ about }) => about).filter((about) => about instanceof Resource);
  const times = resources.flatMap((resource) => [
    resource.createdAt,
    resource.deletingSince,
    ...conditionsOf(resource).map(({ since }) => since),
  ]);
  return Math.max(window.from, ...times.filter((time) => time !== undefined).filter((time) => time <= window.to));
}

/** Slow or stuck: would more time have helped? The rule that names the cause knows; this says how it shows. */
export function paceOf({ of, verdicts: [best], window, isTimed }: Investigation): Pace {
  if (!best?.cause.pace || best.confidence === 'possible') return { pace: 'unknown' };
  if (of === 'dump') {
    const reason =
      best.cause.pace === 'slow'
        ? 'Slow, not stuck: it was still under way when the dump was taken.'
        : 'Stuck, not slow: more time will not help.';
    return { pace: best.cause.pace, reason };
  }
  // Whatever the cause, more time would have done if the chain recovered and no part of it stayed broken.
  const staysBroken = best.links.some(({ span, recovery }) => span && !recovery && span.to >= window.to);
  // A container that keeps restarting is Ready between two ends.
  const restarts = /^(?:container|probe)\//.test(best.cause.kind.code);
  if (best.cause.pace === 'slow' || (isTimed && !staysBroken && !restarts && recoveryOf(best.links, window))) {
    return {
      pace: 'slow',
      reason: `Slow, not stuck: ${(isTimed && recoveryOf(best.links, window)) || 'it was still under way when the test gave up'}.`,
    };
  }
  const still = window.to - lastProgress(best.links, window);
  const waited = window.to - window.from;
  const part = still > waited - 2000 ? 'during the wait' : `in the wait's last ${formatDuration(still)}`;
  const isLong = isTimed && still >= waited / 3 && still >= 5000;
  return {
    pace: 'stuck',
    reason: `Stuck, not slow: ${isLong ? `nothing advanced ${part}` : 'more time would not have helped'}.`,
  };
}
