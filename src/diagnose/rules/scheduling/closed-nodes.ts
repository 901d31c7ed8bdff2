import type { Resource } from '../../../evidence/objects/resource.ts';
import { cordoned, nodeAffinity, nodeSelector, untoleratedTaint } from '../../causes/schedule.ts';
import type { Rejection } from '../../classify/scheduler-messages.ts';
import { taintIn } from '../../classify/scheduler-messages.ts';
import { describeLabels, describeRequirement } from '../../classify/selectors.ts';
import { isStartUpTaint } from '../../classify/taints.ts';
import type { Cause, CauseKind, Finding, Link, Span } from '../../rule.ts';
import { listed } from '../../wording.ts';
import { appOf } from '../workloads/pods.ts';
import { affinityTerms, CONTROL_PLANE_ROLE, fitsSelector, isCordonedFor, untolerated } from './placement.ts';

const MOST_BROKEN_NODES = 10;
export const ALL_NODES = 'The Nodes as they were during the wait.';

export function unplaced(kind: CauseKind, pod: Resource, why: string, fix?: string): Cause {
  const summary = `${pod.title} cannot be scheduled: ${why}.`;
  return { kind, summary, culprit: pod, topic: appOf(pod), fix, pace: 'stuck' };
}

const namesOf = (nodes: readonly Resource[]): string => listed(nodes.map(({ name }) => name));

/** The Pod's own selector or affinity rules out every usable Node. With no Nodes to compare, the selector is the guess. */
export function matchesNoNode(pod: Resource, usable: readonly Resource[]): Finding | undefined {
  const [selector, terms] = [pod.field('spec.nodeSelector'), affinityTerms(pod)];
  const bySelector = selector.entries.length > 0 && !usable.some((node) => fitsSelector(pod, node));
  const [field, kind, what] = bySelector
    ? [selector, nodeSelector, 'nodeSelector']
    : [terms[0]?.entries[0]?.[1], nodeAffinity, 'node affinity'];
  if (!field) return undefined;
  const requirements = (term: (typeof terms)[number]): string =>
    [...term.key('matchExpressions').items, ...term.key('matchFields').items].map(describeRequirement).join(' and ');
  const wanted = bySelector ? describeLabels(selector.strings) : terms.map(requirements).join(' or ');
  const why = `no usable Node matches its ${what}, ${wanted}`;
  const evidence = [field.cite(), ...usable.slice(0, 1).map((node) => node.field('metadata.labels').cite())];
  return {
    links: [{ claim: `N${why.slice(1)}`, evidence, inferred: usable.length === 0 && bySelector && terms.length > 0 }],
    cause: unplaced(kind, pod, why, `Correct the ${what} of ${appOf(pod)}, or label a Node to match ${wanted}.`),
  };
}

/** Nodes that would take the Pod once they are set up or healthy. What holds them up is the deeper question. */
export function unfinishedNodes(pod: Resource, wanted: readonly Resource[], window: Span): Finding[] {
  return wanted
    .flatMap((node): Finding[] => {
      const taints = untolerated(pod, node);
      const keys = [...new Set(taints.map((taint) => taint.key('key').text ?? ''))];
      const [first] = taints;
      if (!first || !keys.every(isStartUpTaint)) return [];
      const claim = `It does not tolerate ${listed(keys)} on ${node.title}`;
      const links = [{ claim, evidence: [first.key('key').cite()] }];
      return keys.map((taint) => ({ links, next: { about: 'untainted', subject: node, taint, window } }));
    })
    .slice(0, MOST_BROKEN_NODES);
}

export function cordonedNodes(pod: Resource, wanted: readonly Resource[]): Finding | undefined {
  const nodes = wanted.filter((node) => isCordonedFor(pod, node) && untolerated(pod, node).length === 0);
  if (nodes.length === 0) return undefined;
  const why = `Node${nodes.length > 1 ? 's' : ''} ${namesOf(nodes)}, where it could run, ${nodes.length > 1 ? 'are' : 'is'} cordoned`;
  return {
    links: [{ claim: why, evidence: nodes.slice(0, 3).map((node) => node.field('spec.unschedulable').cite()) }],
    cause: unplaced(cordoned, pod, why, `Uncordon ${namesOf(nodes)}, and find what left the cordon there.`),
  };
}

export function taintedNodes(pod: Resource, wanted: readonly Resource[]): Finding | undefined {
  const tainted = wanted.flatMap((node) => {
    const taint = untolerated(pod, node).find(({ strings }) => !isStartUpTaint(strings.key ?? ''));
    return taint ? [{ node, taint }] : [];
  });
  if (tainted.length === 0) return undefined;
  const spelled = tainted.map(
    ({ taint: { strings } }) => `${strings.key}${strings.value ? `=${strings.value}` : ''}:${strings.effect}`,
  );
  const [taints, nodes] = [listed([...new Set(spelled)]), namesOf(tainted.map(({ node }) => node))];
  const link: Link = {
    claim: `It does not tolerate ${taints} on ${nodes}`,
    evidence: tainted.slice(0, 3).map(({ taint }) => taint.key('key').cite()),
  };
  const fix = `Remove ${taints} from ${nodes}, or tolerate it in ${appOf(pod)} if it belongs there.`;
  return { links: [link], cause: unplaced(untoleratedTaint, pod, `it does not tolerate ${taints} on ${nodes}`, fix) };
}

/**
 * The scheduler checks cordons and taints before labels. If it turned away more Nodes for those than the dump shows,
 * the one that the Pod wants may be among them, and nothing tells which of its objections matters.
 */
export function isUndecided(pod: Resource, rejections: readonly Rejection[], nodes: readonly Resource[]): boolean {
  const closed = rejections.filter(({ reason }) => /taint|were unschedulable/.test(reason));
  const unmatched = rejections.filter(({ reason }) => /Pod's node affinity|node selector/.test(reason));
  const shown = nodes.filter((node) => isCordonedFor(pod, node) || untolerated(pod, node).length > 0);
  const objections = rejections.filter((rejection) => !CONTROL_PLANE_ROLE.test(taintIn(rejection) ?? ''));
  const isOnlyClosed = closed.length + unmatched.length === rejections.length;
  return isOnlyClosed && objections.length > 1 && closed.reduce((sum, one) => sum + one.nodes, 0) > shown.length;
}

/** Where the Nodes were not collected, or have changed since, the scheduler's own words are all there is. */
export function byMessageAlone(pod: Resource, rejections: readonly Rejection[]): Finding | undefined {
  const having = (sign: RegExp): Rejection[] => rejections.filter(({ reason }) => sign.test(reason));
  const taints = having(/taint/).map(taintIn);
  const deliberate = taints.find((key) => key && !CONTROL_PLANE_ROLE.test(key) && !isStartUpTaint(key));
  if (deliberate) return { links: [], cause: unplaced(untoleratedTaint, pod, `it does not tolerate ${deliberate}`) };
  const unmatched = having(/node affinity|node selector/).length > 0 ? matchesNoNode(pod, []) : undefined;
  if (unmatched) return unmatched;
  if (having(/were unschedulable/).length > 0)
    return { links: [], cause: unplaced(cordoned, pod, 'the Nodes where it could run are cordoned') };
  if (taints.length === 0) return undefined;
  const key = taints.find((one) => one && isStartUpTaint(one)) ?? taints[0];
  const cause = unplaced(untoleratedTaint, pod, `it does not tolerate ${key ?? "the Nodes' taints"}`);
  return { links: [], cause: { ...cause, lead: !key || isStartUpTaint(key) }, missing: [ALL_NODES] };
}
