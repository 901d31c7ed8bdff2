import type { Objects } from '../../evidence/objects/objects.ts';
import type { Resource } from '../../evidence/objects/resource.ts';
import { WORKLOAD_KINDS, withLabels, workloadOf } from '../rules/workloads/pods.ts';

const PAIR = String.raw`[\w./-]{1,200}==?[\w.-]{1,63}`;
const SELECTOR = new RegExp(
  String.raw`(?:(?<![\w-])-l|selector|\blabel(?:s|l?ed)?|matching)[ =:"'\\]{1,4}(${PAIR}(?:,${PAIR}){0,9})(,[!\w])?`,
  'i',
);

/** What a label selector in `text` picks in the first of these namespaces where it picks anything. */
export async function objectsSelectedIn(text: string, objects: Objects, namespaces: string[]): Promise<Resource[]> {
  const [, equalities, more] = SELECTOR.exec(text.slice(0, 2000)) ?? [];
  // Any further term, such as `track!=canary`, leaves out Pods that the equalities alone would pick.
  if (!equalities || more) return [];
  const pairs = equalities.replace(/\.$/, '').split(',');
  const wanted = Object.fromEntries(pairs.map((pair) => pair.split(/==?/)));
  for (const namespace of namespaces) {
    const [pods = [], ...workloads] = await Promise.all(
      ['Pod', ...WORKLOAD_KINDS].map(async (kind) => withLabels(await objects.list({ kind, namespace }), wanted)),
    );
    // A workload also answers for the Pods that it failed to make.
    const owners = workloads.flat();
    const isOwned = (pod: Resource): boolean => owners.some(({ name }) => name === workloadOf(pod).name);
    const selected = [...owners, ...pods.filter((pod) => !isOwned(pod))];
    if (selected.length > 0) return selected;
  }
  return [];
}
