import type { Evidence } from '../../../evidence/evidence.ts';
import type { LogEntry, LogFile, Logs } from '../../../evidence/logs/logs.ts';
import { conditionOf, conditionsOf } from '../../../evidence/objects/conditions.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { asLead } from '../../lead.ts';
import { lastWordIn } from '../../log-span.ts';
import { CLUSTER_API, isClusterApi } from '../../machines.ts';
import { referencesOf } from '../../references.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { lengthOf } from '../../window.ts';
import { clock, gist } from '../../wording.ts';
import { ORDINARY_STEP } from '../cluster-api/machine-progress.ts';
import { awaitsOwnController } from '../objects/finalizers.ts';
import { controllerName, controllerOf, isReconcileOf, KNOCK_ON } from './controller-logs.ts';
import type { Manager } from './managers.ts';
import { downCause } from './managers.ts';

/**
 * A killed or hung controller says nothing, and so does an idle one. What tells them apart is a `sign`:
 * something that it would have answered, had it been running. A log that was cut there lacks the answer too, so the
 * silence `isBorneOut` only where something else shows that the controller stopped, or that its log did not.
 */
export type Silence = { last: LogEntry; since: number; until: number; sign?: Link; isBorneOut?: boolean };

/** A running controller answers a change well within this time, though not always in its log. */
const REACTION = 15_000;

/** Every Cluster API manager logs when it finds or loses a workload cluster, and takes part in a teardown. */
async function missedEvent(
  manager: Manager,
  others: LogFile[],
  since: number,
  window: Span,
  logs: Logs,
): Promise<LogEntry | undefined> {
  const end = (await lastWordIn(others, logs))?.at ?? 0;
  const events = await logs.search(others, { containing: ['elet', 'clustercache'], from: since + 5000 });
  const watchesClusters = manager.entries.some(({ fields }) => fields.controller === 'clustercache');
  const deletions = events.filter(({ message }) => /delet/i.test(message));
  const isDeleting = deletions.some(({ at = 0 }) => at > window.to - REACTION && at <= window.to);
  return (
    events.find(
      ({ fields, at = end }) => watchesClusters && fields.controller === 'clustercache' && at < end - REACTION,
    ) ?? deletions.find(({ at = 0 }) => !isDeleting && at > window.to)
  );
}

/** No Cluster can go while one of its providers is down, so the others log of its deletion for as long as they run. */
async function teardownHung(others: LogFile[], window: Span, logs: Logs): Promise<boolean> {
  const deletions = await logs.search(others, {
    containing: 'elet',
    from: window.to,
    where: ({ message }) => /delet/i.test(message),
  });
  const lasted = (deletions.at(-1)?.at ?? 0) - (deletions[0]?.at ?? 0);
  return lasted > 2 * ORDINARY_STEP && !deletions.some(({ message }) => message.includes('Cluster has been deleted'));
}

/** The manager's silence, if it lasted for a good part of the wait and to its end. */
export async function silenceOf(
  manager: Manager,
  neighbours: LogFile[],
  window: Span,
  logs: Logs,
): Promise<Silence | undefined> {
  const { files, revival } = manager;
  const until = revival?.at ?? Number.POSITIVE_INFINITY;
  // The seconds before a revival are the new process starting up.
  const last = revival
    ? (await logs.search(files, { containing: ' ', to: until - 5000, where: ({ at }) => at !== undefined })).at(-1)
    : await lastWordIn(files, logs);
  const since = last?.at;
  if (!last || !since || window.to - since < Math.max(REACTION, lengthOf(window) / 3)) return undefined;
  if (revival) {
    const claim = `It was next heard at ${clock(until)}, after the test gave up: ${gist(revival.text)}`;
    return { last, since, until, sign: { claim, evidence: [revival.cite()] }, isBorneOut: true };
  }
  const others = neighbours.filter((file) => file.workload && !files.includes(file));
  const missed = await missedEvent(manager, others, since, window, logs);
  const sign = missed && {
    claim: `It stayed silent at ${clock(missed.at ?? since)}, when ${controllerName(missed.file)} logged: ${gist(missed.message)}`,
    evidence: [missed.cite()],
  };
  return { last, since, until, sign, isBorneOut: sign && (await teardownHung(others, window, logs)) };
}

export async function silenceFinding(
  { last, since, sign, isBorneOut }: Silence,
  consequence: string,
  logs: Logs,
): Promise<Finding> {
  const name = controllerName(last.file);
  const claim = `${name} logged nothing after ${clock(since)}`;
  return {
    links: [
      { claim, evidence: [last.cite()], about: controllerOf(last.file), inferred: true },
      ...(sign ? [sign] : []),
    ],
    cause: {
      ...downCause(last, `${name} fell silent at ${clock(since)}, ${consequence}.`),
      lead: !isBorneOut || (await logs.isCutShort(last.file)),
    },
    missing: [
      `The state of ${name}'s Pod, to tell ${isBorneOut ? 'why it stopped' : 'whether it stopped or only its log did'}.`,
    ],
  };
}

