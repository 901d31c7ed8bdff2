import type { LogFile } from '../logs/logs.ts';
import type { FileRole, Layout } from './layout.ts';
import { inRoots } from './listing.ts';

const CRI_POD_LOG = /(?:^|\/)pods\/([^/_]+)_([^/_]+)_[^/_]+\/([^/]+)\/(\d+)\.log[^/]*$/;

function podLog(path: string): Omit<LogFile, 'path'> | undefined {
  const [, namespace, pod, container, restart] = CRI_POD_LOG.exec(path) ?? [];
  return pod ? { of: 'pod', namespace, pod, container, restart: Number(restart) } : undefined;
}

/** A file among those taken from one node: its services' journals, and its copy of /var/log. */
export function nodeFileRole(path: string, node: string, cluster?: string): FileRole {
  const unit = /^([^/.]+)(?:\.[^/]*)?\.log(?:\.gz)?$/.exec(path)?.[1];
  if (unit) return { holds: 'log', log: { of: 'node', cluster, node, unit } };
  const pod = podLog(path);
  return pod ? { holds: 'log', log: { cluster, node, ...pod } } : { holds: 'nothing' };
}

/** Any folder of one node's logs, as `kind export logs` writes. */
export const nodeFolderLayout: Layout = (listing) => {
  const roots = [
    ...listing.roots('-version.txt', /^(.*\/)(?:kubernetes|kubelet)-version\.txt$/),
    ...listing.roots('.status.log', /^(.*\/)(?:kubelet|containerd)\.status\.log$/),
  ];
  return inRoots(roots, (root, inside) => nodeFileRole(inside, root.split('/').at(-2) ?? ''));
};

/** Copies of /var/log/pods, from a node that the paths do not name. */
export const podLogsLayout: Layout =
  () =>
  (path: string): FileRole | undefined => {
    const log = podLog(path);
    return log && { holds: 'log', log };
  };
