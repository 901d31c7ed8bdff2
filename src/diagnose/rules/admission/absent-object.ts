import type { ObjectRef } from '../../../evidence/objects/resource.ts';
import { Resource } from '../../../evidence/objects/resource.ts';
import { missingConfigMap, missingSecret, missingServiceAccount } from '../../causes/config.ts';
import { missingReference } from '../../causes/object.ts';
import type { Cause, CauseKind, Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { titleOf } from '../../wording.ts';

const KINDS: Record<string, [string, CauseKind]> = {
  secret: ['Secret', missingSecret],
  configmap: ['ConfigMap', missingConfigMap],
  serviceaccount: ['ServiceAccount', missingServiceAccount],
  runtimeclass: ['RuntimeClass', missingReference],
  priorityclass: ['PriorityClass', missingReference],
};

const SIGNS = [
  /\b(?<kind>secret|configmap|serviceaccount|runtimeclass)s? \\*"(?<name>[\w.:-]+)\\*" not found/i,
  /couldn't find key (?<key>\S+) in (?<kind>Secret|ConfigMap) (?<namespace>[\w-]+)\/(?<name>[\w.-]+)/,
  /no (?<kind>PriorityClass) with name (?<name>\S+) was found/,
];

/** Cluster API writes these itself, late, so their absence is the result of a fault and not the fault. */
const GENERATED_SECRET = /-(?:kubeconfig|ca|etcd|proxy|sa)$/;

export function absentObject(kind: CauseKind, ref: ObjectRef, user?: ObjectRef, key?: string): Cause {
  const what = `${titleOf(ref)} ${key ? `has no key ${key}` : 'does not exist'}`;
  const remedy = key ? `Add ${key} to ${titleOf(ref)}` : `Create ${titleOf(ref)}`;
  return {
    kind,
    summary: user ? `${what}, and ${titleOf(user)} needs it.` : `${what}.`,
    culprit: ref,
    topic: ref.name,
    fix: `${remedy}${ref.namespace ? ` in namespace ${ref.namespace}` : ''}, or correct the reference to it.`,
    pace: 'stuck',
  };
}

export const absentObjectError = defineRule({
  name: 'absent-object',
  answers: ['error'],
  general: true,
  causes: [missingSecret, missingConfigMap, missingServiceAccount, missingReference],
  async apply({ subject, text, window }, { objects }): Promise<Finding | undefined> {
    const found = SIGNS.map((sign) => sign.exec(text)?.groups).find(Boolean);
    const [kind, causeKind] = KINDS[found?.kind?.toLowerCase() ?? ''] ?? [];
    if (!found?.name || !kind || !causeKind) return undefined;
    const stated = found.namespace ?? /looking up service account ([\w-]+)\//.exec(text)?.[1];
    const ref = {
      kind,
      name: found.name,
      namespace: kind.endsWith('Class') ? undefined : (stated ?? subject?.namespace),
    };
    const dumped = subject && !found.key ? await objects.get(ref) : undefined;
    // It was there before the wait began, so the error tells of a race that had cleared.
    if (dumped && (dumped.createdAt ?? 0) <= window.from) return undefined;
    const isOfWorkload = /^(?:Pod|Job|Deployment|\w+(?<!Machine|Resource)Set)$/.test(subject?.kind ?? '');
    const lead = !isOfWorkload && kind === 'Secret' && GENERATED_SECRET.test(ref.name);
    const cause = { ...absentObject(causeKind, ref, subject, found.key), lead };
    const hasRecovered = subject instanceof Resource && notReadyLink(subject, window)?.recovery;
    if (found.key || !subject || !(dumped || hasRecovered)) return { links: [], cause };
    const summary = `${titleOf(ref)} was created too late for ${titleOf(subject)}, which needs it.`;
    return { links: [], cause: { ...cause, summary, fix: `Create ${titleOf(ref)} first, or wait for it.` } };
  },
});
