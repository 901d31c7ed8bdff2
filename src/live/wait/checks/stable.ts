import { formatDuration } from '../../../formats/go-duration.ts';
import { hasStatus } from '../../api/client.ts';
import type { Kind } from '../../api/kinds.ts';
import type { KubeObject } from '../../api/list.ts';
import { CLUSTER_NAME_LABEL } from '../../api/workload.ts';
import { now } from '../../clock.ts';
import { isKeptKind, isRestless } from '../../dump/contents.ts';
import type { Check, Verdict } from '../check.ts';
import type { Subject } from '../subject.ts';
import { absence } from '../subject.ts';
import type { View } from '../view.ts';
import type { Target } from '../wait-file.ts';
import { targetOf } from '../wait-file.ts';
import { ChangeHistory, describeChange } from './change-history.ts';
import { isCluster } from './machines.ts';

/** After the first change it keeps looking for this long, to see whether the value changes back. */
const AFTERMATH = 3000;

/** Watches every kind that the target could own, and gives those that this user may not read. */
async function watchEverything(view: View, { namespace }: Target): Promise<Kind[]> {
  const kinds = (await view.discovery()).kinds.filter(
    (kind) => kind.watchable && isKeptKind(kind) && !isRestless(kind) && (kind.namespaced || !namespace),
  );
  const forbidden = kinds.map((kind) =>
    view.objects(kind, { namespace }).then(
      () => [],
      (error: Error) => (hasStatus(error.cause, 403, 405) ? [kind] : Promise.reject(error)),
    ),
  );
  return (await Promise.all(forbidden)).flat();
}

export function stable(subject: Subject, settle: number, hold: number): Check {
  const history = new ChangeHistory();
  let root: Target | undefined;
  let watchingSince = 0;
  let holdingSince: number | undefined;

  function isInGraph(object: KubeObject, visited = new Set<KubeObject>()): boolean {
    const { name, labels, ownerReferences = [] } = object.metadata;
    if (!root || visited.has(object)) return false;
    visited.add(object);
    if (object.kind === root.kind && name === root.name && object.apiVersion.startsWith(root.group)) return true;
    if (isCluster(root) && labels?.[CLUSTER_NAME_LABEL] === root.name) return true;
    const owners = ownerReferences.flatMap(({ uid }) => history.latest.get(uid)?.object ?? []);
    return owners.some((owner) => isInGraph(owner, visited));
  }

  function whileSettling(): Omit<Verdict, 'question'> | undefined {
    const last = history.changes.at(-1);
    const quietSince = Math.max(watchingSince, last?.at ?? 0);
    if (now() < quietSince + settle) {
      const seen = `${last ? `${describeChange(last)}; waiting` : 'waiting'} for ${formatDuration(settle)} without a change`;
      return { state: 'pending', seen, judgeAgainAt: quietSince + settle };
    }
    holdingSince = now();
    history.forgetChanges();
    return undefined;
  }

  function whileHolding(since: number, unseen: Kind[]): Omit<Verdict, 'question'> {
    const [first, ...rest] = history.changes;
    if (first) {
      const judgeAgainAt = first.at + AFTERMATH;
      const seen = `${describeChange(first)} after ${formatDuration(first.at - since)} of holding still`;
      if (now() < judgeAgainAt) return { state: 'holding', seen, judgeAgainAt };
      return { state: 'broken', seen: rest.length > 0 ? `${seen}, the first of ${rest.length + 1} changes` : seen };
    }
    const count = [...history.latest.values()].filter(({ object }) => isInGraph(object)).length;
    const caveat = unseen.length > 0 ? ` (not allowed to see ${unseen.length} kinds)` : '';
    const objects = `${count} ${count === 1 ? 'object' : 'objects'}`;
    if (now() >= since + hold) return { state: 'met', seen: `${objects} did not change${caveat}` };
    const seen = `quiet; ${objects} must now hold still for ${formatDuration(hold)}${caveat}`;
    return { state: 'holding', seen, judgeAgainAt: since + hold };
  }

  async function judge(view: View): Promise<Verdict> {
    const kind = await view.kind(subject.kind);
    root ??= targetOf(kind, view.client.namespace, subject.name ?? '');
    view.onObject ??= (type, object) =>
      history.note(type, object, (version) => watchingSince > 0 && isInGraph(version));
    const [peers, unseen] = await Promise.all([
      view.objects(kind, { namespace: root.namespace }),
      watchEverything(view, root),
    ]);
    if (holdingSince === undefined && !peers.some(({ name }) => name === root?.name)) {
      return { state: 'pending', seen: absence(root), question: { check: 'ready', target: root } };
    }
    watchingSince ||= now();
    const settling = holdingSince === undefined ? whileSettling() : undefined;
    return { ...(settling ?? whileHolding(holdingSince ?? 0, unseen)), question: { check: 'stable', target: root } };
  }

  return {
    goal: `${subject.text} to be stable`,
    judge,
    history: () => history.withBaseline(holdingSince ?? watchingSince),
  };
}
