import pLimit from 'p-limit';
import { InputError } from '../../sources/input-error.ts';
import type { Client } from '../api/client.ts';
import { hasStatus } from '../api/client.ts';
import type { Discovery } from '../api/kinds.ts';
import { discover } from '../api/kinds.ts';
import type { KubeObject } from '../api/list.ts';
import { reachWorkload } from '../api/workload.ts';
import { widestNamespace } from './contents.ts';
import { dumpCluster } from './dump-cluster.ts';
import type { LogChoice } from './dump-logs.ts';
import type { Output } from './output.ts';
import { clusterFolders } from './output.ts';

export type Plan = {
  /** By default, all that this user may read. */
  namespace?: string;
  logs: LogChoice;
  followsCluster(cluster: KubeObject): boolean;
  output: Output;
};

export type Collected = {
  /** The cluster that was named comes first. */
  clusters: { name: string; folder: string; objects: number; logs: number }[];
  warnings: { path: string; message: string }[];
};

const CLUSTERS_AT_ONCE = 4;

/** A user who may not read Namespaces cannot tell. */
export const lacksNamespace = (client: Client, name: string): Promise<boolean> =>
  client.json(`/api/v1/namespaces/${name}`).then(
    () => false,
    (error) => hasStatus(error, 404),
  );

/** Dumps a cluster, and the workload clusters that it manages. */
export async function dumpClusters(client: Client, discovery: Discovery, plan: Plan): Promise<Collected> {
  const folderFor = clusterFolders();
  const collected: Collected = { clusters: [], warnings: [] };

  async function dump(from: Client, kinds: Discovery, folder: string, namespace?: string): Promise<KubeObject[]> {
    const { objects, logs, warnings, managed } = await dumpCluster(from, kinds, { ...plan, namespace, folder });
    collected.clusters.push({ name: from.name, folder, objects, logs });
    collected.warnings.push(...warnings.map((message) => ({ path: folder, message })));
    return managed;
  }

  const namespace = plan.namespace || (await widestNamespace(client));
  const ownFolder = folderFor(client.name);
  const managed = await dump(client, discovery, ownFolder, namespace);
  if (plan.namespace && (await lacksNamespace(client, plan.namespace)))
    collected.warnings.push({ path: ownFolder, message: `there is no namespace ${plan.namespace}` });

  await pLimit(CLUSTERS_AT_ONCE).map(managed.filter(plan.followsCluster), async (cluster) => {
    const { name, namespace = '' } = cluster.metadata;
    const folder = folderFor(name);
    const reached = await reachWorkload(client, namespace, name).catch((error: Error) => {
      collected.warnings.push({ path: folder, message: `this workload cluster was left out: ${error.message}` });
    });
    if (reached) await dump(reached.client, reached.discovery, folder).finally(() => reached.client.close());
  });
  return collected;
}

/** First contact with the cluster that the user named. If that fails, there is nothing to go on with. */
export function discoverOrRefuse(client: Client): Promise<Discovery> {
  return discover(client).catch((error: Error) => {
    throw new InputError(`Cannot read the cluster ${client.name}: ${error.message}`);
  });
}
