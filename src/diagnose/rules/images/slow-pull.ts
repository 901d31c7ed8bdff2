import type { Evidence } from '../../../evidence/evidence.ts';
import type { Pull } from '../../../evidence/logs/pulls.ts';
import { pullsInEvents, pullsOnNode } from '../../../evidence/logs/pulls.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { sameImage } from '../../../formats/image-name.ts';
import { slowPull } from '../../causes/image.ts';
import { asLead } from '../../lead.ts';
import type { Finding, Link, Span, Window } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf, notReadyLink, shareOf } from '../../window.ts';
import { clock } from '../../wording.ts';
import { containersOf } from '../workloads/pods.ts';
import type { UnstartedContainer } from './containers.ts';
import { startedDuringOrNever } from './containers.ts';
import { preloadLink } from './preloads.ts';
import { lastSandboxError } from './sandbox.ts';
import { sandboxPull, sandboxRun } from './sandbox-pull.ts';

/** Below this a pull is ordinary, however short the wait. */
const SHORTEST_SLOW_PULL = 15_000;
const SLOW_WITHOUT_A_WAIT = 60_000;
const SMALLEST_SHARE = 0.25;
/** The Node turns Ready some seconds after its network Pod does, so that Pod is judged a little earlier. */
const START_UP = 30_000;

const spanOf = ({ from, to }: Pull, window: Span): Span => ({ from, to: to ?? window.to });

function isSlow(pull: Pull, window: Window): boolean {
  const span = spanOf(pull, window);
  if (window.isLookBack)
    return pull.error === undefined && pull.to === undefined && lengthOf(span) >= SLOW_WITHOUT_A_WAIT;
  return pull.error === undefined && lengthOf(span) >= SHORTEST_SLOW_PULL && shareOf(span, window) >= SMALLEST_SHARE;
}

async function conclude(
  pod: Resource,
  symptom: Link,
  pull: Pull,
  window: Span,
  evidence: Evidence,
  reason?: Link,
  culprit = pod,
): Promise<Finding> {
  const [span, node] = [spanOf(pull, window), pod.field('spec.nodeName').text];
  const duration = formatDuration(lengthOf(span));
  const took = pull.to === undefined ? `was still running after ${duration}` : `took ${duration}`;
  const preload = await preloadLink(pod, pull.image, evidence);
  const claim = `Pulling ${pull.image} ${took}, from ${clock(span.from)}`;
  return {
    links: [
      symptom,
      ...(reason ? [reason] : []),
      { claim, evidence: pull.evidence, span },
      ...(preload ? [preload] : []),
    ],
    cause: {
      kind: slowPull,
      summary: `Pulling ${pull.image} ${took} on ${node}.`,
      culprit,
      topic: pull.image,
      fix: preload && `Add ${pull.image} to preLoadImages (DOCKER_PRELOAD_IMAGES in Cluster API's own suite).`,
      pace: 'slow',
      span,
    },
  };
}

async function pullerOf(
  { image }: Pull,
  pod: Resource,
  node: string,
  { objects }: Evidence,
): Promise<Resource | undefined> {
  const neighbours = await objects.beside(pod).list({ kind: 'Pod', linkedTo: node });
  return neighbours.find((one) =>
    containersOf(one).some(({ spec }) => sameImage(spec.key('image').text ?? '-', image)),
  );
}

/** With neither Events nor a runtime log, a long gap before a container's first start is all that shows. */
function gapBeforeStart(
  pod: Resource,
  symptom: Link,
  { image, spec, startedAt }: UnstartedContainer,
  window: Window,
): Finding | undefined {
  const span = { from: pod.field('status.startTime').time ?? window.to, to: startedAt ?? window.to };
  if (!isSlow({ from: span.from, to: startedAt, image, evidence: [] }, window)) return undefined;
  const gap = formatDuration(lengthOf(span));
  return {
    links: [
      symptom,
      {
        claim: `Its container went ${gap} without starting, which is usually a pull`,
        evidence: [spec.key('image').cite()],
        inferred: true,
      },
    ],
    cause: {
      kind: slowPull,
      summary: `Pulling ${image} may have taken ${gap}.`,
      culprit: pod,
      topic: image,
      span,
      lead: true,
    },
    missing: [`containerd.log from ${pod.field('spec.nodeName').text}, or the Pod's Events, for the time of the pull.`],
  };
}

