import type { LogFile } from '../logs/logs.ts';
import type { FileRole, Layout } from './layout.ts';
import { inRoot, rootsOf } from './roots.ts';

const CRI_POD_LOG = /(?:^|\/)pods\/([^/_]+)_([^/_]+)_[^/_]+\/([^/]+)\/(\d+)\.log[^/]*$/;

function podLog(path: string): Omit<LogFile, 'path'> | undefined {
  const [, namespace, pod, container, restart] = CRI_POD_LOG.exec(path) ?? [];
  return pod ? { of: 'pod', namespace, pod, container, restart: Number(restart) } : undefined;
}

/** A file among those taken from one node: its services' journals, and its copy of /var/log. */
export function nodeFileRole(path: string, node: string, cluster?: string): FileRole {
  const unit = /^([^/.]+)[^/]*\.log(?:\.gz)?$/.exec(path)?.[1];
  if (unit) return { holds: 'log', log: { of: 'node', cluster, node, unit } };
  const pod = podLog(path);
  return pod ? { holds: 'log', log: { ...pod, cluster, node } } : { holds: 'nothing' };
}

/** Any folder of one node's logs, as `kind export logs` writes, and copies of /var/log/pods. */
export const nodeFolderLayout: Layout = (paths) => {
  const roots = new Set([
    ...rootsOf(paths, '-version.txt', /^(.*\/)(?:kubernetes|kubelet)-version\.txt$/),
    ...rootsOf(paths, '.status.log', /^(.*\/)(?:kubelet|containerd)\.status\.log$/),
  ]);
  return (path: string): FileRole | undefined => {
    const found = inRoot(roots, path);
    if (found) return nodeFileRole(found.inside, found.root.split('/').at(-2) ?? '');
    const log = podLog(path);
    return log && { holds: 'log', log };
  };
};
