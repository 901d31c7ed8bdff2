import type { Dump } from '../objects/resource.ts';
import type { FileRole } from './layout.ts';
import { podLogRole } from './pod-log.ts';
import { parsePrintedText as parse } from './printed-text.ts';

const NODE = /^nodes\/([^/]+)\/node-describe\.txt$/;
const IN_POD = /^(?!nodes\/|logs\/|resources\/)([^/]+)\/([^/]+)\/(?:pod-describe\.txt|([^/]+?)([.-]previous)?\.log)$/;

/** What the Azure provider adds to a workload cluster's folder. `has` tells whether the folder holds a file. */
export function azureProviderRole(
  path: string,
  dump: Dump,
  has: (path: string) => boolean,
): FileRole | FileRole[] | undefined {
  const { cluster } = dump;
  if (path.startsWith('azure-activity-logs/'))
    return { holds: 'log', log: { of: 'unknown', cluster, unit: 'azure-activity' } };
  const [, namespace, pod, container, previous] = IN_POD.exec(path) ?? [];
  if (container) return podLogRole({ cluster, namespace, pod, container }, previous !== undefined);
  const name = pod ?? NODE.exec(path)?.[1];
  if (!name) return undefined;
  // The object's own YAML says more, but only the description has its Events.
  const events: FileRole = { holds: 'objects', dump, kind: 'Event', namespace: namespace ?? 'default', parse };
  const kind = pod ? 'Pod' : 'Node';
  const hasYaml = has(`resources/${pod ? `${namespace}/` : ''}${kind}/${name}.yaml`);
  return hasYaml ? events : [events, { holds: 'objects', dump, kind, namespace, name, parse }];
}
