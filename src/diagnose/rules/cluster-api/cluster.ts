import { conditionOf } from '../../../evidence/objects/conditions.ts';
import { healthOf } from '../../../evidence/objects/health.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { notProvisioned } from '../../causes/node.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import { CLUSTER_API } from '../../machines.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { ask } from './machine-parts.ts';

/** Infrastructure that is up this soon, or was asked for this recently, has not been held up. */
const PLAINLY_QUICK = 20_000;

function awaitingInfrastructure(
  cluster: Resource,
  infrastructure: Resource | undefined,
  symptom: Link,
  window: Span,
): Finding {
  const next = ask(window, 'reconciled', infrastructure, cluster);
  if (!infrastructure || (healthOf(infrastructure).state === 'ready' && !symptom.recovery))
    return { links: [symptom], next };
  const took = (symptom.recovery?.at ?? window.to) - (infrastructure.createdAt ?? 0);
  if (took <= PLAINLY_QUICK) {
    const summary = `Nothing was found broken: ${infrastructure.title} ${symptom.recovery ? 'took' : 'had been given'} only ${formatDuration(took)}.`;
    const cause = { kind: timeoutTooShort, summary, culprit: infrastructure, topic: infrastructure.kind };
    return {
      links: [{ ...symptom, inferred: true }],
      next,
      cause: { ...cause, pace: 'slow', lead: !symptom.recovery },
    };
  }
  const link = notReadyLink(infrastructure, window) ?? {
    claim: `${infrastructure.title} is not provisioned`,
    evidence: [infrastructure.cite()],
    about: infrastructure,
  };
  const summary = `${infrastructure.title} was not provisioned in time.`;
  return {
    links: [symptom, link],
    next,
    cause: {
      kind: notProvisioned,
      summary,
      culprit: infrastructure,
      topic: infrastructure.kind,
      pace: symptom.recovery ? 'slow' : 'stuck',
      // A provider that reports nothing may never have tried.
      lead: symptom.recovery !== undefined || healthOf(infrastructure).state === 'unknown',
    },
    missing: ["The infrastructure provider's log, or the cloud's activity log."],
  };
}

async function workersOf(cluster: Resource, objects: Objects): Promise<Resource[]> {
  const kinds = ['MachineDeployment', 'MachinePool', 'MachineSet', 'Machine'];
  return (await Promise.all(kinds.map((kind) => objects.children(cluster, kind)))).flat();
}

/** A Cluster comes up in order: topology, infrastructure, control plane, workers. The first that is late is followed. */
export const clusterRule = defineRule({
  name: 'cluster',
  answers: ['ready', 'joined', 'upgraded'],
  kinds: ['Cluster'],
  causes: [notProvisioned, timeoutTooShort],
  async apply(question, { objects }): Promise<Finding[] | Finding | undefined> {
    const { subject: cluster, window } = question;
    if (cluster.group !== CLUSTER_API) return undefined;
    const condition = question.about === 'ready' ? question.condition : undefined;
    const symptom = notReadyLink(cluster, window, ...(condition ? [condition] : []));
    const links = symptom ? [symptom] : [];
    const itself: Finding = { links, next: { about: 'reconciled', subject: cluster, window } };
    if (cluster.key('status').entries.length === 0) return itself;

    const [infrastructure, controlPlane] = await Promise.all(
      ['infrastructureRef', 'controlPlaneRef'].map((key) => objects.follow(cluster, cluster.key('spec').key(key))),
    );
    const unprovisioned =
      conditionOf(cluster, 'InfrastructureReady') && notReadyLink(cluster, window, 'InfrastructureReady');
    if (!infrastructure && !controlPlane && cluster.field('spec.topology').exists) return itself;
    if (unprovisioned) return awaitingInfrastructure(cluster, infrastructure, unprovisioned, window);
    if (!controlPlane && cluster.field('spec.topology').exists) return itself;

    const isUp = conditionOf(cluster, 'ControlPlaneInitialized')?.verdict !== 'bad';
    const onlyControlPlane = !isUp || /^ControlPlane/.test(condition ?? '');
    const parts = [
      controlPlane ?? [],
      onlyControlPlane && controlPlane ? [] : await workersOf(cluster, objects),
    ].flat();
    const below = parts.map((subject): Finding => {
      const next: Question =
        question.about === 'upgraded' ? { ...question, subject } : { about: question.about, subject, window };
      return { links, next };
    });
    const isTopologyStuck =
      conditionOf(cluster, 'TopologyReconciled')?.verdict === 'bad' || cluster.field('spec.paused').value === true;
    return [...below, ...(isTopologyStuck ? [itself] : [])];
  },
});

/** With every part healthy, a Cluster that is still not ready has a stale status. */
export const staleCluster = defineRule({
  name: 'stale-cluster',
  answers: ['ready'],
  kinds: ['Cluster'],
  general: true,
  causes: [],
  async apply({ subject, condition, window }) {
    const symptom =
      subject.group === CLUSTER_API ? notReadyLink(subject, window, ...(condition ? [condition] : [])) : undefined;
    return symptom && { links: [symptom], next: { about: 'reconciled', subject, window } };
  },
});
