import type { Objects } from '../../../evidence/objects/objects.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';
import { disruptionBudget } from '../../causes/object.ts';
import { matchesSelector } from '../../classify/selectors.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';

export const BUDGET = /violate the pod's disruption budget/;
const BUDGET_NAME = /The disruption budget (\S+) needs/;
/** As Cluster API and kubectl name the Pod that they cannot evict. */
export const POD = /Pods? ([a-z0-9-]+)\/([a-z0-9.-]*[a-z0-9])|pods\/\\*"([^"\\]+)\\*" -n \\*"([^"\\]+)/;

export function podIn(line: string): ObjectRef | undefined {
  const [, namespace, name, quotedName, quotedNamespace] = POD.exec(line) ?? [];
  const podName = name ?? quotedName;
  return podName ? { kind: 'Pod', namespace: namespace ?? quotedNamespace, name: podName } : undefined;
}

async function budgetOf(ref: ObjectRef, objects: Objects): Promise<Resource | undefined> {
  const pod = await objects.get(ref);
  const budgets = pod ? await objects.beside(pod).list({ kind: 'PodDisruptionBudget', namespace: pod.namespace }) : [];
  return budgets.find((budget) => matchesSelector(budget.field('spec.selector'), pod?.labels ?? {}));
}

export const refusedEviction = defineRule({
  name: 'refused-eviction',
  answers: ['error'],
  causes: [disruptionBudget],
  async apply({ subject, text }, { objects }): Promise<Finding | undefined> {
    // kubectl retries, and says when it has got through.
    const evicted = new Set(Array.from(text.matchAll(/pod\/([\w.-]{1,253}) evicted/g), ([, name]) => name));
    const line = text.split('\n').findLast((one) => BUDGET.test(one) && !evicted.has(podIn(one)?.name));
    if (!line) return undefined;
    const pod = podIn(line);
    const budget = pod && (await budgetOf(pod, objects));
    const name = BUDGET_NAME.exec(line)?.[1] ?? budget?.name;
    const allowed = budget?.field('status.disruptionsAllowed');
    const drained = subject?.kind === 'Machine' ? `, so Machine ${subject.name} cannot be drained` : '';
    return {
      links:
        budget && allowed?.number === 0
          ? [{ claim: `${budget.title} allows no disruption`, evidence: [allowed.cite()] }]
          : [],
      cause: {
        kind: disruptionBudget,
        summary: `PodDisruptionBudget${name ? ` ${name}` : ''} forbids evicting ${pod ? `Pod ${pod.namespace}/${pod.name}` : 'a Pod'}${drained}.`,
        culprit: name ? { kind: 'PodDisruptionBudget', namespace: pod?.namespace, name } : subject,
        topic: name,
        pace: 'stuck',
      },
    };
  },
});
