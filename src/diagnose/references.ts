import type { Field } from '../evidence/objects/field.ts';
import { referenceOf } from '../evidence/objects/object-view.ts';
import type { ObjectRef, Resource } from '../evidence/objects/resource.ts';

export type Reference = { ref: ObjectRef; field: Field };

const DEEPEST = 6;

function referenceFields(field: Field): Field[] {
  if (field.path.length > DEEPEST) return [];
  const key = field.path.findLast((part) => typeof part === 'string');
  if (/[rR]efs?$/.test(String(key)) && field.key('kind').text && field.key('name').text) return [field];
  return [...field.items, ...field.entries.map(([, value]) => value)].flatMap(referenceFields);
}

/** The objects that a spec points at by kind and name, by the convention that such a field's name ends in `Ref`. */
export function referencesOf(resource: Resource): Reference[] {
  const references = referenceFields(resource.key('spec')).flatMap((field) => {
    const ref = referenceOf(resource, field);
    return ref ? [{ ref, field }] : [];
  });
  const topology = resource.field('spec.topology');
  const className = topology.key('class').exists ? topology.key('class') : topology.field('classRef.name');
  if (!className.text) return references;
  const namespace =
    topology.key('classNamespace').text ?? topology.field('classRef.namespace').text ?? resource.namespace;
  return [
    ...references,
    { ref: { group: resource.group, kind: 'ClusterClass', namespace, name: className.text }, field: className },
  ];
}
