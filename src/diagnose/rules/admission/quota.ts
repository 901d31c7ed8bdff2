import type { Field } from '../../../evidence/objects/field.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { webhookDenied } from '../../causes/controller.ts';
import { cpuQuota, memoryQuota, otherQuota, podQuota, serviceQuota, storageQuota } from '../../causes/quota.ts';
import { quantity } from '../../classify/quantity.ts';
import type { CauseKind, Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';

const RESOURCES: [RegExp, CauseKind][] = [
  [/(?:^|\.)cpu$/, cpuQuota],
  [/(?:^|\.)memory$/, memoryQuota],
  [/(?:^|\/)pods$/, podQuota],
  [/(?:^|\/)services(?:\.nodeports|\.loadbalancers)?$/, serviceQuota],
  [/storage$|persistentvolumeclaims$/, storageQuota],
];
const EXCEEDED =
  /exceeded quota: ([\w.-]+), requested: ([\w./-]+)=([\w.]+)(?:[^\w.\s]\S*)? used: [\w./-]+=([\w.]+)(?:[^\w.\s]\S*)? limited: [\w./-]+=(\d[\d.]*\w*)/;
const UNSPECIFIED = /failed quota: ([\w.-]+): must specify ([\w./-]+)/;
const OUT_OF_RANGE =
  /(?:maximum|minimum) (cpu|memory|storage) usage per (?:Container|Pod|PersistentVolumeClaim) is [^\n\]]{1,80}/;
const POD_SECURITY = /violates PodSecurity \\*"([\w:.]+)/;

const kindOf = (resource: string): CauseKind => RESOURCES.find(([sign]) => sign.test(resource))?.[1] ?? otherQuota;

export type Allowance = { quota: Resource; resource: string; hard: Field; room: number };

/** What the namespace's quotas still allow of one family of resources, the tightest first. */
export async function allowances(near: Resource, kind: CauseKind, objects: Objects): Promise<Allowance[]> {
  const quotas = await objects.beside(near).list({ kind: 'ResourceQuota', namespace: near.namespace });
  const all = quotas.flatMap((quota) =>
    quota.field('status.hard').entries.map(([resource, hard]) => {
      const room = quantity(hard.text) - quantity(quota.field('status.used').key(resource).text);
      return { quota, resource, hard, room };
    }),
  );
  return all
    .filter(({ resource }) => kindOf(resource) === kind && !resource.includes('ephemeral'))
    .sort((a, b) => a.room - b.room);
}

/** Only the client that asked sees a refusal, so for an object that it made directly this is an inference. */
export function refusedByQuota({ quota, resource, hard }: Allowance, what: string, before: Link[]): Finding {
  const used = quota.field('status.used').key(resource);
  const state = `${quota.title} allows ${resource}=${hard.text}, with ${used.text ?? 0} in use`;
  return {
    links: [...before, { claim: state, evidence: [hard.cite(), used.cite()], inferred: true }],
    cause: {
      kind: kindOf(resource),
      summary: `${state}, which leaves no room for ${what}.`,
      culprit: quota,
      topic: resource,
      fix: `Raise ${resource} in ${quota.title}, so that ${what} can be created.`,
      pace: 'stuck',
    },
  };
}

export const admissionError = defineRule({
  name: 'admission-error',
  answers: ['error'],
  causes: [...RESOURCES.map(([, kind]) => kind), otherQuota, webhookDenied],
  async apply({ subject, text }, { objects }): Promise<Finding | undefined> {
    const [, name, resource, requested, used, limit] = EXCEEDED.exec(text) ?? UNSPECIFIED.exec(text) ?? [];
    if (name && resource) {
      const ref = { kind: 'ResourceQuota', name, namespace: subject?.namespace };
      const [summary, fix] = limit
        ? [
            `ResourceQuota ${name} allows ${resource}=${limit}; ${used} is in use and ${requested} more was requested.`,
            `Raise ${resource} in ResourceQuota ${name}, or use less of it in that namespace.`,
          ]
        : [
            `ResourceQuota ${name} refuses containers that do not set ${resource}.`,
            `Set ${resource} on every container, or give the namespace a LimitRange with a default.`,
          ];
      const culprit = (await objects.get(ref)) ?? ref;
      return { links: [], cause: { kind: kindOf(resource), summary, fix, culprit, topic: resource, pace: 'stuck' } };
    }
    const [range, limited] = OUT_OF_RANGE.exec(text) ?? [];
    if (range && limited) {
      const [culprit = subject] = await objects.list({ kind: 'LimitRange', namespace: subject?.namespace });
      const summary = `A LimitRange refuses the request: ${gist(range)}.`;
      const fix = `Keep ${limited} within the namespace's LimitRange, or widen that.`;
      return { links: [], cause: { kind: kindOf(limited), summary, fix, culprit, topic: 'LimitRange', pace: 'stuck' } };
    }
    const level = / is forbidden: /.test(text) ? POD_SECURITY.exec(text)?.[1] : undefined;
    if (!level) return undefined;
    const summary = `Pod Security admission refuses the Pod: ${gist(text.slice(text.indexOf('violates PodSecurity')), /^/)}.`;
    const fix = `Make the Pod's securityContext meet ${level}, or relax the namespace's pod-security label.`;
    return { links: [], cause: { kind: webhookDenied, summary, fix, culprit: subject, topic: level, pace: 'stuck' } };
  },
});

/** An object that a quota refused leaves no other trace. */
export async function uncollectedQuotas(user: Resource, objects: Objects): Promise<string[]> {
  return (await objects.beside(user).collected('ResourceQuota', user.namespace))
    ? []
    : [`The ResourceQuotas of namespace ${user.namespace}, if it has any, to tell whether one refused it.`];
}
