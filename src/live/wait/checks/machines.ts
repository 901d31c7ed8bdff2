// What the Cluster API checks share. Everything here reads v1beta1 and v1beta2 alike.

import { CLUSTER_API, isControlPlane } from '../../../diagnose/machines.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import { describeCondition } from '../../../evidence/objects/health.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Kind } from '../../api/kinds.ts';
import { CLUSTER_NAME_LABEL } from '../../api/workload.ts';
import type { View } from '../view.ts';

type Named = Pick<Kind, 'group' | 'kind'>;

export const MACHINE_GROUPS = 'a control plane, MachineDeployment, MachineSet or MachinePool';

export const isCluster = ({ group, kind }: Named): boolean => group === CLUSTER_API && kind === 'Cluster';

export const beside = (view: View, resource: Resource, plural: string): Promise<Resource[]> =>
  view.objects(`${plural}.${CLUSTER_API}`, { namespace: resource.namespace });

export function clusterNameOf(resource: Resource): string | undefined {
  const owner = resource.field('metadata.ownerReferences').items.find((one) => one.key('kind').text === 'Cluster');
  return resource.field('spec.clusterName').text ?? resource.labels[CLUSTER_NAME_LABEL] ?? owner?.key('name').text;
}

function ownedBy(owners: Resource[], candidates: Resource[]): Resource[] {
  const uids = new Set(owners.map((owner) => owner.field('metadata.uid').text));
  return candidates.filter((one) =>
    one.field('metadata.ownerReferences').items.some((owner) => uids.has(owner.key('uid').text)),
  );
}

/** Undefined for a pool or a managed control plane, which need not have Machines. */
export async function machinesOf(view: View, group: Resource): Promise<Resource[] | undefined> {
  const makesMachines = group.kind === 'KubeadmControlPlane' || group.field('spec.machineTemplate').exists;
  if (group.kind === 'MachinePool' || (isControlPlane(group) && !makesMachines)) return undefined;
  const owners =
    group.kind === 'MachineDeployment' ? ownedBy([group], await beside(view, group, 'machinesets')) : [group];
  return ownedBy(owners, await beside(view, group, 'machines'));
}

/** A few words to follow the Machine's name, unless it has a healthy Node. */
export function nodeShortfall(machine: Resource): string | undefined {
  if (machine.deletingSince) return 'is being deleted';
  if (!machine.field('status.nodeRef.name').exists)
    return `has no Node (${machine.field('status.phase').text ?? 'Pending'})`;
  const healthy = conditionOf(machine, 'NodeHealthy', 'NodeReady');
  if (!healthy) return 'does not yet say whether its Node is healthy';
  return healthy.verdict === 'good' ? undefined : `has ${describeCondition(healthy)}`;
}

/** Says how far a group is from exactly `wanted` Machines that are all without a shortfall. */
export function tally(
  machines: Resource[],
  wanted: number,
  adjective: string,
  shortfall: (machine: Resource) => string | undefined,
): string | undefined {
  const short = machines.filter(shortfall);
  const good = machines.length - short.length;
  if (good === wanted && short.length === 0) return undefined;
  const example = short[0] ? `; ${short[0].title} ${shortfall(short[0])}` : '';
  return `has ${good} of ${wanted} Machines ${adjective}${example}`;
}

/** The same for a group without Machines, by its own counters. */
export function counterShortfall(group: Resource, wanted: number): string | undefined {
  const ready =
    group.field('status.readyReplicas').number ?? group.field('status.deprecated.v1beta1.readyReplicas').number ?? 0;
  if (ready !== wanted) return `has ${ready} of ${wanted} replicas ready`;
  const nodes = group.field('status.nodeRefs').items.length;
  return group.kind === 'MachinePool' && nodes !== wanted ? `has ${nodes} of ${wanted} Nodes` : undefined;
}
