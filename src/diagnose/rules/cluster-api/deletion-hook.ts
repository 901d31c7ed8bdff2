import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { deletionHook } from '../../causes/object.ts';
import type { Finding, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { clock, gist, listed } from '../../wording.ts';
import { ORDINARY_STEP } from './machine-progress.ts';

const STAGES = [
  { prefix: 'pre-drain', reason: 'WaitingForPreDrainHook', oldCondition: 'PreDrainDeleteHookSucceeded' },
  { prefix: 'pre-terminate', reason: 'WaitingForPreTerminateHook', oldCondition: 'PreTerminateDeleteHookSucceeded' },
];

function machineHook(machine: Resource, owner: Resource | undefined, window: Span): Finding | undefined {
  const deleting = conditionOf(machine, 'Deleting');
  const stage = STAGES.find(
    ({ reason, oldCondition }) => deleting?.reason === reason || conditionOf(machine, oldCondition)?.verdict === 'bad',
  );
  const hooks = machine
    .field('metadata.annotations')
    .entries.filter(([key]) => key.startsWith(`${stage?.prefix}.delete.hook.machine.cluster.x-k8s.io/`));
  // The control plane releases its own hook last, once all others are gone.
  const foreign = hooks.filter(([key]) => !key.endsWith('/kcp-cleanup'));
  const blocking = foreign.length > 0 ? foreign : hooks;
  if (!stage || blocking.length === 0) return undefined;
  const waiting = deleting ?? conditionOf(machine, stage.oldCondition);
  // Every control-plane Machine waits a moment for that one.
  if (foreign.length === 0 && window.to - (machine.deletingSince ?? 0) < ORDINARY_STEP) return undefined;
  const names = listed(blocking.map(([key]) => key.slice(key.indexOf('/') + 1)));
  return {
    links: [
      {
        claim: `${machine.title} has been deleting since ${clock(machine.deletingSince ?? 0)}, and waits for a ${stage.prefix} hook`,
        evidence: [(waiting ?? machine).cite()],
        about: machine,
      },
      { claim: `The hook ${names} is still on it`, evidence: blocking.map(([, field]) => field.cite()) },
    ],
    next: foreign.length === 0 && owner ? { about: 'reconciled', subject: owner, window } : undefined,
    cause: {
      kind: deletionHook,
      summary: `${machine.title} waits for the ${stage.prefix} hook ${names}, which nothing removes.`,
      culprit: machine,
      topic: names,
      pace: 'stuck',
    },
  };
}

function clusterHook(cluster: Resource): Finding | undefined {
  const blocked = conditionsOf(cluster).find(
    ({ verdict, reason, message }) =>
      verdict !== 'good' && /BeforeDeleteHook|BeforeClusterDelete/.test(`${reason} ${message}`),
  );
  if (!blocked) return undefined;
  return {
    links: [
      {
        claim: `${cluster.title} waits for a hook: ${gist(blocked.message || blocked.reason)}`,
        evidence: [blocked.cite()],
        about: cluster,
      },
    ],
    cause: {
      kind: deletionHook,
      summary: `A BeforeClusterDelete hook blocks the deletion of ${cluster.title}.`,
      culprit: cluster,
      topic: 'BeforeClusterDelete',
      pace: 'stuck',
    },
  };
}

export const deletionHookRule = defineRule({
  name: 'deletion-hook',
  answers: ['gone'],
  kinds: ['Machine', 'Cluster'],
  causes: [deletionHook],
  async apply({ subject, window }, { objects }) {
    if (!subject.deletingSince) return undefined;
    return subject.kind === 'Cluster'
      ? clusterHook(subject)
      : machineHook(subject, (await objects.owners(subject))[0], window);
  },
});
