import { formatDuration } from '../../../formats/go-duration.ts';
import type { KubeObject } from '../../api/list.ts';
import { resourceOf } from '../../api/resource-of.ts';
import { now } from '../../clock.ts';
import type { Check, Verdict } from '../check.ts';
import type { Subject } from '../subject.ts';
import { absence, findNamed, refuseKind } from '../subject.ts';
import type { View } from '../view.ts';
import { ChangeHistory } from './change-history.ts';
import { beside, clusterNameOf, isCluster } from './machines.ts';

/** Machines are compared by name, because a move gives each a new uid. */
export function unreplaced(subject: Subject, hold: number, namesBefore?: string[]): Check {
  const history = new ChangeHistory();
  let expected = namesBefore;
  let since = 0;

  const isOurs = (object: KubeObject): boolean =>
    object.kind === 'Machine' && clusterNameOf(resourceOf(object)) === subject.name;

  async function judge(view: View): Promise<Verdict> {
    view.onObject ??= (type, object) =>
      history.note(type, object, (version) => {
        const comesOrGoes = type !== 'MODIFIED' || resourceOf(version).deletingSince !== undefined;
        return since > 0 && comesOrGoes && isOurs(version);
      });
    const { kind, target, resource } = await findNamed(view, subject);
    if (!isCluster(kind)) refuseKind(kind, 'unreplaced', 'a Cluster API Cluster');
    const question = { check: 'stable', target } as const;
    if (!resource) return { state: since ? 'broken' : 'pending', seen: absence(target), question };

    const machines = (await beside(view, resource, 'machines')).filter((one) => clusterNameOf(one) === resource.name);
    const staying = machines.filter(({ deletingSince }) => !deletingSince).map(({ name }) => name);
    const before = expected ?? machines.map(({ name }) => name);
    expected = before;
    since ||= now();
    // The history also has a Machine that came and went between two looks.
    const touched = history.changes.map(({ object }) => object.metadata.name);
    const added = new Set([...machines.map(({ name }) => name), ...touched].filter((name) => !before.includes(name)));
    const differences = [
      ...before.filter((name) => !staying.includes(name)).map((name) => `Machine ${name} was deleted`),
      ...[...added].map((name) => `Machine ${name} is new`),
    ];
    if (differences.length > 0) return { state: 'broken', seen: differences.join(', '), question };
    if (now() >= since + hold) return { state: 'met', seen: `all ${before.length} Machines remain` };
    const seen = `${before.length} Machines must remain for ${formatDuration(hold)}`;
    return { state: 'holding', seen, question, judgeAgainAt: since + hold };
  }

  return { goal: `${subject.text} to keep its Machines`, judge, history: () => history.withBaseline(since) };
}
