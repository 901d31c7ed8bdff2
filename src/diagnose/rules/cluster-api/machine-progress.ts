import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import { healthOf } from '../../../evidence/objects/health.ts';
import { latestTimeOf } from '../../../evidence/objects/latest-time.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import { machinesOf } from '../../machines.ts';
import type { Cause, Link, Span } from '../../rule.ts';
import { lastPoll, lengthOf, notReadyLink } from '../../window.ts';
import { clock } from '../../wording.ts';
import type { Parts } from './machine-parts.ts';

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

async function siblingsOf(machine: Resource, { objects }: Evidence): Promise<Resource[]> {
  const [owner] = await objects.owners(machine);
  return owner ? (await machinesOf(owner, objects)).filter(({ id }) => id !== machine.id) : [];
}

/** The median time in which siblings reached the goal, counting only those that made it in time. */
function normalDuration(siblings: readonly Resource[], goal: Goal, window: Span): number | undefined {
  const durations = siblings
    .filter((one) => !laggingLink(one, goal, window))
    .map((one) => (reachedAt(one, goal) ?? Number.NaN) - (one.createdAt ?? Number.NaN))
    .filter((time) => time >= 0);
  return durations.sort((a, b) => a - b)[Math.floor((durations.length - 1) / 2)];
}

/** The longest time within the span in which none of these objects changed. */
export function longestPause(objects: readonly Resource[], { from, to }: Span): number {
  const times = objects.flatMap((one) => [
    one.createdAt,
    one.deletingSince,
    joinedAt(one),
    ...conditionsOf(one).map(({ since }) => since),
  ]);
  const moments = [
    from,
    ...times.filter((time) => time !== undefined).filter((time) => time > from && time < to),
    to,
  ].sort((a, b) => a - b);
  return Math.max(...moments.map((time, index) => time - (moments[index - 1] ?? time)));
}

/** No step of a healthy Cluster API is worth calling a pause until it has taken this long. */
export const ORDINARY_STEP = 15_000;

/** Whether these objects kept changing all through the wait. */
export const isSteady = (objects: readonly Resource[], window: Span): boolean =>
  longestPause(objects, window) <= Math.max(ORDINARY_STEP, lengthOf(window) / 2);

/** In a bare dump no wait says how long the Machine had. Something around it must show that time passed after it last changed. */
export async function hasOutlived(machine: Resource, { objects }: Evidence): Promise<boolean> {
  const clusters = [machine.cluster, machine.field('spec.clusterName').text];
  const nodes = (await objects.list({ kind: 'Node' })).filter(({ cluster }) => clusters.includes(cluster));
  const around = [...nodes, ...(await objects.beside(machine).list({ namespace: machine.namespace }))];
  return around.some((other) => latestTimeOf(other) > latestTimeOf(machine) + 60_000);
}

export type Progress = {
  /** `normal`: no slower than its siblings, or never paused for long. `unclear`: there is nothing to compare with. */
  pace: 'normal' | 'abnormal' | 'unclear';
  comparison?: Link;
  /** The finding, if nothing turns out to be broken. */
  tooShort?: Cause;
};

/** Was the Machine just on its way? Judged against its healthy siblings, or else by how steadily it advanced. */
export async function progressOf(parts: Parts, goal: Goal, evidence: Evidence): Promise<Progress> {
  const { machine, config, host, node, window } = parts;
  const siblings = await siblingsOf(machine, evidence);
  const [reached, normal] = [reachedAt(machine, goal), normalDuration(siblings, goal, window)];
  const began = Math.max(window.from, machine.createdAt ?? 0);
  const took = (reached ?? window.to) - (machine.createdAt ?? window.from);
  const family = [machine, config, host, node].filter((part) => part !== undefined);
  const pause = longestPause(family, { from: began, to: window.to });
  const keptGoing = took <= ORDINARY_STEP || pause <= lengthOf(window) * (reached ? 0.6 : 0.3);
  let pace: Progress['pace'] = keptGoing ? 'normal' : 'unclear';
  // One pause longer than a sibling's whole start is abnormal, however young the Machine.
  if (normal !== undefined) pace = took <= 2 * normal + 10_000 && pause <= normal + 5000 ? 'normal' : 'abnormal';

  const spent = `${reached ? 'It took' : 'It had waited'} ${formatDuration(took)}`;
  const comparison: Link = {
    claim:
      normal === undefined
        ? `${spent}, and never paused for more than ${formatDuration(pause)}`
        : `${spent}; a healthy sibling took ${formatDuration(normal)}`,
    evidence: [machine.field('metadata.creationTimestamp').cite()],
    inferred: pace === 'normal',
  };
  // Start-up times say nothing of a Machine that had its Node before the wait, and fell ill later.
  const hadStarted = (joinedAt(machine) ?? window.to) < window.from;
  if (pace === 'abnormal') return { pace, comparison: hadStarted ? undefined : comparison };
  if (pace === 'unclear' && !reached) return { pace };
  const outcome = reached
    ? `got there ${formatDuration(Math.max(0, reached - window.to))} after`
    : 'was still advancing at the end of';
  const summary = `Nothing was found broken: ${machine.title} ${outcome} a wait of ${formatDuration(lengthOf(window))}.`;
  // A Machine that was made late, with no sibling to wait for, was held back or replaces one that failed.
  const beganLate =
    longestPause(siblings, { from: window.from, to: began }) > Math.max(ORDINARY_STEP, 0.4 * lengthOf(window));
  const isCertain =
    pace === 'normal' && !beganLate && (reached !== undefined || (normal !== undefined && took <= normal));
  return {
    pace,
    comparison: pace === 'normal' ? comparison : undefined,
    tooShort: { kind: timeoutTooShort, summary, culprit: machine, topic: 'Machine', pace: 'slow', lead: !isCertain },
  };
}
