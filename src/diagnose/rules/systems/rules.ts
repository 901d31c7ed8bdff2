import type { Rule } from '../../rule.ts';
import { azureActivity } from './azure-activity.ts';
import { clusterctlLog } from './clusterctl-log.ts';
import { noSandboxOnNode } from './no-sandbox.ts';
import { fleetBundles, rancherCluster } from './rancher.ts';
import { bootstrapExtension, provisioningScript } from './vm-extension.ts';

export const SYSTEM_RULES: readonly Rule[] = [
  rancherCluster,
  fleetBundles,
  noSandboxOnNode,
  provisioningScript,
  bootstrapExtension,
  azureActivity,
  clusterctlLog,
];
