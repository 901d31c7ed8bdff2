import type { FileRole, Layout } from './layout.ts';
import { dumpIn } from './layout.ts';
import { inRoots } from './listing.ts';

/** `kubectl cluster-info dump --output-directory`, and dumps that add kinds or a log per container to it. */
export const clusterInfoLayout: Layout = (listing) => {
  const withPods = new Set(listing.roots('/pods.', /^(.*\/|)[^/]+\/pods\.(?:json|yaml)$/));
  const withNodes = listing.roots('nodes.', /^(.*\/|)nodes\.(?:json|yaml)$/);
  const roots = withNodes.filter((root) => withPods.has(root));
  return inRoots(roots, (root, inside): FileRole | undefined => {
    const dump = dumpIn(root);
    const [, namespace, kind] = /^(?:([^/]+)\/)?([a-z-]+s)\.(?:json|yaml)$/.exec(inside) ?? [];
    if (kind) return { holds: 'objects', dump, namespace, kind };
    const [, podNamespace, pod, container, previous] =
      /^([^/]+)\/([^/]+)\/(?:logs\.txt|([^/]+?)([.-]previous)?\.log)$/.exec(inside) ?? [];
    return pod
      ? { holds: 'log', log: { of: 'pod', namespace: podNamespace, pod, container, restart: previous ? -1 : 0 } }
      : undefined;
  });
};
