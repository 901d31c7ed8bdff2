import type { Rule } from '../../rule.ts';
import { anyObject } from './any-object.ts';
import { deletion } from './deletion.ts';
import { missingReferenceRule } from './missing-reference.ts';
import { pausedRule } from './paused.ts';

export const OBJECT_RULES: readonly Rule[] = [pausedRule, missingReferenceRule, deletion, anyObject];
