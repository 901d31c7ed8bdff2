import type { Citation } from '../../formats/citation.ts';
import type { Condition } from './conditions.ts';
import { conditionOf, conditionsOf } from './conditions.ts';
import type { Resource } from './resource.ts';

export type Health = {
  /** `failed` cannot recover by itself. `unknown`: the object's status says nothing either way. */
  state: 'ready' | 'not-ready' | 'failed' | 'deleting' | 'unknown';
  /** A few words to follow the object's name, such as `has 1 of 3 replicas available`. */
  summary: string;
  /** The condition that decided it, whose `since` says when. */
  condition?: Condition;
  cite(): Citation;
};

const judged = (state: Health['state'], summary: string, by: { cite(): Citation }): Health => ({
  state,
  summary,
  cite: () => by.cite(),
});

export function describeCondition({ type, status, reason, message }: Condition): string {
  const detail = message.replace(/\s+/g, ' ').replace(/^\* /, '').trim() || reason;
  return `${type}=${status}${detail ? ` (${detail})` : ''}`;
}

function byCondition(condition: Condition, whenBad: Health['state'] = 'not-ready'): Health {
  if (condition.verdict === 'good' && condition.stale) {
    return { ...judged('not-ready', `is ${condition.type} only for an older generation`, condition), condition };
  }
  const isGood = condition.verdict === 'good';
  const summary = isGood ? `is ${condition.type}` : `has ${describeCondition(condition)}`;
  return { ...judged(isGood ? 'ready' : whenBad, summary, condition), condition };
}

/** The first of these status counters that falls short of `wanted`. */
function byCounters(resource: Resource, wanted: number, counters: Record<string, string>): Health {
  for (const [name, meaning] of Object.entries(counters)) {
    const counter = resource.key('status').key(name);
    if ((counter.number ?? 0) < wanted) {
      return judged('not-ready', `has ${counter.number ?? 0} of ${wanted} replicas ${meaning}`, counter);
    }
  }
  const total = resource.field('status.replicas');
  if ((total.number ?? 0) > wanted)
    return judged('not-ready', `still has ${total.number} replicas, not ${wanted}`, total);
  return judged('ready', `has all ${wanted} replicas ready`, resource.key('status'));
}

const desired = (resource: Resource): number => resource.field('spec.replicas').number ?? 1;

function pod(resource: Resource): Health | undefined {
  const phase = resource.field('status.phase');
  if (phase.text === 'Succeeded') return judged('ready', 'has completed', phase);
  if (phase.text === 'Failed')
    return judged('failed', `has failed (${resource.field('status.reason').text ?? 'phase Failed'})`, phase);
  const scheduled = conditionOf(resource, 'PodScheduled');
  if (scheduled?.verdict === 'bad') return byCondition(scheduled);
  return phase.text === 'Pending' && !conditionOf(resource, 'Ready')
    ? judged('not-ready', 'is Pending', phase)
    : undefined;
}

function job(resource: Resource): Health {
  const [failed, complete] = [conditionOf(resource, 'Failed'), conditionOf(resource, 'Complete')];
  if (failed?.verdict === 'bad') return byCondition(failed, 'failed');
  return complete ? byCondition(complete) : judged('not-ready', 'has not completed', resource.key('status'));
}

function statefulSet(resource: Resource): Health {
  const partition = resource.field('spec.updateStrategy.rollingUpdate.partition').number ?? 0;
  const [current, update] = ['currentRevision', 'updateRevision'].map((key) => resource.key('status').key(key));
  const rolls = resource.field('spec.updateStrategy.type').text !== 'OnDelete' && current?.text !== update?.text;
  const updated = resource.field('status.updatedReplicas');
  if (rolls && (updated.number ?? 0) < desired(resource) - partition) {
    return judged('not-ready', `has ${updated.number ?? 0} of ${desired(resource)} replicas updated`, updated);
  }
  return byCounters(resource, desired(resource), { readyReplicas: 'ready' });
}

const machineGroup = (resource: Resource): Health | undefined =>
  resource.field('spec.replicas').exists
    ? byCounters(resource, desired(resource), { readyReplicas: 'ready' })
    : undefined;

