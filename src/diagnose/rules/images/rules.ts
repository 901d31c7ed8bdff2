import type { Rule } from '../../rule.ts';
import { failedPull } from './failed-pull.ts';
import { sandbox } from './sandbox.ts';
import { slowPullRule } from './slow-pull.ts';

export const IMAGE_RULES: readonly Rule[] = [failedPull, sandbox, slowPullRule];
