import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import { healthOf } from '../../../evidence/objects/health.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import { machinesOf } from '../../machines.ts';
import type { Cause, Link, Span } from '../../rule.ts';
import { lastPoll, lengthOf, notReadyLink } from '../../window.ts';
import { clock } from '../../wording.ts';

export type Goal = 'joined' | 'ready';

/** When a Machine got its nodeRef. Its phase turns Running at that moment, and `lastUpdated` is the phase's time. */
function joinedAt(machine: Resource): number | undefined {
  const isRunning = machine.field('status.nodeRef').exists && machine.field('status.phase').text === 'Running';
  return isRunning ? machine.field('status.lastUpdated').time : undefined;
}

function reachedAt(machine: Resource, goal: Goal): number | undefined {
  if (goal === 'joined') return joinedAt(machine);
  return healthOf(machine).state === 'ready' ? conditionOf(machine, 'NodeHealthy', 'Ready')?.since : undefined;
}

/** A link saying that the Machine had not reached the goal when the wait ended, or nothing if it had. */
export function laggingLink(machine: Resource, goal: Goal, window: Span): Link | undefined {
  const nodeRef = machine.field('status.nodeRef');
  const about = machine;
  if (!nodeRef.exists) {
    const waiting = conditionOf(machine, 'NodeHealthy', 'Ready');
    return {
      claim: `${machine.title} has no nodeRef`,
      evidence: [waiting?.cite() ?? machine.field('status.phase').cite()],
      about,
    };
  }
  const joined = joinedAt(machine) ?? 0;
  if (joined > lastPoll(window)) {
    const recovery = { text: 'the Machine got its Node', at: joined };
    return {
      claim: `${machine.title} got its nodeRef only at ${clock(joined)}`,
      evidence: [machine.field('status.lastUpdated').cite()],
      about,
      recovery,
    };
  }
  if (goal === 'joined') return undefined;
  // In v1beta1 a Machine is Ready whatever its Node does.
  return notReadyLink(machine, window) ?? notReadyLink(machine, window, 'NodeHealthy');
}

/** The longest that a sibling took to reach the goal, counting only those that made it in time. */
async function normalDuration(
  machine: Resource,
  goal: Goal,
  window: Span,
  { objects }: Evidence,
): Promise<number | undefined> {
  const [owner] = await objects.owners(machine);
  const siblings = owner
    ? (await machinesOf(owner, objects)).filter((one) => one.id !== machine.id && !laggingLink(one, goal, window))
    : [];
  const durations = siblings
    .map((one) => (reachedAt(one, goal) ?? Number.NaN) - (one.createdAt ?? Number.NaN))
    .filter((time) => time >= 0);
  return durations.length > 0 ? Math.min(...durations) : undefined;
}

/** The longest time within the wait in which neither the Machine nor its parts changed. */
function longestPause(parts: readonly Resource[], window: Span): number {
  const times = parts.flatMap((part) => [
    part.createdAt,
    joinedAt(part),
    ...conditionsOf(part).map(({ since }) => since),
  ]);
  const start = Math.max(window.from, parts[0]?.createdAt ?? 0);
  const moments = [
    start,
    ...times.filter((time) => time !== undefined).filter((time) => time > start && time < window.to),
    window.to,
  ].sort((a, b) => a - b);
  return Math.max(...moments.map((time, index) => time - (moments[index - 1] ?? time)));
}

export type Progress = {
  /** `normal`: no slower than its siblings, or never paused for long. `unclear`: there is nothing to compare with. */
  pace: 'normal' | 'abnormal' | 'unclear';
  comparison?: Link;
  /** The finding, if nothing turns out to be broken. */
  tooShort?: Cause;
};

/** Was the Machine just on its way? Judged against its healthy siblings, or else by how steadily it advanced. */
export async function progressOf(
  machine: Resource,
  parts: readonly Resource[],
  goal: Goal,
  window: Span,
  evidence: Evidence,
): Promise<Progress> {
  const [reached, normal] = [reachedAt(machine, goal), await normalDuration(machine, goal, window, evidence)];
  const took = (reached ?? window.to) - (machine.createdAt ?? window.from);
  const pause = longestPause([machine, ...parts], window);
  const isSteady = pause <= lengthOf(window) * (reached ? 0.6 : 0.3);
  let pace: Progress['pace'] = isSteady ? 'normal' : 'unclear';
  if (normal !== undefined) pace = took <= 1.5 * normal + 15_000 ? 'normal' : 'abnormal';

  const spent = `${reached ? 'It took' : 'It had waited'} ${formatDuration(took)}`;
  const comparison: Link = {
    claim:
      normal === undefined
        ? `${spent}, and never paused for more than ${formatDuration(pause)}`
        : `${spent}; a healthy sibling took ${formatDuration(normal)}`,
    evidence: [machine.field('metadata.creationTimestamp').cite()],
    inferred: pace === 'normal',
  };
  if (pace === 'abnormal') return { pace, comparison };
  if (pace === 'unclear' && !reached) return { pace };
  const outcome = reached
    ? `got there ${formatDuration(Math.max(0, reached - window.to))} after`
    : 'was still advancing at the end of';
  const summary = `Nothing was found broken: ${machine.title} ${outcome} a wait of ${formatDuration(lengthOf(window))}.`;
  const isCertain = pace === 'normal' && (reached !== undefined || (normal !== undefined && took <= normal));
  return {
    pace,
    comparison: pace === 'normal' ? comparison : undefined,
    tooShort: { kind: timeoutTooShort, summary, culprit: machine, topic: 'Machine', pace: 'slow', lead: !isCertain },
  };
}
