import type { Evidence } from '../../../evidence/evidence.ts';
import { healthOf } from '../../../evidence/objects/health.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { serviceQuota } from '../../causes/quota.ts';
import type { Finding, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { exitsOf } from '../containers/exits.ts';
import { workloadOf } from '../workloads/pods.ts';
import { faultsInLogs } from './logs-alone.ts';
import { quietFaults } from './quiet-faults.ts';

/** Following an object costs more than looking at it, so only so many of each kind are followed. */
const MOST_OF_A_KIND = 60;
/** A deletion whose grace period ended less than this before the dump is only under way. */
const DELETION_TAKES = 60_000;

async function isPast(resource: Resource, { objects }: Evidence): Promise<boolean> {
  if (resource.kind === 'Job') {
    const [cronJob] = await objects.owners(resource);
    return (cronJob?.field('status.lastSuccessfulTime').time ?? 0) > (resource.createdAt ?? 0);
  }
  // A failed Pod stays behind when its owner has replaced it, and the owner is asked in any case.
  const owner = workloadOf(resource);
  return resource.kind === 'Pod' && owner !== resource && (await objects.beside(resource).get(owner)) !== undefined;
}

/** A claim of such a class is Pending by design until a Pod uses it, and that Pod is asked in any case. */
async function waitsForItsPod(claim: Resource, { objects, events }: Evidence): Promise<boolean> {
  const name = claim.field('spec.storageClassName').text ?? '';
  const storageClass = await objects.beside(claim).get({ kind: 'StorageClass', name });
  if (storageClass) return storageClass.key('volumeBindingMode').text === 'WaitForFirstConsumer';
  return (await events.about(claim)).at(-1)?.reason === 'WaitForFirstConsumer';
}

async function questionOf(subject: Resource, window: Span, evidence: Evidence): Promise<Finding | undefined> {
  const { kind } = subject;
  const dueAt = subject.field('metadata.deletionTimestamp').time;
  if (dueAt)
    return dueAt < window.to - DELETION_TAKES ? { links: [], next: { about: 'gone', subject, window } } : undefined;
  const asked: Finding = { links: [], next: { about: 'ready', subject, window } };
  // A Ready Node may be under pressure, and a Ready Pod between two crashes.
  const { state } = healthOf(subject);
  if (kind === 'Node') return { ...asked, onlyIfExplained: state !== 'not-ready' };
  if (state === 'ready' || state === 'unknown')
    return kind === 'Pod' && exitsOf(subject, window).length > 0 ? { ...asked, onlyIfExplained: true } : undefined;
  const isByDesign =
    kind === 'PersistentVolume' ||
    subject.field('spec.suspend').value === true ||
    (kind === 'ReplicaSet' && subject.field('spec.replicas').number === 0) ||
    (kind === 'PersistentVolumeClaim' && (await waitsForItsPod(subject, evidence))) ||
    (state === 'failed' && (await isPast(subject, evidence)));
  if (isByDesign) return undefined;
  return kind === 'Job' && state !== 'failed' ? { ...asked, onlyIfExplained: true } : asked;
}

/** One of each look first, so that a thousand replicas that fail alike do not crowd out the one that differs. */
function mostVaried(suspects: readonly { subject: Resource; finding: Finding }[]): Finding[] {
  const seen = new Map<string, number>();
  const count = (key: string): number => seen.set(key, (seen.get(key) ?? 0) + 1).get(key) ?? 0;
  const turns = suspects.map((suspect) => {
    const { subject } = suspect;
    const reasons = subject
      .field('status.containerStatuses')
      .items.map((one) => one.field('state.waiting.reason').text);
    const look = [subject.kind, healthOf(subject).state, healthOf(subject).condition?.reason, ...reasons].join();
    return { ...suspect, turn: count(look) + count(`${look} ${subject.namespace} ${workloadOf(subject).name}`) };
  });
  return turns
    .sort((a, b) => a.turn - b.turn)
    .filter(({ subject }) => subject.kind === 'Node' || count(subject.kind) <= MOST_OF_A_KIND)
    .map(({ finding }) => finding);
}

export const survey = defineRule({
  name: 'survey',
  answers: ['dump'],
  causes: [serviceQuota],
  async apply({ window }, evidence): Promise<Finding[]> {
    const all = await evidence.objects.list({});
    if (all.length === 0) return faultsInLogs(window, evidence);
    const suspects: { subject: Resource; finding: Finding }[] = [];
    for (const subject of all) {
      const finding = await questionOf(subject, window, evidence);
      if (finding) suspects.push({ subject, finding });
    }
    return [...mostVaried(suspects), ...(await quietFaults(all, window, evidence))];
  },
});
