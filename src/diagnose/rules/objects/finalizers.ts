import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { finalizer } from '../../causes/object.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import { CLUSTER_API, isClusterApi } from '../../machines.ts';
import type { Cause, Finding, Link, Question, Span } from '../../rule.ts';
import { lengthOf } from '../../window.ts';
import { clock, listed } from '../../wording.ts';
import { isSteady, ORDINARY_STEP } from '../cluster-api/machine-progress.ts';

export const STRIPPING = 'Stripping the finalizer: whatever it guards would leak.';

const OF_CORE_CLUSTER_API =
  /^(?:cluster|machine\w*)\.(?:topology\.)?cluster\.x-k8s\.io$|^cluster\.x-k8s\.io\/machine(?:set|deployment)$/;

export const finalizersOf = (resource: Resource): string[] =>
  resource.field('metadata.finalizers').items.map(({ text = '' }) => text);

/** Whether the object's own controller has yet to release it. A controller names its finalizers after its API group. */
export function awaitsOwnController(resource: Resource): boolean {
  const domain = isClusterApi(resource) ? resource.group : resource.group.split('.').slice(-3).join('.');
  return finalizersOf(resource).some((name) =>
    resource.group === CLUSTER_API ? OF_CORE_CLUSTER_API.test(name) : name.includes(domain),
  );
}

/** A claim stays for as long as a Pod uses it. */
async function userOfClaim(claim: Resource, objects: Objects): Promise<Resource | undefined> {
  if (!finalizersOf(claim).includes('kubernetes.io/pvc-protection')) return undefined;
  const pods = await objects.beside(claim).list({ kind: 'Pod', namespace: claim.namespace });
  return pods.find((pod) =>
    pod
      .field('spec.volumes')
      .items.some((volume) => volume.field('persistentVolumeClaim.claimName').text === claim.name),
  );
}

/** The deletion reached this object too late in the wait for it to be called stuck. */
async function reachedLate(subject: Resource, window: Span, objects: Objects): Promise<Cause | undefined> {
  const since = subject.deletingSince ?? 0;
  const isOrdinary = isClusterApi(subject) && awaitsOwnController(subject) && window.to - since < ORDINARY_STEP;
  if (!isOrdinary && (since <= window.from || window.to - since >= lengthOf(window) / 5)) return undefined;
  const around = isOrdinary ? await objects.beside(subject).list({ namespace: subject.namespace }) : [];
  return {
    kind: timeoutTooShort,
    summary: `The deletion was still advancing: it reached ${subject.title} only at the end of the wait.`,
    culprit: subject,
    topic: 'deletion',
    pace: 'slow',
    lead: !isOrdinary || !isSteady(around, window),
  };
}

export async function heldByFinalizer(subject: Resource, window: Span, objects: Objects): Promise<Finding> {
  const all = finalizersOf(subject);
  const names = listed(all);
  const held: Link = {
    claim: `${subject.title} is held by ${names} since ${clock(subject.deletingSince ?? 0)}`,
    evidence: [subject.field('metadata.finalizers').cite()],
    about: subject,
  };
  const isOwn = awaitsOwnController(subject);
  // Once Cluster API has taken its own finalizer off, nothing that its controllers log is about the rest.
  const isForeign = isClusterApi(subject) && !isOwn;
  const next: Question[] = isForeign ? [] : [{ about: 'reconciled', subject, window }];
  const late = await reachedLate(subject, window, objects);
  if (late) return { links: [{ ...held, inferred: true }], next, cause: late };
  const user = await userOfClaim(subject, objects);
  return {
    links: user
      ? [held, { claim: `${user.title} still uses it`, evidence: [user.field('spec.volumes').cite()] }]
      : [held],
    next,
    cause: {
      kind: finalizer,
      summary: `${subject.title} is held by the finalizer ${names}${user ? `, because ${user.title} still uses it` : ''}${isForeign ? ", which is not its own controller's" : ''}.`,
      culprit: subject,
      topic: all.join(' '),
      fix: user && `Delete ${user.title} first.`,
      pace: 'stuck',
      general: true,
      // The core's own finalizers guard nothing but other objects, which this dump then fails to show.
      lead: subject.group === CLUSTER_API && isOwn && all.length === 1,
    },
    missing: user ? [] : [`The log of the controller that owns ${names}, to tell why it does not finish.`],
    avoid: [STRIPPING],
  };
}
