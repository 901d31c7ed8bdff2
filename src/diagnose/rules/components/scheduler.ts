import type { Evidence } from '../../../evidence/evidence.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { schedulerDown } from '../../causes/schedule.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf, notReadyLink } from '../../window.ts';
import { clock } from '../../wording.ts';
import { isControlPlaneNode } from '../scheduling/placement.ts';
import { schedulerWord } from '../scheduling/unschedulable.ts';
import { claimsOf } from '../volumes/pod-volumes.ts';
import { containersOf, hasEnded } from '../workloads/pods.ts';
import { stoppedUnit, unitStates } from './units.ts';

const DEFAULT = 'default-scheduler';

/** Several control-plane nodes each run one, and any of them will do. */
export async function stoppedSchedulers({ logs }: Evidence): Promise<Finding | undefined> {
  const units = await unitStates(logs, ['kube-scheduler']);
  return units[0] && units.every(({ isDown }) => isDown) ? stoppedUnit(units[0], schedulerDown) : undefined;
}

/** A second scheduler goes by its name, or has it in its arguments or in the configuration that it mounts. */
async function runnersOf(scheduler: string, here: Objects): Promise<Resource[]> {
  const pods = (
    await here.list(scheduler === DEFAULT ? { kind: 'Pod', namespace: 'kube-system' } : { kind: 'Pod' })
  ).filter((pod) => !hasEnded(pod));
  if (scheduler === DEFAULT) return pods.filter((pod) => pod.name.startsWith('kube-scheduler'));
  const profiles = (await here.list({ kind: 'ConfigMap' })).filter((map) =>
    map.key('data').entries.some(([, { text }]) => text?.includes('schedulerName') && text.includes(scheduler)),
  );
  const isRunner = (pod: Resource): boolean =>
    pod.field('spec.schedulerName').text !== scheduler &&
    (pod.name.startsWith(scheduler) ||
      containersOf(pod).some(({ spec }) =>
        [...spec.key('command').items, ...spec.key('args').items].some(
          ({ text }) => text === `--scheduler-name=${scheduler}`,
        ),
      ) ||
      pod
        .field('spec.volumes')
        .items.some((volume) =>
          profiles.some(
            ({ name, namespace }) => namespace === pod.namespace && name === volume.field('configMap.name').text,
          ),
        ));
  const running = pods.filter(isRunner);
  return running.length > 0 ? running : here.list({ kind: 'Deployment', name: scheduler });
}

async function controlPlaneOf(here: Objects, lease?: Resource): Promise<Resource | undefined> {
  const nodes = await here.list({ kind: 'Node' });
  const holder = lease?.field('spec.holderIdentity').text?.split('_', 1)[0];
  return (
    nodes.find(({ name }) => name === holder) ??
    nodes.find(isControlPlaneNode) ??
    (nodes.length === 1 ? nodes[0] : undefined)
  );
}

async function withoutScheduler(pod: Resource, window: Span, evidence: Evidence): Promise<Finding> {
  const here = evidence.objects.beside(pod);
  const field = pod.field('spec.schedulerName');
  const scheduler = field.text ?? DEFAULT;
  const stopped = scheduler === DEFAULT ? await stoppedSchedulers(evidence) : undefined;
  if (stopped) return stopped;

  const runners = await runnersOf(scheduler, here);
  const broken = runners.filter((one) => notReadyLink(one, window) || one.field('spec.replicas').number === 0);
  const lease = await here.get({
    kind: 'Lease',
    namespace: 'kube-system',
    name: scheduler === DEFAULT ? 'kube-scheduler' : scheduler,
  });
  const renewed = lease?.field('spec.renewTime');
  const isStale =
    renewed?.time !== undefined && renewed.time < Math.min(window.to - 45_000, (pod.createdAt ?? 0) + 5000);
  const links: Link[] = [
    { claim: `It waits for ${scheduler}`, evidence: [field.cite()], inferred: !isStale && broken.length === 0 },
    ...(isStale
      ? [{ claim: `That scheduler last renewed its Lease at ${clock(renewed.time ?? 0)}`, evidence: [renewed.cite()] }]
      : []),
  ];
  const waited = window.to - (pod.createdAt ?? window.to);
  const isAbsent = scheduler !== DEFAULT && runners.length === 0;
  const hasLog = scheduler === DEFAULT && evidence.logs.files({ unit: 'kube-scheduler' }).length > 0;
  return {
    links,
    next:
      broken.length === runners.length
        ? broken.map((subject): Question => ({ about: 'ready', subject, window }))
        : undefined,
    cause: {
      kind: schedulerDown,
      summary: `${scheduler} has not looked at ${pod.title} in ${formatDuration(Math.max(0, waited))}${isAbsent ? ', and no Pod of such a scheduler is in the dump' : ''}.`,
      culprit: (scheduler === DEFAULT ? await controlPlaneOf(here, lease) : runners[0]) ?? pod,
      topic: scheduler,
      fix: isAbsent ? `Install ${scheduler}, or correct the Pod's schedulerName.` : undefined,
      pace: 'stuck',
      lead: !isStale && broken.length === 0 && waited < Math.min(60_000, lengthOf(window) / 2),
    },
    missing:
      isStale || isAbsent ? [] : [hasLog ? `The state of ${scheduler}'s process or Pod.` : `The log of ${scheduler}.`],
  };
}

export const noScheduler = defineRule({
  name: 'no-scheduler',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: [schedulerDown],
  async apply({ subject: pod, window }, evidence): Promise<Finding | undefined> {
    const isPending = pod.field('status.phase').text === 'Pending' && !pod.field('spec.nodeName').text;
    if (!isPending || pod.field('spec.schedulingGates').items.length > 0 || (await schedulerWord(pod, evidence)))
      return undefined;
    // While a volume is being made for it, the scheduler has chosen a Node and says nothing.
    const claims = await claimsOf(pod, evidence.objects);
    if (
      claims.some(
        ({ claim }) =>
          claim?.annotations['volume.kubernetes.io/selected-node'] && claim.field('status.phase').text === 'Pending',
      )
    )
      return undefined;
    const unseen: Link = {
      claim: `${pod.title} has no Node, and no word from a scheduler`,
      evidence: [pod.field('status.phase').cite()],
      about: pod,
    };
    const finding = await withoutScheduler(pod, window, evidence);
    return { ...finding, links: [unseen, ...finding.links] };
  },
});
