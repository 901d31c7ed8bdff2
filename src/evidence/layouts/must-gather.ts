import type { Dump } from '../objects/resource.ts';
import type { FileRole, Layout } from './layout.ts';
import { dumpIn } from './layout.ts';
import { inRoots } from './listing.ts';
import { podLogRole } from './pod-log.ts';

const POD = /^namespaces\/([^/]+)\/pods\/([^/]+)\/(?:[^/]+\.yaml|([^/]+)\/[^/]+\/logs\/(current|previous)\.log)$/;
const OBJECTS = /^(?:cluster-scoped-resources|namespaces\/([^/]+))\/[^/]+\/([^/.]+)(?:\/([^/]+))?\.yaml$/;
const NAMESPACE = /^namespaces\/[^/]+\/([^/]+)\.yaml$/;
const NODE_LOG = /^nodes\/([^/]+)\/[^/]+_logs_(\w+)$/;

function roleOf(inside: string, dump: Dump): FileRole | undefined {
  const [, podNamespace, pod, container, age] = POD.exec(inside) ?? [];
  if (container) return podLogRole({ namespace: podNamespace, pod, container }, age === 'previous');
  if (pod) return { holds: 'objects', dump, kind: 'Pod', namespace: podNamespace, name: pod };
  const [, namespace, kind, name] = OBJECTS.exec(inside) ?? [];
  if (kind) return { holds: 'objects', dump, kind, namespace, name };
  if (NAMESPACE.test(inside)) return { holds: 'objects', dump, kind: 'Namespace' };
  const [, node, unit] = NODE_LOG.exec(inside) ?? [];
  if (node) return { holds: 'log', log: { of: 'node', node, unit } };
  const isOwn = /^(?:namespaces|cluster-scoped-resources|nodes|audit_logs|etcd_info|monitoring)\//.test(inside);
  return isOwn ? { holds: 'nothing' } : undefined;
}

/** OpenShift's `oc adm must-gather` and `oc adm inspect`. */
export const mustGatherLayout: Layout = (listing) => {
  const roots = [
    ...listing.roots('cluster-scoped-resources/', /^(.*\/|)cluster-scoped-resources\//),
    ...listing.roots('/core/', /^(.*\/|)namespaces\/[^/]+\/core\//),
  ];
  return inRoots(roots, (root, inside) => roleOf(inside, dumpIn(root)));
};
