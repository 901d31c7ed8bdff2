import { healthOf } from '../../../evidence/objects/health.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { citeLine } from '../../../formats/citation.ts';
import { parseGomega } from '../../../formats/tests/gomega.ts';
import { wrongExpectation } from '../../causes/test.ts';
import { isWait, wordsOf } from '../../expectations/printed-objects.ts';
import { CLUSTER_API, isControlPlane, isMachineGroup, machinesOf } from '../../machines.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { listed } from '../../wording.ts';
import { laggingLink } from '../cluster-api/machine-progress.ts';
import { containersOf } from '../workloads/pods.ts';

const CONFLICT = /Operation cannot be fulfilled on (\S+) \\*"([^"\\]+)\\*": the object has been modified/;
const STATED_COUNT = /\b(?:have|reach) (?:exactly |at least )?(\d+) (?:\w+ )?(?:replica|pod|machine)s?\b/i;
const POD_NOT_FOUND = /\bpods \\*"(([a-z0-9.-]{1,250}-)[a-z0-9]{5})\\*" not found/;

/** The objects whose spec.replicas add up to what a wait for this subject counts. */
async function countedIn(subject: Resource, objects: Objects): Promise<Resource[]> {
  if (subject.kind !== 'Cluster' || subject.group !== CLUSTER_API) return [subject];
  return (await objects.children(subject)).filter((child) => isControlPlane(child) || isMachineGroup(child));
}

async function isSettled(group: Resource, window: Span, objects: Objects): Promise<boolean> {
  if (healthOf(group).state !== 'ready' || notReadyLink(group, window)) return false;
  return !isMachineGroup(group) || !(await machinesOf(group, objects)).some((one) => laggingLink(one, 'ready', window));
}

/** Something other than the test sets its replicas, and may be what failed. */
const isScaledByOthers = (group: Resource): boolean =>
  (!isMachineGroup(group) && group.field('metadata.ownerReferences').exists) ||
  [...Object.keys(group.labels), ...Object.keys(group.annotations)].some((key) => /^topology\.|autoscal/.test(key));

/** Its spec may have been written after the wait began, so the test may have asked for what it expects. */
const wasRescaled = (group: Resource, window: Span): boolean =>
  group
    .field('metadata.managedFields')
    .items.some((entry) => entry.key('subresource').text !== 'status' && (entry.key('time').time ?? 0) > window.from);

export const wrongCount = defineRule({
  name: 'wrong-count',
  answers: ['failure'],
  causes: [wrongExpectation],
  async apply({ test, failure, awaited, window }, { objects }): Promise<Finding | undefined> {
    const { actual, expected: compared, description = '', matcher = '', error } = parseGomega(failure.message);
    const [question, ...others] = awaited;
    if (question?.about !== 'ready' && question?.about !== 'joined') return undefined;
    const isCount = /^\d+$/.test(actual ?? '') && /^\d+$/.test(compared ?? '') && /^to (?:equal|be)/.test(matcher);
    // A wait on a boolean has its count only in its description.
    const expected = isCount ? compared : STATED_COUNT.exec(description)?.[1];
    if (!expected || error || others.length > 0 || actual === expected) return undefined;
    const groups = await countedIn(question.subject, objects);
    const replicas = groups.map((group) => group.field('spec.replicas'));
    const desired = replicas.reduce((sum, { number = Number.NaN }) => sum + number, 0);
    if (groups.length === 0 || !(isCount ? desired === Number(actual) : desired < Number(expected))) return undefined;
    for (const group of groups) if (!(await isSettled(group, window, objects))) return undefined;
    const names = listed(groups.map(({ title }) => title));
    const links: Link[] = [
      {
        claim: `The test expected ${expected}${isCount ? `, and counted ${actual}` : ''}`,
        evidence: failure.lines
          .filter(({ quote }) => (isCount ? quote.endsWith(`: ${expected}`) : STATED_COUNT.test(quote)))
          .slice(0, 1),
      },
      {
        claim: `${names} ${groups.length > 1 ? 'ask' : 'asks'} for ${desired}, and all are ready`,
        evidence: replicas.map((field) => field.cite()),
        about: question.subject,
        inferred: true,
      },
    ];
    const summary = `The test waited for ${expected}, but ${names} ${groups.length > 1 ? 'ask' : 'asks'} for ${desired}, and all are ready.`;
    const lead =
      groups.some((group) => isScaledByOthers(group) || wasRescaled(group, window)) ||
      /autoscal|\bhpa\b|keda/i.test(test.name ?? '');
    const fix = 'Derive the count from spec.replicas, or make the test scale what it counts.';
    return { links, cause: { kind: wrongExpectation, summary, culprit: question.subject, topic: 'count', fix, lead } };
  },
});

