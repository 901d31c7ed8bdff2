import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { crashed } from '../../causes/container.ts';
import { kubeletDown, nodePressure } from '../../causes/node.ts';
import { noCpu, nodeAffinity, noMemory, tooManyPods } from '../../causes/schedule.ts';
import { classifyNodeMessage } from '../../classify/node-messages.ts';
import type { CauseKind, Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { gist } from '../../wording.ts';
import { silentKubelet } from '../components/silent-kubelet.ts';
import { appOf, containersOf, hasRun, nodeOf } from './pods.ts';

const REFUSALS = new Map<string | undefined, CauseKind>([
  ['OutOfcpu', noCpu],
  ['OutOfmemory', noMemory],
  ['OutOfpods', tooManyPods],
  ['NodeAffinity', nodeAffinity],
]);

/** The kubelet evicted the Pod, or would not admit it. */
function turnedOut(pod: Resource, nodeName: string): Finding | undefined {
  const [reason, message] = [pod.field('status.reason').text, pod.field('status.message')];
  const isForNode = /node was low on|node had condition/i.test(message.text ?? '');
  const kind = reason === 'Evicted' ? (isForNode ? nodePressure : crashed) : REFUSALS.get(reason);
  if (!kind) return undefined;
  const claim = `${nodeName} ${reason === 'Evicted' ? 'evicted' : 'refused'} ${pod.title}: ${gist(message.text ?? reason ?? '')}`;
  const blamed =
    kind === nodePressure
      ? { culprit: { kind: 'Node', name: nodeName, cluster: pod.cluster }, topic: 'eviction' }
      : { culprit: pod, topic: appOf(pod) };
  return {
    links: [{ claim, evidence: [message.cite()], about: pod }],
    cause: { kind, summary: `${claim}.`, pace: 'stuck', ...blamed },
  };
}

/** A Node's trouble explains only the Pods that it can have held up. */
function isHeldUpBy(node: Resource, pod: Resource, window: Span): boolean {
  const [ready, trouble] = [conditionOf(node, 'Ready'), notReadyLink(node, window, 'Ready')];
  if (!ready || !trouble) return false;
  const needsPodNetwork = pod.field('spec.hostNetwork').value !== true;
  if (trouble.recovery) return needsPodNetwork && (conditionOf(pod, 'Ready')?.since ?? 0) >= trouble.recovery.at;
  const lacksOnlyNetwork = ready.status !== 'Unknown' && !classifyNodeMessage(ready.message).kind;
  return !lacksOnlyNetwork || (needsPodNetwork && !containersOf(pod).some(hasRun));
}

export const podOnNode = defineRule({
  name: 'pod-on-node',
  answers: ['ready', 'gone'],
  kinds: ['Pod'],
  causes: [nodePressure, kubeletDown, crashed, ...REFUSALS.values()],
  async apply({ about, subject: pod, window }, evidence): Promise<Finding | undefined> {
    const nodeName = pod.field('spec.nodeName');
    if (!nodeName.text || !notReadyLink(pod, window)) return undefined;
    const refusal = about === 'ready' ? turnedOut(pod, nodeName.text) : undefined;
    const node = await nodeOf(pod, evidence.objects);
    if (refusal || !node) return refusal;
    const links: Link[] = [
      {
        claim: `${pod.title} is ${about === 'gone' ? 'still there' : 'not Ready'}, on ${node.title}`,
        evidence: [nodeName.cite()],
        about: pod,
      },
    ];
    if (about === 'gone' && conditionOf(node, 'Ready')?.status !== 'Unknown') return undefined;
    if (isHeldUpBy(node, pod, window)) return { links, next: { about: 'ready', subject: node, window } };
    // A Node still reads Ready for a while after its kubelet or runtime has stopped.
    const isUntouched = containersOf(pod).every(
      (one) =>
        !hasRun(one) &&
        /^(?:ContainerCreating|PodInitializing|)$/.test(one.status.field('state.waiting.reason').text ?? ''),
    );
    if (!isUntouched) return undefined;
    const silent = await silentKubelet(pod, node, window, evidence);
    return { links, next: { about: 'booted', subject: node, window }, onlyIfExplained: !silent, ...silent };
  },
});

/** Where nothing explains a Pod, the trail still ends at the Pod and says what would. */
export const unexplainedPod = defineRule({
  name: 'unexplained-pod',
  answers: ['ready'],
  kinds: ['Pod'],
  general: true,
  causes: [],
  async apply({ subject: pod, window }, { events }): Promise<Finding | undefined> {
    const symptom = notReadyLink(pod, window);
    if (!symptom) return undefined;
    if (pod.deletingSince) return { links: [], next: { about: 'gone', subject: pod, window } };
    const hasEvents = (await events.about(pod)).length > 0;
    return { links: [symptom], missing: hasEvents ? [] : [`The Events of namespace ${pod.namespace}.`] };
  },
});
