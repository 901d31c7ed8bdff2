import type { Rule } from '../../rule.ts';

export const SUITE_RULES: readonly Rule[] = [];
