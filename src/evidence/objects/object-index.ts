import type { Citation } from '../../formats/citation.ts';
import { memoised } from '../../formats/memoised.ts';
import type { ObjectRecord } from '../../formats/objects/object-records.ts';
import { parseObjectRecords } from '../../formats/objects/object-records.ts';
import { redactQuote } from '../../redact/objects.ts';
import type { Files } from '../files.ts';
import type { ObjectFile } from '../layouts/layout.ts';
import { signOfCut } from './cut-short.ts';
import type { FieldPath } from './field.ts';
import type { ObjectQuery } from './objects.ts';
import type { Dump } from './resource.ts';
import { Resource } from './resource.ts';

export type IndexedFile = ObjectFile & { path: string };

/** Every version of every object that matches, from only the files that could hold one. */
export type ObjectIndex = {
  dumps: readonly Dump[];
  /** The files whose path says that they hold this kind. */
  ofKind(kind: string): readonly IndexedFile[];
  damaged: ReadonlySet<IndexedFile>;
  find(query: ObjectQuery, dump?: Dump): Promise<Resource[]>;
};

type Contents = { all: Resource[]; named(name: string): Resource[]; linkedTo(name: string): Resource[] };

/** The same for `Policy`, `policies` and `pod-disruption-budgets`-style spellings of one kind. */
const kindKey = memoised((kind: string): string =>
  kind
    .toLowerCase()
    .replace(/[-_]|(?<![es])[es]+$/g, '')
    .replace(/y$/, 'i'),
);

function grouped<Item>(
  items: readonly Item[],
  keysOf: (item: Item) => (string | undefined)[],
): (key?: string) => Item[] {
  let groups: Map<string | undefined, Item[]> | undefined;
  return (wanted?: string): Item[] => {
    if (!groups) {
      groups = new Map();
      for (const item of items) {
        for (const key of keysOf(item)) {
          const group = groups.get(key);
          if (!group) groups.set(key, [item]);
          else if (group.at(-1) !== item) group.push(item);
        }
      }
    }
    return groups.get(wanted) ?? [];
  };
}

function linksOf(resource: Resource): (string | undefined)[] {
  const owners = resource.field('metadata.ownerReferences').items.map((owner) => owner.key('name').text);
  return [
    ...owners,
    ...['spec.nodeName', 'involvedObject.name', 'regarding.name'].map((path) => resource.field(path).text),
  ];
}

function toResource({ body, locate, change }: ObjectRecord, file: IndexedFile): Resource {
  const safely = (path: FieldPath): Citation => {
    const citation = locate(path);
    return { ...citation, quote: redactQuote(citation.quote, String(body.kind), path, body) };
  };
  const dump: Dump = change && file.dump.stage !== 'stream' ? { ...file.dump, stage: 'stream' } : file.dump;
  return new Resource(body, { dump, locate: safely, seenAt: change?.at, deleted: change?.type === 'DELETED' });
}

/** Operators have kinds called Node and Service too, but one who asks for such a kind means Kubernetes' own. */
function isNamesake({ group }: Resource, asked = ''): boolean {
  return /^(?:Pod|Node|Service|Event|Deployment|Job)$/.test(asked) && group.includes('.') && group !== 'events.k8s.io';
}

function cameFromServer(resource: Resource): boolean {
  const marks = ['metadata.uid', 'metadata.resourceVersion', 'metadata.creationTimestamp'];
  return marks.some((path) => resource.field(path).exists) || resource.key('status').entries.length > 0;
}

