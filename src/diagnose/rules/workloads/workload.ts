import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { zeroReplicas } from '../../causes/config.ts';
import { controllerDown, controllerError } from '../../causes/controller.ts';
import { nodeSelector } from '../../causes/schedule.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { gist } from '../../wording.ts';
import { missingPods } from './missing-pods.ts';
import { neverTried } from './no-pods.ts';
import { hasEnded, podsOf, representatives } from './pods.ts';

const revisionOf = (replicaSet: Resource): number =>
  Number(replicaSet.annotations['deployment.kubernetes.io/revision'] ?? 0);

/** The object that creates the workload's Pods: of a Deployment, its newest ReplicaSet. */
async function creatorOf(workload: Resource, window: Span, { objects }: Evidence): Promise<Resource> {
  if (workload.kind !== 'Deployment') return workload;
  const replicaSets = (await objects.children(workload, 'ReplicaSet')).filter(
    ({ createdAt = 0 }) => createdAt <= window.to,
  );
  replicaSets.sort((a, b) => revisionOf(b) - revisionOf(a) || (b.createdAt ?? 0) - (a.createdAt ?? 0));
  return replicaSets[0] ?? workload;
}

function scaledToZero(workload: Resource, pods: Resource[], window: Span): Finding[] {
  const replicas = workload.field('spec.replicas');
  const links = [{ claim: `${workload.title} is scaled to zero`, evidence: [replicas.cite()], about: workload }];
  const leaving = pods.filter((pod) => pod.deletingSince);
  return [
    {
      links,
      next: representatives(leaving).map((pod): Question => ({ about: 'gone', subject: pod, window })),
      cause: {
        kind: zeroReplicas,
        summary: `${workload.title} is scaled to zero, so it has no Pods.`,
        culprit: workload,
        topic: workload.name,
        fix: `Scale ${workload.title} up, and find what set its replicas to 0.`,
        pace: 'stuck',
      },
    },
  ];
}

/** A Job's Pods are often deleted with its failure, which leaves only its own word. */
function failedJob(job: Resource, symptom: Link): Finding[] {
  const failed = conditionOf(job, 'Failed');
  if (failed?.verdict !== 'bad') return [];
  const summary = `${job.title} failed: ${gist(failed.message || failed.reason)}.`;
  return [
    {
      links: [symptom],
      cause: { kind: controllerError, summary, culprit: job, topic: failed.reason, lead: true },
      missing: [`The Pods of ${job.title} and their logs. With restartPolicy Never they are kept after it fails.`],
    },
  ];
}

export const workloadRule = defineRule({
  name: 'workload',
  answers: ['ready'],
  kinds: ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet', 'Job'],
  causes: [zeroReplicas, controllerError, controllerDown, nodeSelector],
  async apply({ subject: workload, window }, evidence): Promise<Finding[]> {
    const ask = (about: 'ready' | 'gone' | 'reconciled', subject: Resource): Question => ({ about, subject, window });
    if (workload.deletingSince && workload.deletingSince <= window.to)
      return [{ links: [], next: ask('gone', workload) }];
    const all = (await podsOf(workload, evidence.objects)).filter(({ createdAt = 0 }) => createdAt <= window.to);
    if (workload.field('spec.replicas').number === 0) return scaledToZero(workload, all, window);

    const idle = all.length === 0 ? await neverTried(workload, window, evidence) : undefined;
    if (idle) return [idle];

    const creator = await creatorOf(workload, window, evidence);
    const isOwn = (pod: Resource): boolean =>
      creator === workload || pod.field('metadata.ownerReferences').key(0).key('name').text === creator.name;
    const live = all.filter((pod) => !hasEnded(pod));
    const current = (workload.kind === 'Job' ? all : live).filter(isOwn);
    const stated = notReadyLink(workload, window);
    if (workload.kind === 'Job' && !stated) return [];
    const unready = current.filter((pod) => notReadyLink(pod, window));
    const [first] = unready;
    const symptom: Link | undefined =
      stated ??
      (first && { claim: `${workload.title} runs ${first.title}`, evidence: [first.cite()], about: workload });
    const through = (pod: Resource): Finding => ({
      links: symptom ? [symptom] : [],
      next: ask((pod.deletingSince ?? Number.POSITIVE_INFINITY) <= window.to ? 'gone' : 'ready', pod),
    });
    // A Pod that is Ready at this moment may still be restarting, or cut off from what it calls.
    const throughReady = representatives(current).map((pod) => ({ ...through(pod), onlyIfExplained: true }));
    if (!symptom) return throughReady;

    const lacking = await missingPods(creator, current, window, evidence);
    const ofCreator = lacking.map((finding) => ({ ...finding, links: [symptom, ...finding.links] }));
    if (unready.length > 0 || lacking.length > 0) return [...representatives(unready).map(through), ...ofCreator];

    // Old Pods that will not leave hold a rollout up, and failed ones tell why there are no others.
    const others = all.filter((pod) => !current.includes(pod) && notReadyLink(pod, window));
    const hasPods = await evidence.objects.beside(workload).collected('Pod', workload.namespace);
    return [
      ...representatives(others).map(through),
      ...throughReady,
      ...failedJob(workload, symptom),
      {
        links: [symptom],
        next: others.length > 0 || symptom.recovery ? undefined : ask('reconciled', workload),
        missing: hasPods ? [] : [`The Pods and Events of namespace ${workload.namespace}.`],
      },
    ];
  },
});

export const cronJobRule = defineRule({
  name: 'cron-job',
  answers: ['ready'],
  kinds: ['CronJob'],
  causes: [],
  async apply({ subject: cronJob, window }, { objects }): Promise<Finding> {
    const [job] = (await objects.children(cronJob, 'Job'))
      .filter(({ createdAt = 0 }) => createdAt <= window.to)
      .sort((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0));
    const reconciled: Question = { about: 'reconciled', subject: cronJob, window };
    if (!job || !notReadyLink(job, window)) return { links: [], next: reconciled };
    return {
      links: [{ claim: `The last run of ${cronJob.title} is ${job.title}`, evidence: [job.cite()], about: cronJob }],
      next: [{ about: 'ready', subject: job, window }, reconciled],
    };
  },
});
