import type { Objects } from '../evidence/objects/objects.ts';
import type { Resource } from '../evidence/objects/resource.ts';
import { CLUSTER_API } from './machines.ts';

/** How Rancher's objects and Cluster API's find each other. Each of these groups has a kind named Cluster. */

export const RANCHER_MANAGEMENT = 'management.cattle.io';
export const RANCHER_PROVISIONING = 'provisioning.cattle.io';
export const FLEET = 'fleet.cattle.io';

export const OWNER_LABEL = 'cluster-api.cattle.io/capi-cluster-owner';

/** The Cluster API Cluster that Turtles made this Rancher Cluster for. */
export function importedBy(record: Resource, objects: Objects): Promise<Resource | undefined> {
  const { [OWNER_LABEL]: name = record.name.replace(/-capi$/, ''), [`${OWNER_LABEL}-ns`]: namespace } = record.labels;
  return objects
    .beside(record)
    .get({ group: CLUSTER_API, kind: 'Cluster', namespace: namespace ?? record.namespace, name });
}

export async function rancherRecordOf(cluster: Resource, objects: Objects): Promise<Resource | undefined> {
  const here = objects.beside(cluster);
  const managed = (await here.list({ group: RANCHER_MANAGEMENT, kind: 'Cluster' })).find(
    ({ labels }) => labels[OWNER_LABEL] === cluster.name && labels[`${OWNER_LABEL}-ns`] === cluster.namespace,
  );
  const { namespace, name } = cluster;
  return managed ?? here.get({ group: RANCHER_PROVISIONING, kind: 'Cluster', namespace, name: `${name}-capi` });
}
