import type { Rule } from '../../rule.ts';
import { controllerDownRule, webhookServerDown } from './controller-down.ts';
import { controllerWorkload } from './controller-workload.ts';
import { reconcileErrors } from './reconcile-errors.ts';
import { reportedErrors } from './reported-errors.ts';

export const CONTROLLER_RULES: readonly Rule[] = [
  reconcileErrors,
  reportedErrors,
  controllerDownRule,
  controllerWorkload,
  webhookServerDown,
];
