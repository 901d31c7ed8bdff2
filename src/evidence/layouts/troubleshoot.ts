import type { ObjectRecord } from '../../formats/objects/object-records.ts';
import { parseObjectRecords } from '../../formats/objects/object-records.ts';
import type { FileRole, Layout, ObjectFile } from './layout.ts';
import { dumpIn } from './layout.ts';
import { inRoots } from './listing.ts';
import { podLogRole } from './pod-log.ts';

const POD_LOG = /^pods\/logs\/([^/]+)\/([^/]+)\/([^/]+?)(-previous)?\.log$/;
const OBJECTS = /^(?:custom-resources\/([^/.]+)(?:\.[^/]*?)??|([a-z-]+))(?:\/([^/]+))?\.(?:json|yaml)$/;
const NO_OBJECTS = /-errors\.(?:json|log)$|^(?:auth-cani-list|image-pull-secrets)\/|^(?:groups|resources)\.json$/;
/** Old bundles hold bare arrays whose items leave their kind out. */
const KINDS: Record<string, string> = {
  pods: 'Pod',
  nodes: 'Node',
  events: 'Event',
  namespaces: 'Namespace',
  services: 'Service',
  deployments: 'Deployment',
  statefulsets: 'StatefulSet',
  replicasets: 'ReplicaSet',
  jobs: 'Job',
  pvcs: 'PersistentVolumeClaim',
  pvs: 'PersistentVolume',
  'storage-classes': 'StorageClass',
};
const [HIDDEN, STAND_IN] = ['***HIDDEN***', '___HIDDEN___'];

/** The bundle's redactor writes its mask unquoted, and YAML reads `*` as an alias. */
const parseRedactedYaml: ObjectFile['parse'] = (path, text, kind) => {
  const { records, problem } = parseObjectRecords(path, text.replaceAll(HIDDEN, STAND_IN), kind);
  const restored = records.map(
    ({ body, locate }): ObjectRecord => ({
      body,
      locate(field) {
        const citation = locate(field);
        return { ...citation, quote: citation.quote.replaceAll(STAND_IN, HIDDEN) };
      },
    }),
  );
  return { records: restored, problem };
};

/** A support bundle of troubleshoot.sh. */
export const troubleshootLayout: Layout = (listing) => {
  const roots = listing.roots(
    'cluster-resources/',
    /^((?:.*\/)?cluster-resources\/)(?:nodes\.json|pods\/[^/]+\.json)$/,
  );
  return inRoots(roots, (root, inside): FileRole | undefined => {
    const [, podNamespace, pod, container, previous] = POD_LOG.exec(inside) ?? [];
    if (pod) return podLogRole({ namespace: podNamespace, pod, container }, previous !== undefined);
    const [, custom, builtIn = '', namespace] = OBJECTS.exec(inside) ?? [];
    const kind = custom ?? (Object.hasOwn(KINDS, builtIn) ? KINDS[builtIn] : builtIn);
    const isYaml = inside.endsWith('.yaml');
    if (!kind || NO_OBJECTS.test(inside) || (isYaml && listing.has(`${root}${inside.slice(0, -4)}json`)))
      return { holds: 'nothing' };
    return { holds: 'objects', dump: dumpIn(root), kind, namespace, parse: isYaml ? parseRedactedYaml : undefined };
  });
};
