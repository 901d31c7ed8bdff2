import { Client } from './api/client.ts';
import type { ClusterOptions } from './api/kubeconfig.ts';
import { loadAccess } from './api/kubeconfig.ts';
import type { Collected } from './dump/dump-clusters.ts';
import { discoverOrRefuse, dumpClusters } from './dump/dump-clusters.ts';
import { folderOutput } from './dump/output.ts';

export type CollectOptions = ClusterOptions & {
  /** A new or empty folder. */
  output: string;
  /** `failing` takes the logs of failing containers and of controllers. The default is `all`. */
  logs?: 'all' | 'failing' | 'none';
  /** On by default. */
  workloadClusters?: boolean;
  signal?: AbortSignal;
};

/** Dumps a cluster and its workload clusters, without secrets: every namespace, unless one is given. */
export async function collect(options: CollectOptions): Promise<Collected> {
  const { namespace, logs = 'all', workloadClusters = true, signal } = options;
  const client = new Client(loadAccess(options), signal);
  try {
    const discovery = await discoverOrRefuse(client);
    const output = folderOutput(options.output);
    return await dumpClusters(client, discovery, { namespace, logs, followsCluster: () => workloadClusters, output });
  } finally {
    client.close();
    signal?.throwIfAborted();
  }
}
