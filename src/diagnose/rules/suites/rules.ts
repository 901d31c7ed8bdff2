import type { Rule } from '../../rule.ts';
import { JOB_RULES } from '../job/rules.ts';
import { SYSTEM_RULES } from '../systems/rules.ts';
import { absentSubject } from './absent-subject.ts';
import { contestedName } from './contested-name.ts';
import { ownNamespace } from './own-namespace.ts';
import { podInLogs } from './pod-in-logs.ts';
import { printedPod } from './printed-pod.ts';
import { brokenTeardown } from './teardown.ts';
import { lateArrival, noInterval } from './too-short.ts';
import { uncollectedWorkload } from './uncollected-workload.ts';
import { endedPod, replacedPod, unretriedUpdate, wrongCount } from './wrong-expectation.ts';

export const SUITE_RULES: readonly Rule[] = [
  ...JOB_RULES,
  ...SYSTEM_RULES,
  printedPod,
  podInLogs,
  uncollectedWorkload,
  noInterval,
  lateArrival,
  wrongCount,
  unretriedUpdate,
  replacedPod,
  brokenTeardown,
  contestedName,
  endedPod,
  absentSubject,
  ownNamespace,
];