export function objectIndex(indexed: readonly IndexedFile[], files: Files): ObjectIndex {
  const inNamespace = grouped(indexed, (file) => [file.namespace]);
  const ofKind = grouped(indexed, (file) => [file.kind && kindKey(file.kind)]);
  const named = grouped(indexed, (file) => [file.name]);
  const dumps = new Map<string, Dump>();
  for (const { dump } of indexed) dumps.set(dump.id, dump);
  const damaged = new Set<IndexedFile>();
  const smallText = memoised((file: IndexedFile) => files.text(file.path));

  const contents = memoised(async (file: IndexedFile): Promise<Contents> => {
    const text = await (file.name ? smallText(file) : files.text(file.path));
    const impliedKind = /^[A-Z]/.test(file.kind ?? '') ? file.kind : undefined;
    const parsed = text === undefined ? undefined : (file.parse ?? parseObjectRecords)(file.path, text, impliedKind);
    const read = (parsed?.records ?? [])
      .map((record) => toResource(record, file))
      .filter((resource) => !file.maybeManifest || cameFromServer(resource));
    const problem = parsed?.problem ?? (file.name && text ? signOfCut(text, read) : undefined);
    if (problem) files.warn(file.path, problem);
    // A loose file that gave no object may be a template. One that is cut in a List's first item is a dump.
    const isDump = !file.maybeManifest || read.length > 0 || /^\s*"?items"?:/m.test(text?.slice(0, 300) ?? '');
    if ((problem || !parsed) && isDump) damaged.add(file);
    // A cut between its name and its namespace would make it another object.
    const all = problem && file.name && file.namespace ? read.filter(({ namespace }) => namespace) : read;
    return { all, named: grouped(all, ({ name }) => [name]), linkedTo: grouped(all, linksOf) };
  });

  async function findIn(file: IndexedFile, query: ObjectQuery): Promise<Resource[]> {
    const { kind, group, namespace, name, linkedTo } = query;
    if (linkedTo && file.name) {
      const text = await smallText(file);
      // A file that was cut short may have lost the very name, and is parsed for the warning's sake.
      if (text?.endsWith('\n') && /^spec:|^status:|^type:|^[{ ]*"/m.test(text) && !text.includes(linkedTo)) return [];
    }
    const held = await contents(file);
    return (linkedTo ? held.linkedTo(linkedTo) : name ? held.named(name) : held.all).filter(
      (resource) =>
        (kind ? resource.kind === kind : resource.kind !== 'Event') &&
        (name === undefined || resource.name === name) &&
        (namespace === undefined || resource.namespace === namespace) &&
        // Items of the API server's own lists have no apiVersion, so their group is unknown.
        (group === undefined
          ? !isNamesake(resource, kind)
          : resource.group === group || !resource.key('apiVersion').exists),
    );
  }

  function candidates({ kind, namespace, name }: ObjectQuery, dump?: Dump): IndexedFile[] {
    const key = kind && kindKey(kind);
    // The shortest of the lists that could hold it. A file whose path leaves something open is in every such list.
    const lists = [
      [indexed],
      ...(namespace ? [[inNamespace(namespace), inNamespace(undefined)]] : []),
      ...(key ? [[ofKind(key), ofKind(undefined)]] : []),
      ...(name ? [[named(name), named(undefined)]] : []),
    ];
    const size = (parts: (readonly IndexedFile[])[]): number => parts.reduce((sum, { length }) => sum + length, 0);
    return lists
      .reduce((a, b) => (size(b) < size(a) ? b : a))
      .flat()
      .filter(
        (file) =>
          (!namespace || (file.namespace ?? namespace) === namespace) &&
          (!dump || file.dump.id === dump.id) &&
          (!name || !file.name || file.name === name) &&
          (!file.kind || (key ? kindKey(file.kind) === key : kindKey(file.kind) !== 'event')) &&
          // A file of one named object, in no namespace's folder, holds a cluster-scoped one.
          !(namespace && file.name && !file.namespace),
      );
  }

  return {
    dumps: [...dumps.values()],
    ofKind: (kind) => ofKind(kindKey(kind)),
    damaged,
    find: async (query, dump) => (await Promise.all(candidates(query, dump).map((file) => findIn(file, query)))).flat(),
  };
}
