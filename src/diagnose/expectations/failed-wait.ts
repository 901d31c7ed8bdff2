import type { Evidence } from '../../evidence/evidence.ts';
import type { Resource } from '../../evidence/objects/resource.ts';
import type { FailedWait } from '../../formats/failed-wait.ts';
import { isStartUpTaint } from '../classify/taints.ts';
import type { ChangedObject, Question, Span } from '../rule.ts';
import type { Intent } from './expectation.ts';

async function ownerGraph(root: Resource, evidence: Evidence, seen = new Map<string, Resource>()): Promise<Resource[]> {
  seen.set(root.id, root);
  for (const child of await evidence.objects.children(root))
    if (!seen.has(child.id)) await ownerGraph(child, evidence, seen);
  return [...seen.values()];
}

async function changedDuring(root: Resource, window: Span, evidence: Evidence): Promise<ChangedObject[]> {
  const changed: ChangedObject[] = [];
  for (const resource of await ownerGraph(root, evidence)) {
    const [first, ...later] = await evidence.objects.versions(resource);
    const last = later.findLast(
      ({ origin }) => (origin.seenAt ?? 0) >= window.from && (origin.seenAt ?? 0) <= window.to,
    );
    if (!first || !last) continue;
    const before = [first, ...later].findLast(({ origin }) => (origin.seenAt ?? 0) < window.from) ?? first;
    const [from, to] = [before, last].map((version) => version.field('metadata.resourceVersion'));
    const resourceVersions = { before: from?.text ?? '', after: to?.text ?? '' };
    changed.push({ ref: resource, change: 'changed', resourceVersions, citation: (to ?? last).cite() });
  }
  return changed;
}

/** A failed `flaketrace wait` states its own question. */
export async function intentOfWait(wait: FailedWait, window: Span, evidence: Evidence): Promise<Intent> {
  const { check, target, condition, version, replicas } = wait;
  const subject = await evidence.objects.get(target);
  if (!subject) return { meaning: `${target.kind} ${target.name} does not exist.`, questions: [] };
  if (check === 'stable')
    return { questions: [{ about: 'stable', changed: await changedDuring(subject, window, evidence), window }] };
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
