import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import type { Link, Span } from '../../rule.ts';
import { lastPoll, notReadyLink } from '../../window.ts';
import { containersOf } from '../workloads/pods.ts';

/** From a Pod's creation to its first container's start, when nothing holds it up. */
const PROMPT_START = 20_000;
const FEWEST_STEPS = 2;

/** The Pod waited long for a Node, a volume or an image. That is no part of a normal pace. */
export function wasHeldUp(pod: Resource): boolean {
  const state = containersOf(pod)[0]?.status.key('state');
  const started = state?.field('running.startedAt').time ?? state?.field('terminated.startedAt').time;
  return started !== undefined && started - (pod.createdAt ?? started) > PROMPT_START;
}

/** The kubelet was not to probe the Pod until the wait was over. */
function notYetProbed(pod: Resource, window: Span): Link | undefined {
  for (const { name, spec, status } of containersOf(pod)) {
    const started = status.field('state.running.startedAt').time;
    const delay = spec.field('readinessProbe.initialDelaySeconds');
    if (!started || !delay.number || started + delay.number * 1000 <= lastPoll(window)) continue;
    const claim = `Container ${name} of ${pod.title} is first probed ${delay.number}s after its start, too late for the wait`;
    return { claim, evidence: [delay.cite()], about: pod, inferred: true };
  }
  return undefined;
}

/** Pods kept turning Ready one after another, and none of the rest was overdue. */
function oneAfterAnother(pods: readonly Resource[], late: readonly Resource[], window: Span): Link | undefined {
  const steps = pods.flatMap((pod) => {
    const ready = conditionOf(pod, 'Ready');
    const { createdAt = 0 } = pod;
    return !late.includes(pod) && ready?.since && ready.since >= window.from
      ? [{ ready, took: ready.since - createdAt }]
      : [];
  });
  const slowest = Math.max(0, ...steps.map(({ took }) => took));
  const isRecent = (time = 0): boolean => window.to - time <= 1.5 * slowest + 2000;
  const first = Math.min(...steps.map(({ ready }) => ready.since ?? 0));
  const isInTurn = late.every(({ createdAt = 0 }) => createdAt >= first && isRecent(createdAt));
  if (steps.length < FEWEST_STEPS || !isInTurn || !steps.some(({ ready }) => isRecent(ready.since))) return undefined;
  return {
    claim: `${steps.length} Pods turned Ready in turn during the wait, each within ${formatDuration(slowest)}, and the next was not overdue`,
    evidence: steps.slice(0, 3).map(({ ready }) => ready.field.key('lastTransitionTime').cite()),
    inferred: true,
  };
}

/** Shows that these Pods, though not all Ready yet, were on schedule when the wait ended. */
export function onSchedule(pods: readonly Resource[], window: Span): Link | undefined {
  const late = pods.filter((pod) => notReadyLink(pod, window));
  if (late.length === 0 || pods.some(wasHeldUp)) return undefined;
  const delays = late.map((pod) => notYetProbed(pod, window));
  return oneAfterAnother(pods, late, window) ?? (delays.every(Boolean) ? delays[0] : undefined);
}
