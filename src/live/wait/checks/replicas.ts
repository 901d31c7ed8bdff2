import { isMachineGroup } from '../../../diagnose/machines.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { InputError } from '../../../sources/input-error.ts';
import type { Check, Verdict } from '../check.ts';
import type { Subject } from '../subject.ts';
import { absence, findNamed, refuseKind } from '../subject.ts';
import type { View } from '../view.ts';
import { counterShortfall, MACHINE_GROUPS, machinesOf, nodeShortfall, tally } from './machines.ts';

async function shortfall(view: View, group: Resource, count: number): Promise<string | undefined> {
  const asked = group.field('spec.replicas').number ?? count;
  if (asked !== count) return `has spec.replicas ${asked}, not ${count}`;
  const machines = await machinesOf(view, group);
  return machines ? tally(machines, count, 'with a healthy Node', nodeShortfall) : counterShortfall(group, count);
}

export function replicas(subject: Subject, count: number): Check {
  if (!Number.isInteger(count) || count < 0) throw new InputError('The number of replicas must be a whole number.');
  async function judge(view: View): Promise<Verdict> {
    const { kind, target, resource } = await findNamed(view, subject);
    if (!isMachineGroup(kind)) refuseKind(kind, 'replicas', MACHINE_GROUPS);
    const question = { check: 'joined', target, replicas: count } as const;
    if (!resource) return { state: 'pending', seen: absence(target), question };
    const short = await shortfall(view, resource, count);
    return { state: short ? 'pending' : 'met', seen: `${resource.title} ${short ?? 'is complete'}`, question };
  }
  return {
    goal: `${subject.text} to have ${count} ${count === 1 ? 'replica' : 'replicas'} with a healthy Node`,
    judge,
  };
}
