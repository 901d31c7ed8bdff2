import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import { healthOf } from '../../../evidence/objects/health.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { parseGomega } from '../../../formats/tests/gomega.ts';
import { timeoutTooShort } from '../../causes/test.ts';
import { CLUSTER_API, isMachineGroup } from '../../machines.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf, notReadyLink } from '../../window.ts';
import { gist, titleOf } from '../../wording.ts';
import { podsOf } from '../workloads/pods.ts';
import { onSchedule, wasHeldUp } from './still-starting.ts';
import type { Uncollected } from './uncollected-workload.ts';
import { uncollectedSubject } from './uncollected-workload.ts';

/** Gomega's own timeout, which applies when a wait is given none. */
const isDefaultTimeout = (waitedMs = 0): boolean => waitedMs >= 1000 && waitedMs < 1100;
/** With no sibling to compare with, anything that is up this soon was not held up. */
const PLAINLY_QUICK = 90_000;
const MOST_MEMBERS = 50;

export const noInterval = defineRule({
  name: 'no-interval',
  answers: ['failure'],
  causes: [timeoutTooShort],
  async apply({ failure, awaited, window }) {
    const { preamble, waitedMs } = parseGomega(failure.message);
    const citation = failure.lines.find(({ quote }) => quote.includes('Timed out after 1.0'));
    if (preamble !== 'timed-out' || !isDefaultTimeout(waitedMs) || !citation) return undefined;
    const links: Link[] = [{ claim: "The wait lasted one second, which is Gomega's default", evidence: [citation] }];
    // Cluster API's helpers take their intervals from the caller, and wait for what takes minutes.
    const isHelper = /cluster-api(?:@[^/]+)?\/test(?:@[^/]+)?\/framework\//.test(failure.location ?? '');
    const recovered = awaited
      .flatMap((one) => (one.about === 'ready' && notReadyLink(one.subject, window)) || [])
      .find(({ recovery }) => recovery);
    return {
      links: recovered ? [...links, recovered] : links,
      cause: {
        kind: timeoutTooShort,
        summary: `The wait${failure.location ? ` at ${failure.location.split('/').at(-1)}` : ''} gave up after one second, as it does when no interval is passed.`,
        topic: 'no interval',
        fix: 'Pass a timeout to this Eventually. If it comes from a configuration, check that its key exists there.',
        pace: 'slow',
        lead: !isHelper && !recovered,
      },
    };
  },
});

/** A restart or a warning anywhere below the object means that it did not simply take its time. */
async function hadTrouble(subject: Resource, { objects, events }: Evidence): Promise<boolean> {
  const family = [subject];
  for (const member of family) {
    const restarts = member.field('status.containerStatuses').items.map((one) => one.key('restartCount').number);
    const warnings = (await events.about(member)).filter(({ type }) => type === 'Warning');
    if (restarts.some(Boolean) || warnings.some(({ message }) => !/^(?:Readiness|Startup) probe/.test(message)))
      return true;
    if (family.length < MOST_MEMBERS) family.push(...(await objects.children(member)));
  }
  return false;
}

/** The quickest of the objects that were made from the same template. */
async function quickestSibling(subject: Resource, window: Span, { objects }: Evidence): Promise<number | undefined> {
  const [owner] = await objects.owners(subject);
  const durations = (owner ? await objects.children(owner, subject.kind) : [])
    .filter((one) => one.id !== subject.id && !notReadyLink(one, window))
    .map((one) => ((healthOf(one).condition ?? conditionOf(one, 'Available'))?.since ?? 0) - (one.createdAt ?? 0))
    .filter((time) => time >= 0);
  return durations.length > 0 ? Math.min(...durations) : undefined;
}

const podsIn = async (subject: Resource, { objects }: Evidence): Promise<Resource[]> =>
  subject.kind === 'Pod' ? [subject] : subject.field('spec.template').exists ? podsOf(subject, objects) : [];

/** "Nothing was broken" is said only if the walk from the same objects names no fault. */
const unlessAtFault = (subjects: readonly Resource[], window: Span): Question[] =>
  subjects.map((subject) => ({ about: 'ready', subject, window }));