/** Controllers write to an object at any time, so a single update from an earlier read is a race. */
export const unretriedUpdate = defineRule({
  name: 'unretried-update',
  answers: ['failure'],
  causes: [wrongExpectation],
  async apply({ failure }) {
    const { preamble, error, matcher } = parseGomega(failure.message);
    const [, resource, name] = CONFLICT.exec(error ?? (matcher ? '' : failure.message)) ?? [];
    const citation = citeLine(failure.lines, CONFLICT);
    if (!name || !citation) return undefined;
    return {
      links: [{ claim: `The test's update of ${resource} ${name} met a newer version`, evidence: [citation] }],
      cause: {
        kind: wrongExpectation,
        summary: `The test updated ${resource} ${name} from a stale copy, and another writer came first.`,
        topic: `conflict on ${resource}`,
        fix: 'Patch the object, or read it again before each try (retry.RetryOnConflict).',
        // Outside Gomega, the text may be a controller's error that the test only repeats.
        lead: preamble !== undefined || error === undefined,
      },
    };
  },
});

export const replacedPod = defineRule({
  name: 'replaced-pod',
  answers: ['failure'],
  causes: [wrongExpectation],
  async apply({ failure, window }, { objects }) {
    const [, name, prefix] = POD_NOT_FOUND.exec(failure.message) ?? [];
    const citation = citeLine(failure.lines, POD_NOT_FOUND);
    if (!prefix || !citation) return undefined;
    // A Deployment's new Pods also have a new template hash.
    const stem = prefix.replace(/-[b-z2-9]{8,10}-$/, '-');
    const successors = (await objects.list({ kind: 'Pod' })).filter((pod) => pod.name.startsWith(stem));
    const [successor] = successors;
    if (!successor || successors.some((pod) => pod.name === name || notReadyLink(pod, window))) return undefined;
    return {
      links: [
        { claim: `Pod ${name} was gone`, evidence: [citation] },
        { claim: `${successor.title} was Ready in its place`, evidence: [successor.cite()], inferred: true },
      ],
      cause: {
        kind: wrongExpectation,
        summary: `The test kept the name of Pod ${name}, which ${successor.title} has replaced.`,
        culprit: { kind: 'Pod', namespace: successor.namespace, name: name ?? '' },
        topic: 'replaced Pod',
        fix: 'Look the Pod up by its labels on each poll, and pass over those that are terminating.',
        lead: true,
      },
      missing: [`The Events of Pod ${name}, to tell whether it was meant to be replaced.`],
    };
  },
});

/** A Pod that runs to completion may do so between two polls. */
export const endedPod = defineRule({
  name: 'ended-pod',
  answers: ['failure'],
  causes: [wrongExpectation],
  async apply({ test, failure, awaited, window }): Promise<Finding | undefined> {
    const [question, ...others] = awaited;
    const said = wordsOf(failure, test);
    if (question?.about !== 'ready' || others.length > 0 || !isWait(failure)) return undefined;
    if (!/\b(?:running|ready)\b/i.test(said) || /succe|complet|finish/i.test(said)) return undefined;
    const { subject: pod } = question;
    const phase = pod.field('status.phase');
    const endedInTime = containersOf(pod).every(
      ({ status }) => (status.field('state.terminated.finishedAt').time ?? 0) <= window.to,
    );
    if (pod.kind !== 'Pod' || phase.text !== 'Succeeded' || !endedInTime) return undefined;
    return {
      links: [
        { claim: `${pod.title} had already run to its end`, evidence: [phase.cite()], about: pod, inferred: true },
      ],
      cause: {
        kind: wrongExpectation,
        summary: `The test waits for ${pod.title} to run, but it has already succeeded.`,
        culprit: pod,
        topic: 'ended Pod',
        fix: 'Accept Succeeded too, or give the Pod a command that keeps running.',
        // A server is not meant to end, whatever its exit code.
        lead: containersOf(pod).some(({ spec }) =>
          ['ports', 'readinessProbe', 'livenessProbe'].some((key) => spec.key(key).exists),
        ),
      },
    };
  },
});
