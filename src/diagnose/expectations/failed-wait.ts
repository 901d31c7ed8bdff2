import type { Evidence } from '../../evidence/evidence.ts';
import type { Objects } from '../../evidence/objects/objects.ts';
import type { Resource } from '../../evidence/objects/resource.ts';
import type { FailedWait } from '../../formats/failed-wait.ts';
import { groupBy } from '../../formats/group-by.ts';
import { isStartUpTaint } from '../classify/taints.ts';
import { CLUSTER_API } from '../machines.ts';
import type { ChangedObject, Question, Span } from '../rule.ts';
import type { Intent } from './expectation.ts';

/** The recorded versions of the root and of all that it owns or has owned, an object at a time. */
async function recordedFamily(root: Resource, objects: Objects): Promise<Resource[][]> {
  const recorded = (await objects.versions({ namespace: root.namespace })).filter(
    ({ origin }) => origin.seenAt !== undefined,
  );
  const others = new Set(groupBy(recorded, ({ id }) => id).values());
  const [family, titles] = [[] as Resource[][], new Set([root.title])];
  const belongs = (version: Resource): boolean =>
    version.title === root.title ||
    (root.kind === 'Cluster' && version.labels[`${CLUSTER_API}/cluster-name`] === root.name) ||
    version
      .field('metadata.ownerReferences')
      .items.some((owner) => titles.has(`${owner.key('kind').text} ${owner.key('name').text}`));
  for (let found = true; found; ) {
    const members = [...others].filter((versions) => versions.some(belongs));
    for (const versions of members) {
      others.delete(versions);
      family.push(versions);
      titles.add(versions[0]?.title ?? '');
    }
    found = members.length > 0;
  }
  return family;
}

function changeDuring(versions: readonly Resource[], window: Span): ChangedObject[] {
  const seenAt = ({ origin }: Resource): number => origin.seenAt ?? 0;
  const [first] = versions;
  const last = versions.findLast((version) => seenAt(version) >= window.from && seenAt(version) <= window.to);
  if (!first || !last) return [];
  // Creation times drop their fractions of a second.
  const isNew = seenAt(first) >= window.from && (first.createdAt ?? 0) > window.from - 1000;
  const before = versions.findLast((version) => seenAt(version) < window.from) ?? first;
  if (before === last && !isNew) return [];
  const revision = (version: Resource): string => version.field('metadata.resourceVersion').text ?? '';
  const change = last.origin.deleted ? 'deleted' : isNew ? 'created' : 'changed';
  return [
    { ref: last, change, resourceVersions: { before: revision(before), after: revision(last) }, citation: last.cite() },
  ];
}

/** A failed `flaketrace wait` states its own question. */
export async function intentOfWait(wait: FailedWait, window: Span, { objects }: Evidence): Promise<Intent> {
  const { check, target, condition, version, replicas } = wait;
  const subject = await objects.get(target);
  if (!subject) return { meaning: `That ${target.kind} ${target.name} exists, which it does not.`, questions: [] };
  if (check === 'stable') {
    const changed = (await recordedFamily(subject, objects)).flatMap((versions) => changeDuring(versions, window));
    return { questions: [{ about: 'stable', changed, window }] };
  }
  const taints =
    check === 'usable' ? subject.field('spec.taints').items.map((taint) => taint.key('key').text ?? '') : [];
  const questions: Question[] = taints
    .filter(isStartUpTaint)
    .map((taint) => ({ about: 'untainted', subject, taint, window }));
  if (check === 'gone') questions.push({ about: 'gone', subject, window });
  else if (check === 'upgraded') questions.push({ about: 'upgraded', subject, version, window });
  else questions.push({ about: 'ready', subject, condition, window });
  if (check === 'joined') questions.unshift({ about: 'joined', subject, replicas, window });
  return { questions };
}
