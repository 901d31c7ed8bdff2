import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import { describeCondition } from '../../../evidence/objects/health.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { nodeUnhealthy } from '../../causes/node.ts';
import { schedulerDown } from '../../causes/schedule.ts';
import { classifyNodeMessage } from '../../classify/node-messages.ts';
import { isOfControlPlane } from '../../machines.ts';
import type { Finding } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { gist } from '../../wording.ts';
import type { Parts } from './machine-parts.ts';
import { ask } from './machine-parts.ts';

/** Each condition that a control plane writes on its Machines, and the static Pod that it is about. */
const COMPONENTS = new Map([
  ['APIServerPodHealthy', 'kube-apiserver'],
  ['ControllerManagerPodHealthy', 'kube-controller-manager'],
  ['SchedulerPodHealthy', 'kube-scheduler'],
  ['EtcdPodHealthy', 'etcd'],
  ['EtcdMemberHealthy', undefined],
]);

async function staticPodsOf({ machine, node }: Parts, objects: Objects): Promise<Resource[]> {
  if (!node || !isOfControlPlane(machine)) return [];
  const pods = await objects.beside(node).list({ kind: 'Pod', namespace: 'kube-system', linkedTo: node.name });
  return pods.filter((pod) => pod.name.endsWith(`-${node.name}`));
}

/** What the control plane found wrong on this Machine. `Unknown` only means that it could not look. */
function failedComponent({ machine, node }: Parts, readyPods: Resource[]): Partial<Finding> {
  const isStale = (type: string): boolean =>
    readyPods.some(({ name }) => name === `${COMPONENTS.get(type)}-${node?.name}`);
  const failed = conditionsOf(machine).find(
    ({ type, status }) => COMPONENTS.has(type) && status === 'False' && !isStale(type),
  );
  if (!failed) return {};
  const state = gist(describeCondition(failed));
  const isSaid = conditionOf(machine, 'Ready')?.message.includes(`${failed.type}: ${failed.message}`);
  return {
    closing: isSaid ? [] : [{ claim: `Its control plane reports ${state}`, evidence: [failed.cite()] }],
    cause: {
      kind: failed.type.startsWith('Scheduler') ? schedulerDown : nodeUnhealthy,
      summary: `Control-plane ${machine.title} has ${state}.`,
      culprit: node ?? machine,
      topic: failed.type,
      fix: `Find why in that component's log on ${(node ?? machine).name}. The control plane neither scales nor rolls out until it is healthy.`,
      avoid: ['A longer timeout, or a change to the control-plane controller: it is right to wait.'],
      pace: 'stuck',
    },
  };
}

/** Where the dump lacks the Node, the Machine's copy of its conditions is all there is. */
function fromCopiedCondition({ machine, window }: Parts): Finding | undefined {
  const copied = conditionOf(machine, 'NodeReady', 'NodeHealthy');
  if (!copied || copied.verdict === 'good') return undefined;
  const { kind = nodeUnhealthy } = classifyNodeMessage(copied.message);
  const isDeleted = /^Node(?:Deleted|NotFound)$/.test(copied.reason);
  return {
    links: [],
    next: [
      ...ask(window, 'booted', machine),
      { about: 'error', subject: machine, text: copied.message, citation: copied.cite(), window },
    ],
    cause: {
      kind,
      summary: `The Node of ${machine.title} is not healthy: ${gist(copied.message || copied.reason)}.`,
      culprit: machine,
      topic: copied.reason,
      fix: isDeleted ? 'Find what deleted the Node. Its kubelet does not register again until it restarts.' : undefined,
      pace: 'stuck',
      lead: kind === nodeUnhealthy && !isDeleted,
    },
  };
}

/** A Machine that has its Node is as healthy as that Node and, on a control plane, its static Pods and etcd member. */
export async function awaitingHealth(parts: Parts, { objects }: Evidence): Promise<Finding> {
  const { machine, config, host, node, window } = parts;
  const copied = node ? undefined : fromCopiedCondition(parts);
  // The control plane writes its Machines' health, which goes stale without it.
  const [controlPlane] = isOfControlPlane(machine) ? await objects.owners(machine) : [];
  const pods = await staticPodsOf(parts, objects);
  const unready = pods.filter((pod) => notReadyLink(pod, window));
  const late = [config, host].filter((part) => part && notReadyLink(part, window));
  return {
    links: [],
    ...(copied ??
      failedComponent(
        parts,
        pods.filter((pod) => !unready.includes(pod)),
      )),
    next: [
      ...[copied?.next ?? []].flat(),
      ...ask(window, 'ready', node, ...unready),
      ...ask(window, 'reconciled', ...late, machine, controlPlane),
    ],
    missing: node ? [] : ["The workload cluster's Nodes and Pods."],
  };
}
