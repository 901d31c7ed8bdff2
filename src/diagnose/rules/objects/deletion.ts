import type { Evidence } from '../../../evidence/evidence.ts';
import type { Logs } from '../../../evidence/logs/logs.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { finalizer } from '../../causes/object.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import { referencesOf } from '../../references.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lastPoll, lengthOf } from '../../window.ts';
import { clock, gist } from '../../wording.ts';
import { ORDINARY_STEP } from '../cluster-api/machine-progress.ts';
import { controllerLogsFor, isReconcileOf } from '../controllers/controller-logs.ts';
import { finalizersOf, heldByFinalizer, STRIPPING } from './finalizers.ts';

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

/** Cluster API logs the moment at which a Cluster is gone. */
async function goneJustLate(subject: Resource, window: Span, logs: Logs): Promise<Partial<Finding>> {
  const [gone] = await logs.search(controllerLogsFor(subject, logs), {
    containing: 'Cluster has been deleted',
    from: lastPoll(window),
    where: (entry) => isReconcileOf(entry, subject),
  });
  if (!gone?.at) return {};
  const took = gone.at - window.from;
  const recovery = { text: 'the Cluster was gone', at: gone.at };
  return {
    avoid: [],
    closing: [{ claim: `It was gone at ${clock(gone.at)}`, evidence: [gone.cite()], recovery }],
    cause: {
      kind: timeoutTooShort,
      summary: `Nothing was found broken: deleting ${subject.title} took ${formatDuration(took)}.`,
      culprit: subject,
      topic: 'deletion',
      pace: 'slow',
      // Four stages: workers, control plane, infrastructure, and the Cluster itself.
      lead: took > 4 * ORDINARY_STEP,
    },
  };
}

/** With only a dump from before the deletion, the controllers' logs may still show who failed. The deepest is asked first. */
async function fromEarlierDump(subject: Resource, window: Span, { objects, logs }: Evidence): Promise<Finding> {
  const family = [subject];
  for (const member of family) {
    if (family.length < 100)
      family.push(...(await objects.children(member)).filter((child) => !family.includes(child)));
  }
  const guarded = family.filter((member) => finalizersOf(member).length > 0).reverse();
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
    avoid: [STRIPPING],
    ...(await goneJustLate(subject, window, logs)),
  };
}

/** A container that ignores SIGTERM is killed only when its grace period is over. */
function withinGrace(pod: Resource, window: Span): Partial<Finding> {
  const grace = pod.field('metadata.deletionGracePeriodSeconds');
  if (!grace.number || (pod.field('metadata.deletionTimestamp').time ?? 0) <= window.to) return {};
  const period = formatDuration(grace.number * 1000);
  return {
    closing: [{ claim: `Its grace period of ${period} outlasts the wait`, evidence: [grace.cite()], inferred: true }],
    cause: {
      kind: timeoutTooShort,
      summary: `${pod.title} was still within its grace period of ${period} when the wait ended.`,
      culprit: pod,
      topic: 'grace period',
      fix: 'Make its containers exit on SIGTERM, shorten terminationGracePeriodSeconds, or wait longer than that.',
      pace: 'slow',
      // A deletion that began late in the wait was held up by something else first.
      lead: (pod.deletingSince ?? 0) > window.from + lengthOf(window) / 2,
    },
  };
}

/** A Pod needs no finalizer to linger: only its kubelet can confirm that it has stopped. */
async function lingeringFreely(subject: Resource, deleting: Link, window: Span, objects: Objects): Promise<Finding> {
  const node = await objects.beside(subject).get({ kind: 'Node', name: subject.field('spec.nodeName').text ?? '' });
  return {
    links: [deleting],
    next: node ? { about: 'ready', subject: node, window } : { about: 'reconciled', subject, window },
    ...withinGrace(subject, window),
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
    if (!subject) return fromEarlierDump(asked, window, evidence);
    if (subject !== asked) return { links: [], next: { about: 'gone', subject, window } };
    const waitingFor = conditionOf(subject, 'Deleting')
      ?.message.replace(/^\* /, 'Waiting for ')
      .replaceAll('\n* ', '; ');
    const deleting: Link = {
      claim: `${subject.title} has been deleting since ${clock(subject.deletingSince ?? 0)}${waitingFor ? `: ${gist(waitingFor, /^/, 120)}` : ''}`,
      evidence: [subject.field('metadata.deletionTimestamp').cite()],
      about: subject,
    };
    const lingering = (await dependantsOf(subject, evidence.objects)).filter(({ deletingSince }) => deletingSince);
    if (lingering.length === 0)
      return finalizersOf(subject).length > 0 && !withinGrace(subject, window).cause
        ? heldByFinalizer(subject, window, evidence.objects)
        : lingeringFreely(subject, deleting, window, evidence.objects);
    return lingering
      .slice(0, MOST_FOLLOWED)
      .map((one): Finding => ({ links: [deleting], next: { about: 'gone', subject: one, window } }));
  },
});