async function stillStarting(ref: ObjectRef, pods: Resource[], window: Span, evidence: Evidence): Promise<Finding[]> {
  const link = onSchedule(pods, window);
  if (!link) return [];
  for (const pod of pods.slice(0, MOST_MEMBERS)) if (await hadTrouble(pod, evidence)) return [];
  const summary = `Nothing was found broken: ${titleOf(ref)} was still starting, on schedule, after a wait of ${formatDuration(lengthOf(window))}.`;
  return [
    {
      links: [],
      next: unlessAtFault(pods.filter((pod) => notReadyLink(pod, window)).slice(0, MOST_MEMBERS), window),
      closing: [link],
      cause: { kind: timeoutTooShort, summary, culprit: ref, topic: ref.kind, pace: 'slow' },
    },
  ];
}

async function justLate(subject: Resource, late: Link, window: Span, evidence: Evidence): Promise<Finding[]> {
  const at = late.recovery?.at;
  if (at === undefined || at - window.to > Math.max(30_000, lengthOf(window))) return [];
  const took = at - (subject.createdAt ?? 0);
  const normal = await quickestSibling(subject, window, evidence);
  const isNormal = normal === undefined ? took <= PLAINLY_QUICK : took <= 1.5 * normal + 15_000;
  if ((normal !== undefined && !isNormal) || (await hadTrouble(subject, evidence))) return [];
  const isFirm = isNormal && !(await podsIn(subject, evidence)).some(wasHeldUp);
  const pace: Link = {
    claim: `It took ${formatDuration(took)} from its creation${normal === undefined ? '' : `; a sibling took ${formatDuration(normal)}`}, and no restart or warning shows`,
    evidence: [subject.field('metadata.creationTimestamp').cite()],
    inferred: true,
  };
  const after = formatDuration(Math.max(0, at - window.to));
  return [
    {
      links: [],
      next: unlessAtFault([subject], window),
      closing: subject.createdAt === undefined ? [late] : [late, pace],
      cause: {
        kind: timeoutTooShort,
        summary: `Nothing was found broken: ${gist(subject.title)} got there ${after} after a wait of ${formatDuration(lengthOf(window))}.`,
        culprit: subject,
        topic: subject.kind,
        pace: 'slow',
        lead: !isFirm,
      },
      missing: isFirm ? [] : ['A passing run to compare with (--baseline), to tell whether that pace is normal.'],
    },
  ];
}

/** With no workload to ask, the last of its Pods to turn Ready stands for it. */
async function latePods({ ref, pods }: Uncollected, window: Span, evidence: Evidence): Promise<Finding[]> {
  const starting = await stillStarting(ref, pods, window, evidence);
  const late = pods.flatMap((pod) => {
    const link = notReadyLink(pod, window);
    return link ? [{ pod, link, at: link.recovery?.at ?? Number.MAX_VALUE }] : [];
  });
  const [last] = late.sort((a, b) => b.at - a.at);
  return starting.length > 0 || !last ? starting : justLate(last.pod, last.link, window, evidence);
}

export const lateArrival = defineRule({
  name: 'late-arrival',
  answers: ['failure'],
  causes: [timeoutTooShort],
  async apply(asked, evidence) {
    const { failure, awaited, window } = asked;
    // Without the failure's own time, the deadline is an estimate, and nothing can be called late.
    if (failure.at === undefined || parseGomega(failure.message).preamble === 'consistently') return undefined;
    const uncollected = await uncollectedSubject(asked, evidence);
    if (uncollected && !uncollected.isGuess && !uncollected.wantsGone) return latePods(uncollected, window, evidence);
    const findings: Finding[] = [];
    for (const question of awaited) {
      if (question.about !== 'ready') return undefined;
      const { subject, condition } = question;
      // Machines are judged against their siblings by Cluster API's own rules.
      if (subject.group === CLUSTER_API || isMachineGroup(subject)) return undefined;
      const late = notReadyLink(subject, window, ...(condition ? [condition] : []));
      if (late && !late.recovery)
        return awaited.length > 1
          ? undefined
          : stillStarting(subject, await podsIn(subject, evidence), window, evidence);
      if (late) findings.push(...(await justLate(subject, late, window, evidence)));
    }
    return findings;
  },
});
