import type { Rule } from '../../rule.ts';

export const WORKLOAD_RULES: readonly Rule[] = [];