function statusWrittenAt(subject: Resource, before: number): number {
  const writes = subject
    .field('metadata.managedFields')
    .items.filter((entry) => entry.key('subresource').text === 'status');
  const times = [...writes.map((entry) => entry.key('time').time), ...conditionsOf(subject).map(({ since }) => since)];
  return Math.max(0, ...times.map((time = 0) => time).filter((time) => time < before));
}

/** Cluster API's objects mirror those below them, so one of those that moved on is work for the controller. */
async function unnoticedProgress(subject: Resource, idle: Span, objects: Objects): Promise<Link | undefined> {
  const referenced = await Promise.all(referencesOf(subject).map(({ field }) => objects.follow(subject, field)));
  for (const part of [...(await objects.children(subject)), ...referenced]) {
    const step = part && isClusterApi(part) ? conditionOf(part, 'InfrastructureReady', 'Ready') : undefined;
    const at = step?.verdict === 'good' ? (step.since ?? 0) : 0;
    if (step && at > idle.from && at < idle.to)
      return { claim: `It did not notice ${part?.title} turn ${step.type} at ${clock(at)}`, evidence: [step.cite()] };
  }
  return undefined;
}

/** Work on the subject that came up during the silence, and was left undone. */
async function workLeft(subject: Resource, idle: Span, objects: Objects): Promise<Link | undefined> {
  const left = (claim: string, path: string): Link => ({ claim, evidence: [subject.field(path).cite()] });
  const { createdAt = 0, deletingSince } = subject;
  const generation = subject.field('metadata.generation').number ?? 0;
  if (deletingSince) {
    // Cluster API's core has nothing to wait for but other objects, and logs while it does.
    const isOwed = deletingSince > idle.from || subject.group === CLUSTER_API;
    return isOwed && deletingSince < idle.to
      ? left('It never removed its finalizer', 'metadata.finalizers')
      : undefined;
  }
  if (subject.key('status').entries.length === 0 && createdAt > idle.from - 5000)
    return left(`It never saw ${subject.title}, made at ${clock(createdAt)}`, 'metadata.creationTimestamp');
  if ((subject.field('status.observedGeneration').number ?? generation) < generation)
    return left(`It never saw generation ${generation} of ${subject.title}`, 'status.observedGeneration');
  return isClusterApi(subject) ? unnoticedProgress(subject, idle, objects) : undefined;
}

/** When the subject's provider last acted on its other objects. After that time, it may be only its log that ended. */
async function activeElsewhereAt(subject: Resource, until: number, objects: Objects): Promise<number> {
  if (!isClusterApi(subject)) return 0;
  // A control plane writes to Machines too.
  const kin = await objects.versions({ group: subject.group, namespace: subject.namespace });
  return Math.max(0, ...kin.filter(({ kind }) => kind !== 'Machine').map((one) => statusWrittenAt(one, until - 1000)));
}

export async function silentOn(
  subject: Resource,
  silence: Silence,
  window: Span,
  { logs, objects }: Evidence,
): Promise<Finding | undefined> {
  const { last, since, until } = silence;
  const hasActedSince = (time: number): boolean => time > since + REACTION;
  if (subject.deletingSince && !awaitsOwnController(subject)) return undefined;
  const written = statusWrittenAt(subject, until - 1000);
  // A Cluster's infrastructure is deleted only once its provider has removed every machine.
  const isLastToGo = subject.group === `infrastructure.${CLUSTER_API}` && subject.kind.endsWith('Cluster');
  if (hasActedSince(written) || (isLastToGo && hasActedSince(subject.deletingSince ?? 0))) return undefined;
  const active = Math.max(since, written, await activeElsewhereAt(subject, until, objects));
  const work = await workLeft(subject, { from: active, to: window.to - REACTION }, objects);
  const sign = work ?? (hasActedSince(active) ? undefined : silence.sign);
  if (!sign) return undefined;
  const isBorneOut = work !== undefined || silence.isBorneOut;
  const finding = await silenceFinding(
    { ...silence, sign, isBorneOut },
    `and has not acted on ${subject.title} since`,
    logs,
  );
  // A log that ends amid errors may have been cut there, and then they are the cause.
  const lastOnSubject = (await logs.tail(last.file, 10)).findLast((entry) => isReconcileOf(entry, subject));
  const endsInErrors = lastOnSubject?.level === 'error' && !KNOCK_ON.test(lastOnSubject.text);
  return endsInErrors ? asLead(finding) : finding;
}
