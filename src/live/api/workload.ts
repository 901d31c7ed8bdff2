import { Client, hasStatus } from './client.ts';
import type { Discovery } from './kinds.ts';
import { discover } from './kinds.ts';
import type { Access } from './kubeconfig.ts';
import { inlineAccess } from './kubeconfig.ts';
import type { KubeObject } from './list.ts';

export const CLUSTER_NAME_LABEL = 'cluster.x-k8s.io/cluster-name';

export const kubeconfigSecretName = (cluster: string): string => `${cluster}-kubeconfig`;

/** Access to a workload cluster, from the Secret in which Cluster API keeps its kubeconfig. */
export function workloadAccess(cluster: string, secret: KubeObject): Access {
  const { value = '' } = (secret.data ?? {}) as { value?: string };
  const access = inlineAccess(Buffer.from(value, 'base64').toString());
  return { ...access, cluster: { ...access.cluster, name: cluster } };
}

/** Undefined for a self-hosted cluster, which manages itself. The client closes with the management cluster's. */
export async function reachWorkload(
  management: Client,
  namespace: string,
  cluster: string,
): Promise<{ client: Client; discovery: Discovery } | undefined> {
  const path = `/api/v1/namespaces/${namespace}/secrets/${kubeconfigSecretName(cluster)}`;
  const secret = await management.json<KubeObject>(path).catch((error: Error) => {
    throw hasStatus(error, 404) ? new Error('it has no kubeconfig Secret') : error;
  });
  const client = new Client(workloadAccess(cluster, secret), management.signal);
  return client.server === management.server ? undefined : { client, discovery: await discover(client) };
}
