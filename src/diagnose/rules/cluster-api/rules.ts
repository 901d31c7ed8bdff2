import type { Rule } from '../../rule.ts';
import { bootstrapSecret } from './bootstrap-secret.ts';
import { clusterRule, staleCluster } from './cluster.ts';
import { countedSet } from './counted-set.ts';
import { deletionHookRule } from './deletion-hook.ts';
import { drain, volumeDetach } from './drain.ts';
import { machineRule } from './machine.ts';
import { machineGroup } from './machine-group.ts';
import { machinelessGroup } from './machineless-group.ts';
import { preflightSkew } from './preflight-skew.ts';
import { remediation } from './remediation.ts';
import { topology } from './topology.ts';
import { unreachableCluster } from './unreachable-cluster.ts';

export const CLUSTER_API_RULES: readonly Rule[] = [
  clusterRule,
  staleCluster,
  topology,
  unreachableCluster,
  machineGroup,
  remediation,
  machinelessGroup,
  machineRule,
  deletionHookRule,
  drain,
  volumeDetach,
  bootstrapSecret,
  preflightSkew,
  countedSet,
];
