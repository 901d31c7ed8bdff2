import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { controllerDown } from '../../causes/controller.ts';
import { nodeSelector } from '../../causes/schedule.ts';
import { describeLabels, hasLabels } from '../../classify/selectors.ts';
import type { Finding, Question, Window } from '../../rule.ts';
import { isControlPlaneNode } from '../scheduling/placement.ts';

const OVERDUE = 30_000;

/** The controller manager writes a workload's status at once, even if it can create no Pod. */
async function untouched(workload: Resource, window: Window, { objects }: Evidence): Promise<Finding | undefined> {
  const status = workload.key('status');
  const age = window.to - (workload.createdAt ?? window.to);
  // A Job whose Pods are refused keeps an empty status.
  if (workload.kind === 'Job' || !status.exists || status.entries.some(([, { value }]) => value) || age < OVERDUE)
    return undefined;
  const here = objects.beside(workload);
  const managers = (await here.list({ kind: 'Pod', namespace: 'kube-system' })).filter(({ name }) =>
    name.startsWith('kube-controller-manager'),
  );
  const nodes = await here.list({ kind: 'Node' });
  const claim = `${workload.title} has had no status written in ${formatDuration(age)}`;
  return {
    links: [{ claim, evidence: [status.cite()], about: workload, inferred: true }],
    next: managers.map((subject): Question => ({ about: 'ready', subject, window })),
    cause: {
      kind: controllerDown,
      summary: `kube-controller-manager has not acted on ${workload.title} in ${formatDuration(age)}.`,
      culprit: managers[0] ?? nodes.find(isControlPlaneNode) ?? (nodes.length === 1 ? nodes[0] : workload),
      topic: 'kube-controller-manager',
      fix: 'Find why kube-controller-manager stopped or lost its lease. envtest runs none.',
      avoid: ['Changing the workload: nothing has looked at it.'],
      pace: 'stuck',
    },
  };
}

/** A DaemonSet that wants no Pods counts as ready, which is not what a wait for it means. */
async function selectsNoNode(daemonSet: Resource, { objects }: Evidence): Promise<Finding | undefined> {
  const selector = daemonSet.field('spec.template.spec.nodeSelector');
  const desired = daemonSet.field('status.desiredNumberScheduled');
  if (desired.number !== 0 || selector.entries.length === 0) return undefined;
  const nodes = await objects.beside(daemonSet).list({ kind: 'Node' });
  if (nodes.length === 0 || nodes.some(({ labels }) => hasLabels(selector.strings, labels))) return undefined;
  const wanted = describeLabels(selector.strings);
  const claim = `${daemonSet.title} wants no Pods, as no Node matches its nodeSelector, ${wanted}`;
  return {
    links: [{ claim, evidence: [desired.cite(), selector.cite()], about: daemonSet, inferred: true }],
    cause: {
      kind: nodeSelector,
      summary: `${claim}.`,
      culprit: daemonSet,
      topic: daemonSet.name,
      fix: `Correct the nodeSelector of ${daemonSet.name}, or label a Node to match ${wanted}.`,
      pace: 'stuck',
    },
  };
}

/** Why a workload that a test waited for never tried to make a Pod. In a bare dump, both are often meant. */
export async function neverTried(workload: Resource, window: Window, evidence: Evidence): Promise<Finding | undefined> {
  if (window.isLookBack) return undefined;
  return (await untouched(workload, window, evidence)) ?? selectsNoNode(workload, evidence);
}
