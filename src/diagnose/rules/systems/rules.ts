import type { Rule } from '../../rule.ts';
import { azureActivity } from './azure-activity.ts';
import { clusterctlLog } from './clusterctl-log.ts';
import { fleetBundles, rancherCluster } from './rancher.ts';
import { keptOffPrintedNode, noSandboxOnNode } from './tainted-node.ts';
import { bootstrapExtension, provisioningScript } from './vm-extension.ts';

export const SYSTEM_RULES: readonly Rule[] = [
  rancherCluster,
  fleetBundles,
  keptOffPrintedNode,
  noSandboxOnNode,
  provisioningScript,
  bootstrapExtension,
  azureActivity,
  clusterctlLog,
];
