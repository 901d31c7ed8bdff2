import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Citation } from '../../../formats/citation.ts';
import type { ChangedObject } from '../../rule.ts';

/** What the diffs in a failed stability check show of an object's change. */

const NEW_VALUE = /^\s*[-+]\s+(?:- )?([a-z][\w./-]*): (\S.*)$/i;
const BOOKKEEPING =
  /^(?:time|resourceVersion|(?:observedG|g)eneration|lastTransitionTime|lastUpdated|manager|operation|apiVersion|fieldsType|subresource)$/;

/** The first line that gives a field a new value. A diff by bytes shows none. */
export function visibleChange({ diff }: ChangedObject): { text: string; citation: Citation } | undefined {
  for (const citation of diff?.added ?? []) {
    const [, key, value] = NEW_VALUE.exec(citation.quote) ?? [];
    if (key && !BOOKKEEPING.test(key)) return { text: `${key}: ${value}`, citation };
  }
  return undefined;
}

/** The line that shows its spec was written, and how many times that was. */
export function specWrites({ diff }: ChangedObject): { count: number; citation: Citation } | undefined {
  const citation = diff?.added.find(({ quote }) => /\bgeneration: /.test(quote));
  const [before, after] = [diff?.before, diff?.after].map((text) =>
    Number(/\bgeneration: (\d+)/.exec(text ?? '')?.[1]),
  );
  return citation && { count: (after ?? 0) - (before ?? 0) || 1, citation };
}

/** A status is passed up to an owner, but a spec is passed down. So of those whose spec changed, the topmost came first. */
export async function topmostRespecified(
  changed: readonly ChangedObject[],
  objects: Objects,
): Promise<ChangedObject | undefined> {
  const candidates = changed.filter(specWrites);
  for (const one of candidates) {
    const resource = await objects.get(one.ref);
    const owners = resource ? await objects.owners(resource) : [];
    const follows = owners.some(({ kind, name }) =>
      candidates.some(({ ref }) => ref.kind === kind && ref.name === name),
    );
    if (!follows) return one;
  }
  return candidates[0];
}
