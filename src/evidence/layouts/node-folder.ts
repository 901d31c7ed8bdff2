import type { LogFile } from '../logs/logs.ts';
import type { FileRole, Layout } from './layout.ts';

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
  const marker =
    /^((?:.*\/)?([^/]+))\/(?:kubernetes-version\.txt|kubelet-version\.txt|(?:kubelet|containerd)\.status\.log)$/;
  const nodes = new Map(
    paths.flatMap((path) => {
      const [, folder, node = ''] =
        (path.endsWith('version.txt') || path.endsWith('.status.log') ? marker.exec(path) : null) ?? [];
      return folder ? [[folder, node] as const] : [];
    }),
  );
  return (path: string): FileRole | undefined => {
    for (let slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      const node = nodes.get(path.slice(0, slash));
      if (node) return nodeFileRole(path.slice(slash + 1), node);
    }
    const log = podLog(path);
    return log && { holds: 'log', log };
  };
};
