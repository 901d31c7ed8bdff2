import type { Evidence } from '../../../evidence/evidence.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';
import { missingReference } from '../../causes/object.ts';
import { storageQuota } from '../../causes/quota.ts';
import { quantity } from '../../classify/quantity.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist, titleOf } from '../../wording.ts';
import { absentObject } from '../admission/absent-object.ts';
import { allowances, refusedByQuota, uncollectedQuotas } from '../admission/quota.ts';
import { ABOUT_CLAIMS, schedulerWord } from '../scheduling/unschedulable.ts';

type Use = { ref: ObjectRef; field: Field; claim?: Resource };

export async function claimsOf(pod: Resource, objects: Objects): Promise<Use[]> {
  const uses = pod.field('spec.volumes').items.flatMap((volume) => {
    const field = volume.key('ephemeral').exists ? volume.key('name') : volume.field('persistentVolumeClaim.claimName');
    const name = volume.key('ephemeral').exists ? `${pod.name}-${field.text}` : field.text;
    return name ? [{ ref: { kind: 'PersistentVolumeClaim', namespace: pod.namespace, name }, field }] : [];
  });
  return Promise.all(uses.map(async (use) => ({ ...use, claim: await objects.beside(pod).get(use.ref) })));
}

/** A claim that a quota refused leaves no trace. The quota is suspect if it is full, or too small for every free volume. */
async function absentClaim(pod: Resource, { ref }: Use, links: Link[], { objects }: Evidence): Promise<Finding[]> {
  const absent: Finding = {
    links,
    cause: { ...absentObject(missingReference, ref, pod), general: true },
    missing: await uncollectedQuotas(pod, objects),
  };
  const limits = await allowances(pod, storageQuota, objects);
  const sizes = (await objects.beside(pod).list({ kind: 'PersistentVolume' }))
    .filter((volume) => volume.field('status.phase').text === 'Available')
    .map((volume) => quantity(volume.field('spec.capacity.storage').text));
  const tight = limits.find(
    ({ resource, room }) => room <= 0 || (resource.endsWith('storage') && sizes.some((size) => size > room)),
  );
  if (tight) return [refusedByQuota(tight, titleOf(ref), links)];
  const [loose] = limits.map((limit) => refusedByQuota(limit, titleOf(ref), links));
  return loose?.cause
    ? [
        absent,
        {
          ...loose,
          cause: { ...loose.cause, summary: `A storage quota may have refused ${titleOf(ref)}.`, lead: true },
        },
      ]
    : [absent];
}

async function explainUse(
  pod: Resource,
  use: Use,
  said: Link | undefined,
  window: Span,
  evidence: Evidence,
): Promise<Finding[]> {
  const { ref, field, claim } = use;
  const needs: Link = {
    claim: `${pod.title} waits for ${titleOf(ref)}`,
    evidence: [field.cite(), ...(said?.evidence ?? [])],
    about: pod,
  };
  if (claim) {
    if (claim.deletingSince) return [{ links: [needs], next: { about: 'gone', subject: claim, window } }];
    // A dump made from `kubectl describe` may say that the Pod is unscheduled, and not why.
    const isUnexplained = (await schedulerWord(pod, evidence))?.message === '';
    const isAtWork = said || isUnexplained || claim.annotations['volume.kubernetes.io/selected-node'];
    return claim.field('status.phase').text === 'Bound' || !isAtWork
      ? []
      : [{ links: [needs], next: { about: 'ready', subject: claim, window } }];
  }
  if (!said) return [];
  if (said.claim.includes(`"${ref.name}" not found`))
    return absentClaim(
      pod,
      use,
      [{ ...needs, claim: `${pod.title} needs ${titleOf(ref)}, which does not exist` }],
      evidence,
    );
  return [
    {
      links: [needs],
      missing: [
        `The PersistentVolumeClaims of namespace ${pod.namespace}, with the PersistentVolumes and StorageClasses.`,
      ],
    },
  ];
}

export const unboundClaims = defineRule({
  name: 'unbound-claims',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: [missingReference, storageQuota],
  async apply({ subject: pod, window }, evidence) {
    if (pod.field('spec.nodeName').text) return undefined;
    const word = await schedulerWord(pod, evidence);
    const said =
      word && ABOUT_CLAIMS.test(word.message)
        ? { claim: gist(word.message, undefined, 1000), evidence: [word.cite()] }
        : undefined;
    const uses = await claimsOf(pod, evidence.objects);
    return (await Promise.all(uses.map((use) => explainUse(pod, use, said, window, evidence)))).flat();
  },
});
