import type { Logs } from '../../../evidence/logs/logs.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import type { Span } from '../../rule.ts';

export type Refusal = { message: string; cite(): Citation };

const MANAGER = 'kube-controller-manager';
const REFUSED = /pods "[^"]*" is forbidden: |admission webhook "|failed calling webhook "/;
/** Creation times drop their fractions. */
const SAME_MOMENT = 2000;

/** The controller manager logs each Pod that the API server refuses it. This is the last, unless a Pod came after it. */
export async function loggedRefusal(
  { kind, namespace, name }: ObjectRef,
  pods: readonly Resource[],
  window: Span,
  logs: Logs,
): Promise<Refusal | undefined> {
  const key = `${namespace}/${name}`;
  // A Deployment's Pods are created under the name of its ReplicaSet.
  const isOurs = (word: string): boolean => (kind === 'Deployment' ? word.replace(/-[^-]+$/, '') : word) === key;
  const entries = await logs.search([...logs.files({ unit: MANAGER }), ...logs.files({ container: MANAGER })], {
    containing: key,
    from: Math.max(window.from, ...pods.map(({ createdAt = 0 }) => createdAt + SAME_MOMENT)),
    to: window.to,
    where: ({ text, fields }) =>
      REFUSED.test(text) && [...text.split(/[^\w./-]+/, 50), ...Object.values(fields)].some(isOurs),
  });
  const last = entries.at(-1);
  return last && { message: last.text.slice(last.text.search(REFUSED)), cite: () => last.cite(REFUSED) };
}
