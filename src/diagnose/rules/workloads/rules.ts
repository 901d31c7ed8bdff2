import type { Rule } from '../../rule.ts';
import { absentObjectError } from '../admission/absent-object.ts';
import { admissionError } from '../admission/quota.ts';
import { unschedulable } from '../scheduling/unschedulable.ts';
import { podOnNode, unexplainedPod } from './pod-on-node.ts';
import { cronJobRule, workloadRule } from './workload.ts';

export const WORKLOAD_RULES: readonly Rule[] = [
  workloadRule,
  cronJobRule,
  podOnNode,
  unschedulable,
  unexplainedPod,
  admissionError,
  absentObjectError,
];
