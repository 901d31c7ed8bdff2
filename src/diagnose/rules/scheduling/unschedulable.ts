import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import { cordoned, gated, nodeAffinity, nodeSelector, untoleratedTaint } from '../../causes/schedule.ts';
import type { Rejection } from '../../classify/scheduler-messages.ts';
import { rejectionsIn } from '../../classify/scheduler-messages.ts';
import { asLead } from '../../lead.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink, shareOf } from '../../window.ts';
import { clock, gist } from '../../wording.ts';
import { hasEnded, nodeOf } from '../workloads/pods.ts';
import {
  ALL_NODES,
  byMessageAlone,
  cordonedNodes,
  isUndecided,
  matchesNoNode,
  taintedNodes,
  unfinishedNodes,
  unplaced,
} from './closed-nodes.ts';
import { LATE_CAUSES, refusedByOpenNodes } from './full-nodes.ts';
import { placesFor } from './placement.ts';

export const ABOUT_CLAIMS = /persistentvolumeclaim|persistent volumes to bind|ephemeral volume|binding volumes/i;

/** What a scheduler last said of the Pod. A dump made from `kubectl describe` has it only in the Events. */
export async function schedulerWord(
  pod: Resource,
  { events }: Evidence,
): Promise<{ message: string; cite(): Citation } | undefined> {
  const condition = conditionOf(pod, 'PodScheduled');
  if (condition?.message) return condition;
  return (await events.about(pod)).findLast(({ reason }) => reason === 'FailedScheduling') ?? condition;
}

/** The scheduler counts each Node under its first objection and names none, so the Nodes are compared here. */
function obstacles(pod: Resource, rejections: Rejection[], nodes: Resource[], window: Span): Finding[] {
  const { usable, wanted } = placesFor(pod, nodes);
  const late = refusedByOpenNodes(pod, rejections, wanted);
  if (!late && nodes.length > 0 && wanted.length === 0) return [matchesNoNode(pod, usable) ?? []].flat();
  const unfinished = unfinishedNodes(pod, wanted, window);
  const [cordon, taint] = [cordonedNodes(pod, wanted), taintedNodes(pod, wanted)];
  // A cordon is a passing state, and a taint is meant to last: so the first is the likelier mistake.
  const ordered = late?.isFinal ? [late.finding, cordon, taint] : [cordon, late?.finding, taint];
  const [first, ...rest] = ordered.filter((finding) => finding !== undefined);
  if (unfinished.length > 0) return [...unfinished, ...(first ? [late?.isFinal ? first : asLead(first)] : [])];
  return first ? [first, ...rest.map((other) => asLead(other))] : [byMessageAlone(pod, rejections) ?? []].flat();
}

/** The Pod has its Node by now, but got it too late for the wait. */
async function scheduledLate(pod: Resource, window: Span, { events, objects }: Evidence): Promise<Finding | undefined> {
  const scheduled = conditionOf(pod, 'PodScheduled');
  const span = { from: pod.createdAt ?? window.to, to: scheduled?.since ?? 0 };
  const symptom = notReadyLink(pod, window);
  if (!scheduled || !symptom || shareOf(span, window) < 0.5) return undefined;
  // A Pod that still is not Ready, though it has had time since, has another problem.
  if (!symptom.recovery && span.to < window.to - 30_000) return undefined;
  const waited: Link = {
    claim: `${pod.title} had no Node until ${clock(span.to)}`,
    evidence: [scheduled.field.key('lastTransitionTime').cite()],
    about: pod,
    span,
    recovery: symptom.recovery,
  };
  const node = await nodeOf(pod, objects);
  const nodeReadyAt = (node && conditionOf(node, 'Ready')?.since) ?? 0;
  if (node && nodeReadyAt > span.from && Math.abs(span.to - nodeReadyAt) <= 30_000) {
    const until = { from: window.from, to: Math.max(window.from, Math.min(window.to, nodeReadyAt)) };
    return { links: [waited], next: { about: 'ready', subject: node, window: until } };
  }
  const event = (await events.about(pod)).findLast(({ reason }) => reason === 'FailedScheduling');
  if (!event) return { links: [waited], missing: ["The Pod's Events, for what the scheduler objected to."] };
  const rejections = rejectionsIn(event.message);
  const found = refusedByOpenNodes(pod, rejections, [])?.finding ?? byMessageAlone(pod, rejections);
  return {
    links: [waited, { claim: `The scheduler said: ${describe(rejections)}`, evidence: [event.cite()] }],
    cause: found?.cause && {
      ...found.cause,
      summary: found.cause.summary.replace('cannot', 'could not'),
      pace: 'slow',
      span,
    },
  };
}

const describe = (rejections: Rejection[]): string =>
  gist(rejections.map(({ nodes, reason }) => (nodes ? `${nodes} ${reason}` : reason)).join(', '));

export const unschedulable = defineRule({
  name: 'unschedulable',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: [...LATE_CAUSES, nodeSelector, nodeAffinity, untoleratedTaint, cordoned, gated],
  async apply({ subject: pod, window }, evidence): Promise<Finding[] | Finding | undefined> {
    if (hasEnded(pod)) return undefined;
    if (pod.field('spec.nodeName').text) return scheduledLate(pod, window, evidence);
    const gate = pod.field('spec.schedulingGates').key(0).key('name');
    if (gate.text) {
      const links = [
        { claim: `${pod.title} has the scheduling gate ${gate.text}`, evidence: [gate.cite()], about: pod },
      ];
      return { links, cause: unplaced(gated, pod, `nothing has removed its gate ${gate.text}`) };
    }
    const said = await schedulerWord(pod, evidence);
    if (!said) return undefined;
    const rejections = rejectionsIn(said.message);
    const symptom: Link = {
      claim: `${pod.title} has no Node${said.message ? `: ${describe(rejections)}` : ''}`,
      evidence: [said.cite()],
      about: pod,
    };
    if (ABOUT_CLAIMS.test(said.message)) return undefined;
    const nodes = await evidence.objects.beside(pod).list({ kind: 'Node' });
    const isOpen = isUndecided(pod, rejections, nodes);
    return obstacles(pod, rejections, nodes, window)
      .map((finding) => (isOpen ? asLead(finding, ALL_NODES) : finding))
      .map((finding) => ({ ...finding, links: [symptom, ...finding.links] }));
  },
});