function byPhase(resource: Resource, good: RegExp): Health | undefined {
  const phase = resource.field('status.phase');
  if (!phase.text) return undefined;
  return judged(good.test(phase.text) ? 'ready' : 'not-ready', `is ${phase.text}`, phase);
}

/** A v1beta1 Machine is Ready whatever its Node does. */
function machine(resource: Resource): Health | undefined {
  const bad = ['Ready', 'NodeHealthy'].map((type) => conditionOf(resource, type)).find((one) => one?.verdict === 'bad');
  return bad && byCondition(bad);
}

const BY_KIND: Record<string, (resource: Resource) => Health | undefined> = {
  Pod: pod,
  Job: job,
  StatefulSet: statefulSet,
  Deployment: (one) => byCounters(one, desired(one), { availableReplicas: 'available', updatedReplicas: 'updated' }),
  ReplicaSet: (one) => byCounters(one, desired(one), { readyReplicas: 'ready' }),
  DaemonSet: (one) =>
    byCounters(one, one.field('status.desiredNumberScheduled').number ?? 0, {
      updatedNumberScheduled: 'updated',
      numberAvailable: 'available',
    }),
  PersistentVolumeClaim: (one) => byPhase(one, /Bound/),
  PersistentVolume: (one) => byPhase(one, /Bound|Available/),
  Namespace: (one) => byPhase(one, /Active/),
  Machine: machine,
  MachineSet: machineGroup,
  MachineDeployment: machineGroup,
  MachinePool: machineGroup,
  KubeadmControlPlane: machineGroup,
};

/** Cluster API's providers, and many operators, report readiness in a flag or a phase. */
function byConvention(resource: Resource): Health | undefined {
  const summary = conditionOf(
    resource,
    ...(resource.kind === 'Cluster' ? ['Available'] : []),
    'Ready',
    'Available',
    'Established',
  );
  if (summary) return byCondition(summary);
  const flags = ['ready', 'initialization.provisioned', 'initialization.dataSecretCreated'];
  const flag = flags.map((path) => resource.field(`status.${path}`)).find(({ value }) => typeof value === 'boolean');
  if (flag) return judged(flag.value ? 'ready' : 'not-ready', `has ${flag.path.join('.')}: ${flag.text}`, flag);
  const phase = resource.field('status.phase');
  if (/^(?:Failed|Error|Pending|Provisioning|Creating)$/.test(phase.text ?? ''))
    return judged('not-ready', `is ${phase.text}`, phase);
  if (/^(?:Ready|Running|Succeeded|Completed?|Provisioned|Active|Bound)$/.test(phase.text ?? '')) {
    return judged('ready', `is ${phase.text}`, phase);
  }
  // With no summary, only a condition that is plainly about a fault counts: False may be a feature that is off.
  const fault = conditionsOf(resource).find(
    ({ verdict, status, reason }) => verdict === 'bad' && (status === 'True' || /Fail|Error/.test(reason)),
  );
  return fault && byCondition(fault);
}

/** How an object is doing, by its own status alone. */
export function healthOf(resource: Resource): Health {
  if (resource.deletingSince)
    return judged('deleting', 'is being deleted', resource.field('metadata.deletionTimestamp'));
  const terminal = resource.field('status.failureMessage');
  if (terminal.text) return judged('failed', `has failed (${terminal.text})`, terminal);
  const [generation, observed] = [resource.field('metadata.generation'), resource.field('status.observedGeneration')];
  if (resource.kind !== 'Pod' && (observed.number ?? Number.POSITIVE_INFINITY) < (generation.number ?? 0)) {
    return judged(
      'not-ready',
      `is at generation ${generation.number}, but its status is for ${observed.number}`,
      observed,
    );
  }
  const specific = Object.hasOwn(BY_KIND, resource.kind) ? BY_KIND[resource.kind] : undefined;
  const hasStatus = resource.key('status').entries.length > 0;
  if (specific && !hasStatus) return judged('not-ready', 'has no status yet', resource);
  return (
    specific?.(resource) ?? byConvention(resource) ?? judged('unknown', 'has no status that tells its health', resource)
  );
}
