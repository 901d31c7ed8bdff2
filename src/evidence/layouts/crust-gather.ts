import type { Dump } from '../objects/resource.ts';
import type { FileRole, Layout } from './layout.ts';
import { inRoots } from './listing.ts';
import { podLogRole } from './pod-log.ts';

const OBJECT = /^(?:cluster|namespaces\/([^/]+))\/[^/]+\/([^/]+)\/([^/]+)\.yaml$/;
const POD_LOG = /^namespaces\/([^/]+)\/v1\/pod\/([^/]+)\/([^/]+)\/(current|previous)\.log$/;
const OWN_FILES = /^(?:cluster|namespaces)\/|^(?:collected\.timestamp|apis?\.json|(?:app-)?versions?\.yaml)$/;
/** A `:` in a name becomes `-` in the path, and these are the kinds whose names may have one. */
const NAMED_FREELY = /role|binding|event/;
/** Rancher Turtles names a spec's trees `<cluster>-bootstrap-<spec>` and `<cluster>-workload-<spec>`. */
const MANAGEMENT_TREE = /^((?:.*\/)?)([^/]+?)-?bootstrap-?([^/]+)\/$/;

function dumpsOf(roots: readonly string[]): Map<string, Dump> {
  const clusters = new Map<string, string>();
  for (const root of roots) {
    const [, folder, cluster, spec] = MANAGEMENT_TREE.exec(root) ?? [];
    if (cluster) for (const word of ['-workload-', '']) clusters.set(`${folder}${cluster}${word}${spec}/`, cluster);
  }
  // A spec's trees are taken before it deletes its cluster, and the suite's own at the very end.
  const isFinal = (root: string): boolean => clusters.size > 0 && /(?:^|\/)(?:bootstrap|gather)\/$/.test(root);
  return new Map(
    roots.map((id) => [id, { id, cluster: clusters.get(id) ?? '', stage: isFinal(id) ? 'after' : 'main' }]),
  );
}

/** crust-gather's tree, of which Rancher Turtles takes several in one run. */
export const crustGatherLayout: Layout = (listing) => {
  const roots = [
    ...listing.roots('collected.timestamp', /^(.*\/|)collected\.timestamp$/),
    ...listing.roots('cluster/v1/n', /^(.*\/|)cluster\/v1\/(?:node|namespace)\/[^/]+\.yaml$/),
  ];
  const dumps = dumpsOf(roots);
  return inRoots(roots, (root, inside): FileRole | undefined => {
    const dump = dumps.get(root);
    if (!dump) return undefined;
    const [, namespace, kind, name] = OBJECT.exec(inside) ?? [];
    if (kind) return { holds: 'objects', dump, kind, namespace, name: NAMED_FREELY.test(kind) ? undefined : name };
    const [, podNamespace, pod, container, age] = POD_LOG.exec(inside) ?? [];
    if (!pod) return OWN_FILES.test(inside) ? { holds: 'nothing' } : undefined;
    const cluster = dump.cluster || undefined;
    // A host's logs are filed under a debug Pod that has the Node's name.
    if (listing.has(`${root}cluster/v1/node/${pod}.yaml`))
      return { holds: 'log', log: { of: 'node', cluster, node: pod, unit: container?.split(/[._]/)[0] } };
    return podLogRole({ cluster, namespace: podNamespace, pod, container }, age === 'previous');
  });
};
