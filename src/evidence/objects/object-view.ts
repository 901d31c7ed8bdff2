import { groupBy } from '../../formats/group-by.ts';
import { memoised } from '../../formats/memoised.ts';
import type { Field } from './field.ts';
import type { ObjectIndex } from './object-index.ts';
import type { ObjectQuery, Objects } from './objects.ts';
import type { Dump, ObjectRef, Resource } from './resource.ts';

/** What a collector says that it listed, even where it found none. */
export type CollectedKinds = { dump: Dump; kinds: string[]; namespaces?: string[]; at?: number };

const STAGE_ORDER: Dump['stage'][] = ['before', 'stream', 'quoted', 'main', 'after'];
const BEST_STAGE_FIRST: Dump['stage'][] = ['main', 'after', 'stream', 'quoted', 'before'];

const uidOf = (resource: Resource): string | undefined => resource.field('metadata.uid').text;
const revisionOf = (resource: Resource): number => Number(resource.field('metadata.resourceVersion').text);

/** The API group that a reference names, in the forms of ownerReferences and of both Cluster API versions. */
export function referenceOf(from: Resource, reference: Field): ObjectRef | undefined {
  const [kind, name] = [reference.key('kind').text, reference.key('name').text];
  const apiVersion = reference.key('apiVersion').text;
  const group = reference.key('apiGroup').text ?? apiVersion?.slice(0, Math.max(0, apiVersion.indexOf('/')));
  const namespace = reference.key('namespace').text ?? from.namespace;
  return kind && name ? { kind, name, group, namespace, cluster: from.cluster } : undefined;
}

function oldestFirst(a: Resource, b: Resource): number {
  const byRevision = uidOf(a) === uidOf(b) ? revisionOf(a) - revisionOf(b) : (a.createdAt ?? 0) - (b.createdAt ?? 0);
  return byRevision || STAGE_ORDER.indexOf(a.origin.dump.stage) - STAGE_ORDER.indexOf(b.origin.dump.stage);
}

/** The version that shows `at` best: what a recording saw then, or else the first dump after it. */
function versionAt(versions: Resource[], at: number): Resource | undefined {
  const recorded = versions.filter(({ origin }) => origin.seenAt !== undefined);
  // Events tell of the past, so their last version says most.
  const seen = recorded.findLast(({ origin, kind }) => kind === 'Event' || (origin.seenAt ?? 0) <= at);
  if (seen) return seen.origin.deleted && seen.kind !== 'Event' ? undefined : seen;
  if (recorded[0]) return (recorded[0].createdAt ?? 0) <= at ? recorded[0] : undefined;
  const stage = BEST_STAGE_FIRST.find((best) => versions.some(({ origin }) => origin.dump.stage === best));
  const last = versions.findLast(({ origin }) => origin.dump.stage === stage);
  return last?.origin.deleted ? undefined : last;
}

function sortedByName(resources: Resource[]): Resource[] {
  return resources
    .map((one) => ({ one, key: `${one.kind} ${one.namespace} ${one.name} ${one.cluster}` }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ one }) => one);
}

/** The run's objects as they best show the moment `at`. */
export function objectsAt(index: ObjectIndex, collected: readonly CollectedKinds[], at: number): Objects {
  const { dumps } = index;

  function view(only?: Dump): Objects {
    const listed = memoised(async (query: string): Promise<Resource[]> => {
      const found = await index.find(JSON.parse(query) as ObjectQuery, only);
      const versions = groupBy(
        found,
        (one) => `${uidOf(one) ?? one.cluster} ${one.group} ${one.title} ${one.namespace}`,
      );
      return sortedByName([...versions.values()].flatMap((ofOne) => versionAt(ofOne, at) ?? []));
    });
    const list = (query: ObjectQuery): Promise<Resource[]> => listed(JSON.stringify(query));

    async function get({ kind, name, namespace, group, cluster }: ObjectRef): Promise<Resource | undefined> {
      // clusterctl move recreates objects, so a copy made after the failure knows nothing of it.
      const rank = (resource: Resource): number =>
        ((resource.createdAt ?? 0) > at ? 20 : 0) +
        (cluster && resource.cluster !== cluster ? 10 : 0) +
        BEST_STAGE_FIRST.indexOf(resource.origin.dump.stage);
      const copies = await list({ kind, name, namespace, group });
      return copies.toSorted((a, b) => rank(a) - rank(b) || (b.createdAt ?? 0) - (a.createdAt ?? 0))[0];
    }

    const beside = (resource: Resource): Objects => within(resource.origin.dump.id);

    async function follow(from: Resource, reference: Field): Promise<Resource | undefined> {
      const ref = referenceOf(from, reference);
      if (!ref) return undefined;
      const found = await beside(from).get(ref);
      const clusterScoped = found ? undefined : await beside(from).get({ ...ref, namespace: undefined });
      return found ?? (clusterScoped?.namespace ? undefined : clusterScoped);
    }

    return {
      dumps: only ? [only] : dumps,
      list,
      get,
      beside,
      follow,
      damaged: (namespaces) =>
        [...index.damaged]
          .filter(({ namespace }) => !namespace || namespace === 'kube-system' || namespaces.includes(namespace))
          .map(({ path }) => path),
      within: (dump) => within(dump.id),
      async owners(resource: Resource): Promise<Resource[]> {
        const references = resource.field('metadata.ownerReferences').items;
        const owners = await Promise.all(references.map((reference) => follow(resource, reference)));
        return owners.filter((owner) => owner !== undefined);
      },
      async children(owner: Resource, kind?: string): Promise<Resource[]> {
        const linked = await beside(owner).list({ kind, namespace: owner.namespace, linkedTo: owner.name });
        return linked.filter((child) =>
          child.field('metadata.ownerReferences').items.some((reference) => {
            const ref = referenceOf(child, reference);
            return (
              ref?.kind === owner.kind &&
              ref.name === owner.name &&
              (!ref.group || !owner.group || ref.group === owner.group)
            );
          }),
        );
      },
      async versions({ kind, name, namespace, group }: Partial<ObjectRef>): Promise<Resource[]> {
        return (await index.find({ kind, name, namespace, group })).sort(oldestFirst);
      },
      async collected(kind: string, namespace?: string): Promise<boolean> {
        const isHere = ({ dump }: { dump: Dump }): boolean => (!only || dump.id === only.id) && dump.stage !== 'quoted';
        const declared = collected.filter(isHere);
        if (declared.length > 0) {
          return declared.some(
            (one) => one.kinds.includes(kind) && (!namespace || (one.namespaces?.includes(namespace) ?? true)),
          );
        }
        const hasFile = index
          .ofKind(kind)
          .some((file) => isHere(file) && (!namespace || (file.namespace ?? namespace) === namespace));
        return hasFile || (await list({ kind, namespace })).some(({ origin }) => isHere(origin));
      },
    };
  }

  const within = memoised((id: string): Objects => view(dumps.find((dump) => dump.id === id)));
  return view();
}