export const slowPullRule = defineRule({
  name: 'slow-pull',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: [slowPull],
  async apply({ subject: pod, window }, evidence) {
    const node = pod.field('spec.nodeName').text;
    const symptom =
      notReadyLink(pod, window) ?? notReadyLink(pod, { ...window, to: Math.max(window.from, window.to - START_UP) });
    // Containers behind a running init container have not asked for their images yet.
    const isInitializing = containersOf(pod).some(
      ({ isInit, status }) => isInit && status.field('state.running').exists,
    );
    const containers = startedDuringOrNever(pod, window).filter(({ waiting }) =>
      isInitializing
        ? !waiting.exists
        : /^(?:ContainerCreating|PodInitializing|)$/.test(waiting.key('reason').text ?? ''),
    );
    if (!node || !symptom || containers.length === 0) return undefined;
    // A container that started in good time and is still not ready has another problem.
    const late = symptom.recovery
      ? containers
      : containers.filter(
          ({ startedAt = window.to }) => startedAt > window.to - Math.min(START_UP, lengthOf(window) / 4),
        );

    const [onNode, inEvents] = [
      await pullsOnNode(node, evidence.logs),
      pullsInEvents(await evidence.events.about(pod)),
    ];
    const pullsOf = ({ image }: UnstartedContainer): Pull[] =>
      [onNode, inEvents]
        .map((pulls) => pulls.filter((pull) => sameImage(pull.image, image)))
        .find((pulls) => pulls.length > 0) ?? [];
    // The kubelet reports Pulling as it joins the queue. Only the runtime knows whether the pull itself has begun.
    const isQueued = (pull: Pull): boolean =>
      pull.to === undefined && inEvents.includes(pull) && onNode.some((other) => other.to === undefined);
    const own = late.flatMap(pullsOf).find((pull) => isSlow(pull, window) && !isQueued(pull));
    if (own) return conclude(pod, symptom, own, window, evidence);

    const pause = late.length > 0 ? await sandboxPull(pod, node, evidence) : undefined;
    if (pause && isSlow(pause, window)) {
      const claim = `Its sandbox needs ${pause.image}, which was not on ${node}`;
      const needs = { claim, evidence: pause.evidence.slice(1), inferred: pause.to === undefined };
      const found = await conclude(
        pod,
        symptom,
        { ...pause, evidence: pause.evidence.slice(0, 1) },
        window,
        evidence,
        needs,
      );
      // A try that seems to run on, of a pull that has failed, may only be where the log stops.
      const hasFailed =
        pause.to === undefined && (await lastSandboxError(pod, node, evidence))?.text.includes(pause.image);
      return hasFailed ? asLead(found) : found;
    }

    // By default the kubelet pulls one image at a time. It asks for a Pod's as soon as its sandbox is up.
    const asked = inEvents.find((pull) => late.some(({ image }) => sameImage(pull.image, image)));
    const up = asked || late.length === 0 ? undefined : (await sandboxRun(pod, node, evidence.logs)).done;
    const joinedAt = asked?.from ?? up?.at;
    const heldUp = (pull: Pull): boolean => {
      const { to } = spanOf(pull, window);
      return (
        isSlow({ ...pull, from: Math.max(pull.from, joinedAt ?? to) }, window) &&
        late.every(({ startedAt = to }) => startedAt >= to - 1000) &&
        late.flatMap(pullsOf).every((ours) => ours === asked || ours.from >= to - 1000)
      );
    };
    const isFirstInLine = containersOf(pod)[0]?.spec.key('image').text === late[0]?.image;
    const ahead = asked || isFirstInLine ? onNode.find(heldUp) : undefined;
    if (ahead) {
      const claim = 'Its own pull waited behind another, as the kubelet pulls one image at a time';
      const queued = { claim, evidence: asked?.evidence ?? (up ? [up.cite()] : []), inferred: true };
      return conclude(pod, symptom, ahead, window, evidence, queued, await pullerOf(ahead, pod, node, evidence));
    }

    const [first] = late;
    const isBlind =
      evidence.logs.ofNode(node, 'containerd').length === 0 && (await evidence.events.about(pod)).length === 0;
    return first && isBlind ? gapBeforeStart(pod, symptom, first, window) : undefined;
  },
});
