import type { Rule } from '../../rule.ts';
import { fieldConflictRule } from './field-conflict.ts';
import { firstWrite } from './first-write.ts';
import { passingFault } from './passing-fault.ts';

export const CHURN_RULES: readonly Rule[] = [fieldConflictRule, passingFault, firstWrite];
