import type { Dump } from '../objects/resource.ts';
import type { FileRole, Layout } from './layout.ts';

/** `kubectl cluster-info dump --output-directory`, and dumps that add kinds or a log per container to it. */
export const clusterInfoLayout: Layout = (paths) => {
  const roots = paths.flatMap((path) => /^(.*\/|)nodes\.(?:json|yaml)$/.exec(path)?.[1] ?? []);
  const dumps = roots
    .filter((root) =>
      paths.some((path) => path.startsWith(root) && /^[^/]+\/pods\.(?:json|yaml)$/.test(path.slice(root.length))),
    )
    .map((root): Dump => ({ id: root, cluster: '', stage: 'main' }))
    .sort((a, b) => b.id.length - a.id.length);
  return (path: string): FileRole | undefined => {
    const dump = dumps.find(({ id }) => path.startsWith(id));
    if (!dump) return undefined;
    const inside = path.slice(dump.id.length);
    const [, namespace, kind] = /^(?:([^/]+)\/)?([a-z-]+s)\.(?:json|yaml)$/.exec(inside) ?? [];
    if (kind) return { holds: 'objects', dump, namespace, kind };
    const [, podNamespace, pod, container, previous] =
      /^([^/]+)\/([^/]+)\/(?:logs\.txt|([^/]+?)([.-]previous)?\.log)$/.exec(inside) ?? [];
    return pod
      ? { holds: 'log', log: { of: 'pod', namespace: podNamespace, pod, container, restart: previous ? -1 : 0 } }
      : undefined;
  };
};
