import type { Citation } from '../../formats/citation.ts';
import type { Field } from './field.ts';
import type { Resource } from './resource.ts';

export type Condition = {
  type: string;
  status: string;
  reason: string;
  message: string;
  /** Its last transition. */
  since?: number;
  /** `busy`: work is under way, which is normal for a time. */
  verdict: 'good' | 'bad' | 'busy';
  /** It was written for an older generation of the object. */
  stale: boolean;
  /** It is of Cluster API's old style, on an object that also has the new. */
  superseded: boolean;
  field: Field;
  cite(): Citation;
};

const BAD_WHEN_TRUE =
  /(?:Pressure|Unavailable|Failed|Failure|FailureTarget|Error|Degraded|Stalled|Problem|Deadlock|Paused|Suspended|Conflict|Remaining)$|^(?:Frequent|Readonly|Corrupt|DisruptionTarget)/;
const BUSY_WHEN_TRUE =
  /(?:Creating|Updating|Upgrading|Deleting|Terminating|Reconciling|RollingOut|ScalingUp|ScalingDown|Remediating|Resizing|Issuing|Pending|InProgress)$/;

function verdictOf(kind: string, type: string, status: string, reason: string): Condition['verdict'] {
  if (BAD_WHEN_TRUE.test(type)) return status === 'True' ? 'bad' : 'good';
  // Only a Deployment's Progressing is bad when False. Elsewhere that means there is nothing to do.
  if (BUSY_WHEN_TRUE.test(type) || (type === 'Progressing' && kind !== 'Deployment')) {
    if (/(?:Failed|Error)$/.test(reason)) return 'bad';
    return status === 'True' ? 'busy' : 'good';
  }
  return status === 'True' ? 'good' : 'bad';
}

const parsed = new WeakMap<Resource, Condition[]>();

/** One condition a type. Where Cluster API keeps two styles, the new one wins, and the old fills in the rest. */
export function conditionsOf(resource: Resource): Condition[] {
  const known = parsed.get(resource);
  if (known) return known;
  // A Pod's generation also rises for changes that its readiness does not depend on.
  const generation = resource.kind === 'Pod' ? 0 : (resource.field('metadata.generation').number ?? 0);
  const byType = new Map<string, Condition>();
  for (const list of ['status.v1beta2.conditions', 'status.conditions', 'status.deprecated.v1beta1.conditions']) {
    const superseded = byType.size > 0;
    for (const field of resource.field(list).items) {
      const [type = '', status = '', reason = '', message = ''] = ['type', 'status', 'reason', 'message'].map(
        (key) => field.key(key).text,
      );
      if (!type || !status || byType.has(type)) continue;
      const spelled = status.replace(/^[tf]/, (letter) => letter.toUpperCase());
      const verdict = verdictOf(resource.kind, type, spelled, reason);
      byType.set(type, {
        type,
        status: spelled,
        reason,
        message,
        since: (field.key('lastTransitionTime').exists ? field.key('lastTransitionTime') : field.key('lastUpdateTime'))
          .time,
        verdict,
        superseded,
        stale: (field.key('observedGeneration').number ?? generation) < generation,
        field,
        cite: () => (message && verdict !== 'good' ? field.key('message') : field).cite(),
      });
    }
  }
  parsed.set(resource, [...byType.values()]);
  return conditionsOf(resource);
}

/** The first of these types that the object has. */
export function conditionOf(resource: Resource, ...types: string[]): Condition | undefined {
  const conditions = conditionsOf(resource);
  return types.flatMap((type) => conditions.filter((condition) => condition.type === type))[0];
}
