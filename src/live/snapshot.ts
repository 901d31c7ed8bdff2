import type { ExplainOptions } from '../report/explain.ts';
import type { Report } from '../report/schema.ts';
import { memorySource } from '../sources/memory.ts';
import { Client } from './api/client.ts';
import type { Access } from './api/kubeconfig.ts';
import { after } from './clock.ts';
import type { Plan } from './dump/dump-clusters.ts';
import { discoverOrRefuse, dumpClusters } from './dump/dump-clusters.ts';
import { memoryOutput } from './dump/output.ts';

/** A dump in memory. */
export type Snapshot = { files: Record<string, string>; folder: string; warnings: Report['warnings'] };

const TIME_LIMIT = 45_000;

/** Dumps as much as a diagnosis can wait for. */
export async function takeSnapshot(
  access: Access,
  plan: Pick<Plan, 'namespace' | 'followsCluster'>,
  signal?: AbortSignal,
): Promise<Snapshot> {
  const client = new Client(access, signal);
  const cancelLimit = after(TIME_LIMIT, () => client.close());
  try {
    const files: Snapshot['files'] = {};
    const discovery = await discoverOrRefuse(client);
    const { clusters, warnings } = await dumpClusters(client, discovery, {
      ...plan,
      logs: 'recent',
      output: memoryOutput(files),
    });
    return { files, folder: clusters[0]?.folder ?? '', warnings };
  } finally {
    cancelLimit();
    client.close();
    signal?.throwIfAborted();
  }
}

export async function explainSnapshot(
  name: string,
  { files, warnings }: Snapshot,
  options?: ExplainOptions,
): Promise<Report> {
  const { explain } = await import('../report/explain.ts');
  const source = memorySource(name, files);
  source.warnings.push(...warnings);
  return explain(source, options);
}
