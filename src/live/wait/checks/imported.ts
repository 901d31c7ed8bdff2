import { conditionOf } from '../../../evidence/objects/conditions.ts';
import { describeCondition } from '../../../evidence/objects/health.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { findKind } from '../../api/kinds.ts';
import type { Check, Verdict } from '../check.ts';
import type { Subject } from '../subject.ts';
import { absence, findNamed, refuseKind } from '../subject.ts';
import type { View } from '../view.ts';
import { isCluster } from './machines.ts';

const OWNER_LABEL = 'cluster-api.cattle.io/capi-cluster-owner';
const OLDER_KIND = 'clusters.provisioning.cattle.io';

/** Turtles makes a management Cluster with labels that point back. It used to make a provisioning one, by name. */
async function rancherRecordOf(view: View, { name, namespace }: Resource): Promise<Resource | undefined> {
  const labelSelector = `${OWNER_LABEL}=${name},${OWNER_LABEL}-ns=${namespace}`;
  const records = await view.objects('clusters.management.cattle.io', { labelSelector });
  const current = records.find(({ deletingSince }) => !deletingSince);
  if (current || !findKind((await view.discovery()).kinds, OLDER_KIND)) return current;
  return view.object(OLDER_KIND, namespace, `${name}-capi`);
}

function shortfall(record: Resource): string | undefined {
  if (record.group.startsWith('provisioning.')) {
    const unset = ['agentDeployed', 'ready'].find((flag) => record.key('status').key(flag).value !== true);
    return unset && `does not have status.${unset}`;
  }
  for (const type of ['AgentDeployed', 'Ready']) {
    const condition = conditionOf(record, type);
    if (condition?.status !== 'True') return condition ? `has ${describeCondition(condition)}` : `is not yet ${type}`;
  }
  return undefined;
}

export function imported(subject: Subject): Check {
  async function judge(view: View): Promise<Verdict> {
    const { kind, target, resource } = await findNamed(view, subject);
    if (!isCluster(kind)) refuseKind(kind, 'imported', 'a Cluster API Cluster');
    const record = resource && (await rancherRecordOf(view, resource));
    if (!record) {
      const seen = resource ? `Rancher has no record of ${resource.title}` : absence(target);
      return { state: 'pending', seen, question: { check: 'ready', target } };
    }
    const short = shortfall(record);
    const about = { group: record.group, kind: record.kind, namespace: record.namespace, name: record.name };
    const seen = `Rancher's ${record.title} ${short ?? 'is ready'}`;
    return { state: short ? 'pending' : 'met', seen, question: { check: 'ready', target: about } };
  }
  return { goal: `${subject.text} to be imported into Rancher`, judge };
}
