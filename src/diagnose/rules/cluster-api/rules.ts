import type { Rule } from '../../rule.ts';
import { clusterRule, staleCluster } from './cluster.ts';
import { deletionHookRule } from './deletion-hook.ts';
import { drain } from './drain.ts';
import { machineRule } from './machine.ts';
import { machineGroup } from './machine-group.ts';
import { machinelessGroup } from './machineless-group.ts';

export const CLUSTER_API_RULES: readonly Rule[] = [
  clusterRule,
  staleCluster,
  machineGroup,
  machinelessGroup,
  machineRule,
  deletionHookRule,
  drain,
];
