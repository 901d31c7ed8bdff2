import type { Rule } from '../../rule.ts';
import { absentObjectError } from '../admission/absent-object.ts';
import { admissionError } from '../admission/quota.ts';
import { noScheduler } from '../components/scheduler.ts';
import { hostUnits } from '../components/units.ts';
import { cannotStart, runtimeError } from '../containers/cannot-start.ts';
import { crash } from '../containers/crash.ts';
import { endlessInit } from '../containers/init.ts';
import { calls } from '../dependencies/calls.ts';
import { probes } from '../probes/probes.ts';
import { unschedulable } from '../scheduling/unschedulable.ts';
import { serviceRule, uncollectedService, unreachedPod } from '../services/service.ts';
import { survey } from '../survey/survey.ts';
import { claimRule } from '../volumes/claim.ts';
import { mount } from '../volumes/mount.ts';
import { unboundClaims } from '../volumes/pod-volumes.ts';
import { podOnNode, unexplainedPod } from './pod-on-node.ts';
import { cronJobRule, workloadRule } from './workload.ts';

export const WORKLOAD_RULES: readonly Rule[] = [
  survey,
  workloadRule,
  cronJobRule,
  serviceRule,
  uncollectedService,
  podOnNode,
  unschedulable,
  noScheduler,
  unboundClaims,
  claimRule,
  mount,
  cannotStart,
  crash,
  endlessInit,
  probes,
  calls,
  unreachedPod,
  unexplainedPod,
  hostUnits,
  admissionError,
  absentObjectError,
  runtimeError,
];
