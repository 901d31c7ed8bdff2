import { conditionsOf } from '../../../evidence/objects/conditions.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { ObjectRef } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import { controlPlaneUnreachable } from '../../causes/controller.ts';
import { kubeletDown, nodePressure, nodeUnhealthy, runtimeDown } from '../../causes/node.ts';
import { classifyNodeMessage } from '../../classify/node-messages.ts';
import { nodeOfMachine } from '../../machines.ts';
import type { ChangedObject, Finding, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { clock, gist, titleOf } from '../../wording.ts';
import { changedLink, inOrderWritten, writesDuring } from './writes.ts';

const NODE_CONDITION = /\bNode\.\w+: ([^'\n]+)|(Node condition \w+ is \w+[^'\n]*)/;
const COMPONENT = /\* ((?:\w+PodHealthy|EtcdMemberHealthy|Control plane components): [^'\n]+)/;
const PROBE_FAILED =
  /Remote connection probe failed|Last successful probe at|connection to the workload cluster is down/;

/** The fault has passed, so the catalogue's advice for one that lasts does not fit. */
const REMEDY = {
  fix: "Find in that node's logs why it faltered at that moment. The controllers were right to record it.",
  avoid: ['Leaving these objects out of the check, or looking for a controller that writes too often.'],
};

type Sighting = { ref: ObjectRef; text: string; citation: Citation };

/** The Node's own conditions may show a blip that was over before the check looked. */
async function blipOf({ ref }: ChangedObject, window: Span, objects: Objects): Promise<Finding | undefined> {
  const machine = ref.kind === 'Machine' ? await objects.get(ref) : undefined;
  const node = machine && (await nodeOfMachine(machine, objects));
  // The check's first part waits for rest, so only a transition in its second half can be what broke it.
  const flipped =
    node &&
    conditionsOf(node).find(
      ({ since = 0 }) =>
        since > (window.from + window.to) / 2 && since <= window.to && since - (node.createdAt ?? 0) > 30_000,
    );
  if (!node || !flipped?.since) return undefined;
  const claim = `The ${flipped.type} condition of ${node.title} changed at ${clock(flipped.since)}, during the check`;
  return {
    links: [{ claim, evidence: [flipped.field.key('lastTransitionTime').cite()], about: node, inferred: true }],
    cause: {
      kind: flipped.type.endsWith('Pressure') ? nodePressure : nodeUnhealthy,
      summary: `${claim}.`,
      culprit: node,
      topic: flipped.type,
    },
  };
}

function explain({ ref, text, citation }: Sighting): Finding | undefined {
  const reported = NODE_CONDITION.exec(text);
  if (reported) {
    const message = gist(reported[1] ?? reported[2] ?? '');
    const { kind = nodeUnhealthy } = classifyNodeMessage(reported[0]);
    const summary = `The Node of ${titleOf(ref)} was unhealthy during the check: ${message}.`;
    return {
      links: [{ claim: `${titleOf(ref)} came to report of its Node: ${message}`, evidence: [citation], about: ref }],
      cause: { kind, summary, culprit: ref, topic: 'node' },
    };
  }
  if (!PROBE_FAILED.test(text)) {
    const component = ref.kind === 'Machine' ? COMPONENT.exec(text)?.[1] : undefined;
    const claim = `${titleOf(ref)} came to report ${gist(component ?? '')}`;
    const cause = { kind: nodeUnhealthy, summary: `${claim}.`, culprit: ref, topic: 'control plane' };
    return component ? { links: [{ claim, evidence: [citation], about: ref }], cause } : undefined;
  }
  const summary = `The management cluster lost its connection to the workload cluster during the check, and ${titleOf(ref)} recorded that.`;
  return {
    links: [{ claim: `${titleOf(ref)} came to report: ${gist(text)}`, evidence: [citation], about: ref }],
    cause: { kind: controlPlaneUnreachable, summary, culprit: ref, topic: 'api-server' },
  };
}

/** Objects rightly change when something beneath them falters, however briefly. Then that is the cause. */
export const passingFault = defineRule({
  name: 'passing-fault',
  answers: ['stable'],
  causes: [runtimeDown, kubeletDown, nodePressure, nodeUnhealthy, controlPlaneUnreachable],
  async apply({ changed, window }, { objects }) {
    const changes = await writesDuring(changed, objects);
    const ordered = inOrderWritten(changed);
    const sightings: Sighting[] = [
      ...changes
        .filter(({ field }) => field.endsWith('.message'))
        .map((change) => ({ ref: change.resource, text: change.to ?? '', citation: change.cite() })),
      ...ordered.flatMap(({ ref, diff }) =>
        (diff?.added ?? []).map((citation) => ({ ref, text: citation.quote, citation })),
      ),
    ];
    // Owners repeat what their Machines report, so a Machine's own word on its Node comes first.
    const isFirstHand = ({ ref, text }: Sighting): number => +(ref.kind === 'Machine' && NODE_CONDITION.test(text));
    let finding = sightings
      .toSorted((a, b) => isFirstHand(b) - isFirstHand(a))
      .map(explain)
      .find(Boolean);
    for (const one of ordered) finding ??= await blipOf(one, window, objects);
    return (
      finding && {
        ...finding,
        cause: finding.cause && { ...finding.cause, ...REMEDY },
        links: [changedLink(changed), ...finding.links],
        changes: changes.length > 0 ? changes : undefined,
      }
    );
  },
});
