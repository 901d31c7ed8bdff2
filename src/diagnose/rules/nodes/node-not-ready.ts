import type { Logs } from '../../../evidence/logs/logs.ts';
import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { kubeletDown, nodePressure, nodeUnhealthy, runtimeDown } from '../../causes/node.ts';
import { classifyNodeMessage } from '../../classify/node-messages.ts';
import { isConditionTaint, isStartUpTaint } from '../../classify/taints.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { clock, gist } from '../../wording.ts';

function underPressure(node: Resource, window: Span): Finding[] {
  const pressures = conditionsOf(node).filter(
    ({ type, verdict, since = 0 }) => type.endsWith('Pressure') && verdict === 'bad' && since <= window.to,
  );
  return pressures.map((condition) => ({
    links: [{ claim: `${node.title} has ${condition.type}`, evidence: [condition.cite()], about: node }],
    cause: {
      kind: nodePressure,
      summary: `${node.title} is under ${condition.type}.`,
      culprit: node,
      topic: condition.type,
      pace: 'stuck',
    },
  }));
}

function stillTainted(node: Resource, window: Span): Finding[] {
  const keys = node.field('spec.taints').items.map((taint) => taint.key('key').text ?? '');
  return keys
    .filter((key) => isStartUpTaint(key) && !isConditionTaint(key))
    .map((taint) => ({ links: [], next: { about: 'untainted', subject: node, taint, window } }));
}

function notReady(node: Resource, symptom: Link, window: Span, logs: Logs): Finding {
  const ready = conditionOf(node, 'Ready');
  const [booted, networked] = (['booted', 'networked'] as const).map(
    (about): Question => ({ about, subject: node, window }),
  ) as [Question, Question];
  const hasLogs = logs.ofNode(node.name, 'kubelet').length > 0;
  const missing = [
    hasLogs
      ? `The kernel's and systemd's log of ${node.name}: its kubelet's does not tell why.`
      : `kubelet.log and containerd.log from ${node.name}, to tell why.`,
  ];
  if (symptom.recovery) {
    const summary = `${node.title} was not Ready until ${clock(symptom.recovery.at)}.`;
    return {
      links: [symptom],
      next: [networked, booted],
      cause: { kind: nodeUnhealthy, summary, culprit: node, lead: true },
      missing,
    };
  }
  const { kind, what } = classifyNodeMessage(
    ready?.status === 'Unknown' ? 'Kubelet stopped posting' : (ready?.message ?? ''),
  );
  const links = [
    { ...symptom, claim: `${node.title} was not Ready: ${what ?? gist(ready?.message || 'it gives no reason')}` },
  ];
  if (!kind) return { links, next: networked };
  const summary = `${node.title} is not Ready${ready?.since ? ` since ${clock(ready.since)}` : ''}: ${what ?? gist(ready?.message ?? '')}.`;
  return {
    links,
    next: booted,
    cause: { kind, summary, culprit: node, topic: kind === nodeUnhealthy ? ready?.reason : 'node', pace: 'stuck' },
    missing,
  };
}

export const nodeNotReady = defineRule({
  name: 'node-not-ready',
  answers: ['ready'],
  kinds: ['Node'],
  causes: [kubeletDown, runtimeDown, nodePressure, nodeUnhealthy],
  async apply({ subject: node, window }, { logs }) {
    const symptom = notReadyLink(node, window, 'Ready');
    if (symptom) return [notReady(node, symptom, window, logs), ...underPressure(node, window)];
    return [...underPressure(node, window), ...stillTainted(node, window)];
  },
});
