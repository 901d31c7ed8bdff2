import type { FileRole, Layout } from './layout.ts';
import { dumpIn, inRoot, rootsOf } from './roots.ts';

/** `kubectl cluster-info dump --output-directory`, and dumps that add kinds or a log per container to it. */
export const clusterInfoLayout: Layout = (paths) => {
  const withPods = rootsOf(paths, '/pods.', /^(.*\/|)[^/]+\/pods\.(?:json|yaml)$/);
  const withNodes = rootsOf(paths, 'nodes.', /^(.*\/|)nodes\.(?:json|yaml)$/);
  const roots = new Set([...withNodes].filter((root) => withPods.has(root)));
  return (path: string): FileRole | undefined => {
    const { root = '', inside = '' } = inRoot(roots, path) ?? {};
    if (!inside) return undefined;
    const dump = dumpIn(root);
    const [, namespace, kind] = /^(?:([^/]+)\/)?([a-z-]+s)\.(?:json|yaml)$/.exec(inside) ?? [];
    if (kind) return { holds: 'objects', dump, namespace, kind };
    const [, podNamespace, pod, container, previous] =
      /^([^/]+)\/([^/]+)\/(?:logs\.txt|([^/]+?)([.-]previous)?\.log)$/.exec(inside) ?? [];
    return pod
      ? { holds: 'log', log: { of: 'pod', namespace: podNamespace, pod, container, restart: previous ? -1 : 0 } }
      : undefined;
  };
};
