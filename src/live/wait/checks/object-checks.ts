import { CLUSTER_API } from '../../../diagnose/machines.ts';
import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import { describeCondition, healthOf } from '../../../evidence/objects/health.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { InputError } from '../../../sources/input-error.ts';
import type { Kind } from '../../api/kinds.ts';
import type { Check } from '../check.ts';
import type { Subject } from '../subject.ts';
import { refuseKind } from '../subject.ts';
import { eachObject } from './each-object.ts';

const READY_ON_CREATION = /^(?:Service|Ingress|CronJob|HorizontalPodAutoscaler|PodDisruptionBudget|ResourceQuota)$/;
const ROLLS_OUT = /^(?:Deployment|DaemonSet|StatefulSet|MachineDeployment|MachinePool)$|ControlPlane$/;

/** Why an object is not ready. One whose controller has yet to write a status is not. */
export function unreadiness(resource: Resource, kind?: Kind): string | undefined {
  const { state, summary } = healthOf(resource);
  if (state !== 'unknown') return state === 'ready' ? undefined : summary;
  const needsAddress = resource.kind === 'Service' && resource.field('spec.type').text === 'LoadBalancer';
  if (needsAddress && !resource.field('status.loadBalancer.ingress').exists) return 'has no load balancer address';
  const isBuiltIn = !resource.group.includes('.') || resource.group.endsWith('.k8s.io');
  return kind?.hasStatus === false || (isBuiltIn && READY_ON_CREATION.test(resource.kind)) ? undefined : summary;
}

export const ready = (subject: Subject): Check =>
  eachObject(subject, { goal: 'be ready', question: { check: 'ready' }, shortfall: unreadiness });

export function condition(subject: Subject, wanted: string): Check {
  const [, type, status = 'True'] = /^([^=]+)(?:=(true|false|unknown))?$/i.exec(wanted) ?? [];
  if (!type) throw new InputError(`"${wanted}" is not a condition. Write a type, such as Available or Paused=False.`);
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  return eachObject(subject, {
    goal: `have ${type}=${status}`,
    question: { check: 'ready', condition: type },
    shortfall(resource) {
      const conditions = conditionsOf(resource);
      const found = conditions.find((candidate) => same(candidate.type, type));
      const others = conditions.map((other) => other.type).join(', ');
      if (!found) return `has no ${type} condition${others && `, only ${others}`}`;
      if (!same(found.status, status)) return `has ${describeCondition(found)}`;
      const observed = resource.field('status.observedGeneration').number ?? Number.POSITIVE_INFINITY;
      const isStale = found.stale || observed < (resource.field('metadata.generation').number ?? 0);
      return isStale ? `has ${type}=${status} only for an older generation` : undefined;
    },
  });
}

export const deleted = (subject: Subject): Check =>
  eachObject(subject, {
    goal: 'be deleted',
    question: { check: 'gone' },
    shortfall(resource) {
      if (!resource.deletingSince) return 'exists, and nobody has deleted it';
      const finalizers = resource.field('metadata.finalizers').items.map(({ text }) => text);
      return finalizers.length > 0 ? `is being deleted, and is held by ${finalizers.join(', ')}` : 'is being deleted';
    },
  });

export const rollout = (subject: Subject): Check =>
  eachObject(subject, {
    goal: 'finish its rollout',
    question: { check: 'ready' },
    accept: (kind) => ROLLS_OUT.test(kind.kind) || refuseKind(kind, 'rollout', 'workloads and groups of Machines'),
    shortfall(resource) {
      if (!resource.group.endsWith(CLUSTER_API)) return unreadiness(resource);
      // Cluster API's groups are ready with old Machines too.
      const wanted = resource.field('spec.replicas').number ?? 0;
      const counters = ['upToDateReplicas', 'v1beta2.upToDateReplicas', 'updatedReplicas'];
      const counted = counters
        .map((name) => resource.field(`status.${name}`).number)
        .find((count) => count !== undefined);
      // A v1beta1 MachinePool has no such counter. Elsewhere a missing one is zero.
      const updated = counted ?? (resource.kind === 'MachinePool' ? wanted : 0);
      if (updated < wanted) return `has ${updated} of ${wanted} replicas up to date`;
      return conditionOf(resource, 'RollingOut')?.status === 'True' ? 'is rolling out' : unreadiness(resource);
    },
  });

export const available = (subject: Subject): Check =>
  eachObject(subject, {
    goal: 'be available',
    question: { check: 'ready' },
    accept: (kind) => kind.kind === 'Cluster' || refuseKind(kind, 'available', 'a Cluster API Cluster'),
    shortfall(cluster) {
      // The old Ready condition sums up only those that have been set so far.
      const decisive = conditionOf(cluster, 'Available', 'ControlPlaneReady', 'ControlPlaneInitialized');
      if (decisive && decisive.verdict !== 'good') return `has ${describeCondition(decisive)}`;
      return unreadiness(cluster) ?? (decisive ? undefined : 'has no control plane yet');
    },
  });
