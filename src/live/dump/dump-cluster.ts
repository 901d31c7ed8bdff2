import pLimit from 'p-limit';
import { CLUSTER_API } from '../../diagnose/machines.ts';
import type { Client } from '../api/client.ts';
import type { Discovery, Kind } from '../api/kinds.ts';
import type { KubeObject } from '../api/list.ts';
import { list } from '../api/list.ts';
import { resourceOf } from '../api/resource-of.ts';
import type { Container } from './container-logs.ts';
import { containersOf } from './container-logs.ts';
import type { KindFailure } from './contents.ts';
import { describeFailures, inventory, isKeptGroup, isKeptKind } from './contents.ts';
import type { LogChoice } from './dump-logs.ts';
import { dumpLogs } from './dump-logs.ts';
import { dumpObjects } from './dump-objects.ts';
import type { Output } from './output.ts';

export type ClusterPlan = { namespace: string | undefined; logs: LogChoice; folder: string; output: Output };

export type ClusterDump = {
  objects: number;
  logs: number;
  warnings: string[];
  /** The Cluster API Clusters that it manages. */
  managed: KubeObject[];
};

const AT_ONCE = 6;

/** Dumps one cluster. A kind or log that cannot be read is a warning. */
export async function dumpCluster(client: Client, discovery: Discovery, plan: ClusterPlan): Promise<ClusterDump> {
  const { namespace, folder, output } = plan;
  const kinds = discovery.kinds.filter(isKeptKind);
  const reasons = new Map<Kind, string>();
  const managed: KubeObject[] = [];
  let containers: Container[] = [];
  let count = 0;

  async function listOrNote(kind: Kind): Promise<KubeObject[]> {
    try {
      const objects = await list(client, kind, { namespace });
      if (kind.group === CLUSTER_API && kind.kind === 'Cluster') managed.push(...objects);
      if (kind.group === '' && kind.kind === 'Pod') containers = objects.map(resourceOf).flatMap(containersOf);
      return objects;
    } catch (error) {
      reasons.set(kind, client.signal.aborted ? 'time ran out' : (error as Error).message);
      return [];
    }
  }

  await pLimit(AT_ONCE).map(new Set(kinds.map(({ kind }) => kind)), async (name) => {
    const objects = (await Promise.all(kinds.filter(({ kind }) => kind === name).map(listOrNote))).flat();
    count += objects.length;
    dumpObjects(objects, folder, output);
  });

  const listed = kinds.filter((kind) => !reasons.has(kind));
  const failed: KindFailure[] = [
    ...kinds.flatMap((kind) => {
      const reason = reasons.get(kind);
      return reason === undefined ? [] : { group: kind.group, kind: kind.kind, reason };
    }),
    ...discovery.unavailableGroups
      .filter(isKeptGroup)
      .map((group) => ({ group, kind: '*', reason: 'its API is down' })),
  ];
  output.replace(`${folder}/collected.json`, inventory(namespace, listed, failed));

  const logs = await dumpLogs(client, containers, plan.logs, folder, output);
  return { objects: count, logs: logs.count, warnings: [...describeFailures(failed), ...logs.warnings], managed };
}
