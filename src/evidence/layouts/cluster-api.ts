import { memoised } from '../../formats/memoised.ts';
import type { Dump } from '../objects/resource.ts';
import { azureProviderRole } from './azure-provider.ts';
import type { FileRole, Layout } from './layout.ts';
import { nodeFileRole } from './node-folder.ts';

const IN_CLUSTER = /^((?:.*?\/)?clusters(?:-(\w+))?\/([^/]+))\/(.+)$/;
const OBJECT = /^resources\/(?:([^/]+)\/)?([A-Z]\w*)(?:\/([^/]+))?\.(?:yaml|json)$/;
const EVENTS_LOG = /^resources\/([^/]+)\/events\.log$/;
const CONTROLLER_LOG = /^(?:logs\/([^/]+)|controllers)\/([^/]+)\/([^/]+)\/([^/]+?)(\.previous)?\.log$/;
/** The earliest form has no namespace. */
const EARLY_LOG = /^logs\/([^/]+)\/(\1-[^/]+)\/([^/]+)\.log$/;
const NODE_FILE = /^(?:machines|machine-pools\/[^/]+|logs-kind)\/([^/]+)\/(.+)$/;
const NOT_EVIDENCE = /^metrics\/|-log-metadata\.json$|-cluster-template\.yaml$|\/clusterctl-describe-[^/]+$/;
// Manifests that were never applied, the host's Docker state, and a log that parallel specs overwrite.
const BESIDE_CLUSTERS = /(?:^|\/)(?:repository|localhost)\/|(?:^|\/)ginkgo-log\.txt$/;

function stageOf(folder: string, suffix = ''): Dump['stage'] {
  if (/^after/i.test(suffix)) return 'after';
  return /^before/i.test(suffix) || /(?:^|\/)before\/clusters\//.test(folder) ? 'before' : 'main';
}

function roleInCluster(path: string, dump: Dump): FileRole | undefined {
  const { cluster } = dump;
  const [, node, inNode = ''] = NODE_FILE.exec(path) ?? [];
  if (node) return nodeFileRole(inNode, node, cluster);
  const object = OBJECT.exec(path);
  if (object) return { holds: 'objects', dump, namespace: object[1], kind: object[2], name: object[3] };
  if (NOT_EVIDENCE.test(path)) return { holds: 'nothing' };
  const [, namespace, workload, pod, container, previous] = CONTROLLER_LOG.exec(path) ?? [];
  if (pod)
    return {
      holds: 'log',
      log: { of: 'pod', cluster, namespace, workload, pod, container, restart: previous ? -1 : 0 },
    };
  const early = EARLY_LOG.exec(path);
  if (early)
    return {
      holds: 'log',
      log: { of: 'pod', cluster, workload: early[1], pod: early[2], container: early[3], restart: 0 },
    };
  const events = EVENTS_LOG.exec(path);
  if (events) return { holds: 'events-log', namespace: events[1] };
  if (path === 'collected.json') return { holds: 'collected-kinds', dump };
  if (/^changes(?:-\d+)?\.jsonl$/.test(path)) return { holds: 'objects', dump };
  const [, unit] = /(?:^|\/)(clusterctl-\w+)\.log$|^infrastructure\//.exec(path) ?? [];
  return unit || path.startsWith('infrastructure/')
    ? { holds: 'log', log: { of: 'unknown', cluster, unit: unit ?? 'load-balancer' } }
    : undefined;
}

/** The tree that Cluster API's test framework writes, which `collect` and `record` also use. */
export const clusterApiLayout: Layout = (listing) => {
  let hasClusters = false;
  for (const path of listing.containing('clusters')) {
    hasClusters = IN_CLUSTER.test(path);
    if (hasClusters) break;
  }
  const dumpOf = memoised((id: string): Dump => {
    const [, , suffix, cluster = ''] = IN_CLUSTER.exec(`${id}/-`) ?? [];
    return { id, cluster, stage: stageOf(id, suffix) };
  });
  return (path: string): FileRole | FileRole[] | undefined => {
    const [, folder, , , inside = ''] = IN_CLUSTER.exec(path) ?? [];
    if (folder) {
      const has = (other: string): boolean => listing.has(`${folder}/${other}`);
      return roleInCluster(inside, dumpOf(folder)) ?? azureProviderRole(inside, dumpOf(folder), has);
    }
    if (hasClusters) return BESIDE_CLUSTERS.test(path) ? { holds: 'nothing' } : undefined;
    // Someone downloaded just one cluster's folder, or the run is from before there was a `clusters/`.
    const [, root = '', rest] = /^(.*?\/)??((?:resources|machines|controllers|logs)\/.+)$/.exec(path) ?? [];
    const role = rest && roleInCluster(rest, dumpOf(root));
    return role || undefined;
  };
};
