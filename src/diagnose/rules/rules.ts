import type { CauseKind, Rule } from '../rule.ts';
import { CHURN_RULES } from './churn/rules.ts';
import { CLUSTER_API_RULES } from './cluster-api/rules.ts';
import { CONTROLLER_RULES } from './controllers/rules.ts';
import { ERROR_RULES } from './errors/rules.ts';
import { IMAGE_RULES } from './images/rules.ts';
import { NODE_RULES } from './nodes/rules.ts';
import { OBJECT_RULES } from './objects/rules.ts';
import { SUITE_RULES } from './suites/rules.ts';
import { WORKLOAD_RULES } from './workloads/rules.ts';

export const RULES: readonly Rule[] = [
  ...CLUSTER_API_RULES,
  ...NODE_RULES,
  ...IMAGE_RULES,
  ...WORKLOAD_RULES,
  ...OBJECT_RULES,
  ...CONTROLLER_RULES,
  ...CHURN_RULES,
  ...ERROR_RULES,
  ...SUITE_RULES,
];

/** Every cause that these rules can name, by code. */
export function catalogue(rules: readonly Rule[] = RULES): CauseKind[] {
  const byCode = new Map(rules.flatMap(({ causes }) => causes).map((kind) => [kind.code, kind]));
  return [...byCode.values()].sort((a, b) => (a.code < b.code ? -1 : 1));
}
