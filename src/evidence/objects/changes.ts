import type { Citation } from '../../formats/citation.ts';
import { REDACTED } from '../../redact/names.ts';
import { isSecretField } from '../../redact/objects.ts';
import type { Field } from './field.ts';
import type { Resource } from './resource.ts';

export type FieldChange = {
  /** The version that has the new value. */
  resource: Resource;
  /** Such as `spec.replicas` or `status.conditions[Ready].status`. */
  field: string;
  from?: string;
  to?: string;
  manager?: string;
  at?: number;
  cite(): Citation;
};

type Difference = { name: string; before: Field; after: Field };

/** These move with every write, and say nothing of what was written. */
const BOOKKEEPING =
  /^metadata\.(?:resourceVersion|managedFields|generation|creationTimestamp)$|\.(?:observedGeneration|last(?:Transition|Heartbeat|Update|Probe)Time)$/;

function membersOf(field: Field): Map<string, Field> {
  const keyed = field.items.map((item, index): [string, Field] => [
    `[${item.key('type').text ?? item.key('name').text ?? index}]`,
    item,
  ]);
  const isUnique = new Map(keyed).size === keyed.length;
  const items = isUnique ? keyed : field.items.map((item, index): [string, Field] => [`[${index}]`, item]);
  return new Map([...items, ...field.entries.map(([key, value]): [string, Field] => [`.${key}`, value])]);
}

/** The leaves that differ between two values. `name` is their path so far. */
export function differences(name: string, before: Field, after: Field): Difference[] {
  if (BOOKKEEPING.test(name) || JSON.stringify(before.value) === JSON.stringify(after.value)) return [];
  const [old, fresh] = [membersOf(before), membersOf(after)];
  if (old.size + fresh.size === 0) return [{ name, before, after }];
  return [...new Set([...old.keys(), ...fresh.keys()])].flatMap((key) =>
    differences(
      name ? `${name}${key}` : key.slice(1),
      old.get(key) ?? before.key(key),
      fresh.get(key) ?? after.key(key),
    ),
  );
}

function owns(entry: Field, { path }: Field): boolean {
  const listAt = path.findIndex((key) => typeof key === 'number');
  const keys = listAt < 0 ? path : path.slice(0, listAt);
  return keys.reduce((tree, key) => tree.key(`f:${key}`), entry.key('fieldsV1')).exists;
}

/** The managedFields entry of the write: the field's owner where that is recorded, else the entry that moved. */
function writeOf(before: Resource, after: Resource, field: Field): Field | undefined {
  const [old, fresh] = [before, after].map((version) => version.field('metadata.managedFields').items);
  const unchanged = new Set(old?.map(({ value }) => JSON.stringify(value)));
  const score = (entry: Field): number =>
    (owns(entry, field) ? 2 : 0) + (unchanged.has(JSON.stringify(entry.value)) ? 0 : 1);
  const ranked = (fresh ?? []).filter((entry) => score(entry) > 0);
  return ranked.sort((a, b) => score(b) - score(a) || (b.key('time').time ?? 0) - (a.key('time').time ?? 0))[0];
}

/** A field's value as text. Apart from its object a secret could not be told, so it goes here. */
export function shownValue(resource: Resource, { exists, text, value, path }: Field): string | undefined {
  if (!exists) return undefined;
  const isOfSecret = resource.kind === 'Secret' && path[1] !== 'labels';
  return isOfSecret || isSecretField(resource.kind, path, resource.value) ? REDACTED : (text ?? JSON.stringify(value));
}

/** What changed between consecutive versions of one object, in order, including values that changed back. */
export function fieldChanges(versions: readonly Resource[]): FieldChange[] {
  return versions.slice(1).flatMap((resource, index) => {
    const previous = versions[index] ?? resource;
    return differences('', previous, resource).map(({ name, before, after }): FieldChange => {
      const write = writeOf(previous, resource, after);
      const [from, to] = [shownValue(previous, before), shownValue(resource, after)];
      const at = resource.origin.seenAt ?? write?.key('time').time;
      return { resource, field: name, from, to, manager: write?.key('manager').text, at, cite: () => after.cite() };
    });
  });
}
