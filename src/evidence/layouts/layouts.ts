import { ciJobLayout } from './ci-job.ts';
import { clusterApiLayout } from './cluster-api.ts';
import { clusterInfoLayout } from './cluster-info.ts';
import { crustGatherLayout } from './crust-gather.ts';
import type { Layout } from './layout.ts';
import { mustGatherLayout } from './must-gather.ts';
import { nodeFolderLayout, podLogsLayout } from './node-folder.ts';
import { scenarioLogsLayout } from './scenario-logs.ts';
import { sonobuoyLayout } from './sonobuoy.ts';
import { troubleshootLayout } from './troubleshoot.ts';

/** The first that knows a path decides. A path that none knows is recognised by its content. */
export const LAYOUTS: readonly Layout[] = [
  crustGatherLayout,
  mustGatherLayout,
  troubleshootLayout,
  sonobuoyLayout,
  scenarioLogsLayout,
  clusterApiLayout,
  ciJobLayout,
  nodeFolderLayout,
  podLogsLayout,
  clusterInfoLayout,
];
