import type { KubeObject } from '../api/list.ts';
import { storable } from './contents.ts';
import type { Output } from './output.ts';
import { indented, pathSegment } from './output.ts';

const MOST_SEPARATE_FILES = 50;
const LIST_BATCH = 500;

/** One namespace's objects of one kind: a file each, or one List where they are many or their names will not do. */
function writeGroup(objects: KubeObject[], path: string, output: Output): void {
  const names = objects.map(({ metadata }) => metadata.name);
  const fitsFiles =
    names.length <= MOST_SEPARATE_FILES &&
    objects[0]?.kind !== 'Event' &&
    new Set(names.map((name) => name.toLowerCase())).size === names.length &&
    names.every((name) => pathSegment(name) === name);
  if (fitsFiles) {
    for (const object of objects) output.append(`${path}/${object.metadata.name}.yaml`, indented(storable(object)));
    return;
  }
  // In batches, because the whole could pass the longest string that JavaScript allows.
  output.append(`${path}.json`, '{\n"apiVersion": "v1",\n"kind": "List",\n"items": [');
  for (let start = 0; start < objects.length; start += LIST_BATCH) {
    const items = indented(objects.slice(start, start + LIST_BATCH).map(storable)).slice(1, -3);
    output.append(`${path}.json`, start > 0 ? `,${items}` : items);
  }
  output.append(`${path}.json`, '\n]\n}\n');
}

/** Writes objects in the Cluster API layout. Kinds of one name share a folder, so they must come in one call. */
export function dumpObjects(objects: KubeObject[], folder: string, output: Output): void {
  const groups = new Map<string, KubeObject[]>();
  for (const object of objects) {
    const { namespace } = object.metadata;
    const path = [...(namespace ? [namespace] : []), object.kind].map(pathSegment).join('/');
    if (!groups.has(path)) groups.set(path, []);
    groups.get(path)?.push(object);
  }
  for (const [path, group] of groups) writeGroup(group, `${folder}/resources/${path}`, output);
}
