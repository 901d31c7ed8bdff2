import type { FileRole, Layout } from './layout.ts';
import { inRoots } from './listing.ts';
import { nodeFileRole } from './node-folder.ts';

const IN_SCENARIO = /^((?:.*\/)?scenario-logs[^/]*\/[^/]+\/(?:[^/]+\/)*?)(?:collected-node-logs(?:\.zip)?\/.*|[^/]+)$/;
const TEST_REPORT = /\.xml$|(?:^|\/)test-log\.json$|build-log\.txt$/;

/**
 * AgentBaker's logs of one node for each test. The folder has the test's name, which stands for the node until the
 * test's output names it. Anything but a log is left unread: there are keys and credentials beside them.
 */
export const scenarioLogsLayout: Layout = (listing) => {
  const roots = [
    ...listing.roots('scenario-logs', IN_SCENARIO),
    ...listing.roots('cluster-provision.log', /^(.*\/)cluster-provision\.log$/),
    ...listing.roots('collected-node-logs', /^(.*?\/)collected-node-logs(?:\.zip)?\//),
  ];
  return inRoots(roots, (root, inside): FileRole | undefined => {
    if (TEST_REPORT.test(inside)) return undefined;
    const test = /(?:^|\/)(Test[^/]*(?:\/.+)?)\/$/.exec(root)?.[1] ?? root.split('/').at(-2) ?? '';
    return nodeFileRole(inside.slice(inside.lastIndexOf('/') + 1), test);
  });
};
