import type { FileRole, Layout } from './layout.ts';
import { dumpIn } from './layout.ts';
import { inRoots } from './listing.ts';
import { podLogRole } from './pod-log.ts';

const OBJECTS = /^resources\/(?:cluster|ns\/([^/]+))\/[^/_]+_v\w+?_([a-z]+)\.json$/;
const POD_LOG = /^podlogs\/([^/]+)\/([^/]+)\/logs\/([^/]+?)(-previous)?\.txt$/;
const JOURNAL = /^plugins\/systemd[-_]logs\/results\/([^/]+)\//;
const OWN_FILES = /^(?:meta|hosts)\/|^server(?:groups|version)\.json$|^plugins\/[^/]+\/[^/]+$/;

/** A Sonobuoy result. Its plugins' reports are known by their content. */
export const sonobuoyLayout: Layout = (listing) => {
  const roots = listing.roots('meta/', /^(.*\/|)meta\/(?:run\.log|query-time\.json)$/);
  return inRoots(roots, (root, inside): FileRole | undefined => {
    const [, namespace, kind] = OBJECTS.exec(inside) ?? [];
    if (kind) return { holds: 'objects', dump: dumpIn(root), kind, namespace };
    const [, podNamespace, pod, container, previous] = POD_LOG.exec(inside) ?? [];
    if (pod) return podLogRole({ namespace: podNamespace, pod, container }, previous !== undefined);
    const node = JOURNAL.exec(inside)?.[1];
    if (node) return { holds: 'log', log: { of: 'node', node, unit: 'journal' } };
    return OWN_FILES.test(inside) ? { holds: 'nothing' } : undefined;
  });
};
