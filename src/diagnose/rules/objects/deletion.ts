import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { finalizer } from '../../causes/object.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import { CLUSTER_API } from '../../machines.ts';
import { referencesOf } from '../../references.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf } from '../../window.ts';
import { clock, gist, listed } from '../../wording.ts';

const AVOID = 'Stripping the finalizer: whatever it guards would leak.';
const MOST_FOLLOWED = 20;

/** Dumps are taken before deletion starts. Only a later one, or a recording, shows it under way. */
async function whileDeleting(subject: Resource, objects: Objects): Promise<Resource | undefined> {
  if (subject.deletingSince) return subject;
  return (await objects.versions(subject)).findLast(
    ({ deletingSince, origin }) => deletingSince && !origin.deleted && origin.seenAt === undefined,
  );
}

async function dependantsOf(subject: Resource, objects: Objects): Promise<Resource[]> {
  if (subject.kind === 'Namespace') return objects.beside(subject).list({ namespace: subject.name });
  const referenced = await Promise.all(referencesOf(subject).map(({ field }) => objects.follow(subject, field)));
  const owners = await objects.owners(subject);
  return [...new Set([...(await objects.children(subject)), ...referenced])]
    .filter((one) => one !== undefined)
    .filter((one) => !owners.includes(one));
}

/** With only a dump from before the deletion, the controllers' logs may still show who failed. The deepest is asked first. */
async function fromEarlierDump(subject: Resource, window: Span, objects: Objects): Promise<Finding> {
  const family = [subject];
  for (const member of family) {
    if (family.length < 100)
      family.push(...(await objects.children(member)).filter((child) => !family.includes(child)));
  }
  const guarded = family.filter((member) => member.field('metadata.finalizers').items.length > 0).reverse();
  return {
    links: [
      {
        claim: `The only dump of ${subject.title} shows no deletion yet`,
        evidence: [subject.cite()],
        about: subject,
        inferred: true,
      },
    ],
    next: guarded.slice(0, MOST_FOLLOWED).map((member): Question => ({ about: 'reconciled', subject: member, window })),
    missing: ['A dump taken after the deletion timed out, to see which object still has a finalizer.'],
    avoid: [AVOID],
  };
}

async function heldByFinalizer(
  subject: Resource,
  deleting: Link,
  window: Span,
  { objects }: Evidence,
): Promise<Finding> {
  const field = subject.field('metadata.finalizers');
  const names = field.items.map(({ text = '' }) => text);
  const here = objects.beside(subject);
  if (names.length === 0) {
    // A Pod needs no finalizer to linger: only its kubelet can confirm that it has stopped.
    const node = await here.get({ kind: 'Node', name: subject.field('spec.nodeName').text ?? '' });
    return {
      links: [deleting],
      next: node ? { about: 'ready', subject: node, window } : { about: 'reconciled', subject, window },
    };
  }
  const users = names.includes('kubernetes.io/pvc-protection')
    ? await here.list({ kind: 'Pod', namespace: subject.namespace })
    : [];
  const user = users.find((pod) =>
    pod
      .field('spec.volumes')
      .items.some((volume) => volume.field('persistentVolumeClaim.claimName').text === subject.name),
  );
  const held: Link = {
    claim: `${subject.title} is held by ${listed(names)} since ${clock(subject.deletingSince ?? 0)}`,
    evidence: [field.cite()],
    about: subject,
  };
  // Cluster API's own finalizers guard nothing but other objects, which this dump then fails to show.
  const isWaitingForOthers = subject.group === CLUSTER_API && names.every((name) => name.includes(CLUSTER_API));
  const isRecent =
    window.to - (subject.deletingSince ?? 0) < lengthOf(window) / 5 && (subject.deletingSince ?? 0) > window.from;
  const summary = `${subject.title} is held by the finalizer ${listed(names)}${user ? `, because ${user.title} still uses it` : ''}.`;
  return {
    links: [
      held,
      ...(user ? [{ claim: `${user.title} still uses it`, evidence: [user.field('spec.volumes').cite()] }] : []),
    ],
    next: { about: 'reconciled', subject, window },
    cause: isRecent
      ? {
          kind: timeoutTooShort,
          summary: `The deletion was still advancing: it reached ${subject.title} only at the end of the wait.`,
          culprit: subject,
          pace: 'slow',
          lead: true,
        }
      : {
          kind: finalizer,
          summary,
          culprit: subject,
          topic: names.join(' '),
          pace: 'stuck',
          general: true,
          lead: isWaitingForOthers,
        },
    missing: user ? [] : [`The log of the controller that owns ${listed(names)}, to tell why it does not finish.`],
    avoid: [AVOID],
  };
}

/** Follows a deletion down to the deepest object that is still there, and asks what holds that one. */
export const deletion = defineRule({
  name: 'deletion',
  answers: ['gone'],
  general: true,
  causes: [finalizer, timeoutTooShort],
  async apply({ subject: asked, window }, evidence) {
    const subject = await whileDeleting(asked, evidence.objects);
    if (!subject) return fromEarlierDump(asked, window, evidence.objects);
    if (subject !== asked) return { links: [], next: { about: 'gone', subject, window } };
    const waitingFor = conditionOf(subject, 'Deleting')?.message;
    const deleting: Link = {
      claim: `${subject.title} is being deleted since ${clock(subject.deletingSince ?? 0)}${waitingFor ? `: ${gist(waitingFor, /^/, 120)}` : ''}`,
      evidence: [subject.field('metadata.deletionTimestamp').cite()],
      about: subject,
    };
    const lingering = (await dependantsOf(subject, evidence.objects)).filter(({ deletingSince }) => deletingSince);
    if (lingering.length === 0) return heldByFinalizer(subject, deleting, window, evidence);
    return lingering
      .slice(0, MOST_FOLLOWED)
      .map((one): Finding => ({ links: [deleting], next: { about: 'gone', subject: one, window } }));
  },
});
