import type { Evidence } from '../../../evidence/evidence.ts';
import type { Pull } from '../../../evidence/logs/pulls.ts';
import { pullsInEvents, pullsOnNode } from '../../../evidence/logs/pulls.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import { sameImage } from '../../../formats/image-name.ts';
import { imageAuth, registryUnreachable } from '../../causes/image.ts';
import { classifyPullError } from '../../classify/pull-errors.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink, shareOf } from '../../window.ts';
import { clock, gist } from '../../wording.ts';
import type { UnstartedContainer } from './containers.ts';
import { startedDuringOrNever } from './containers.ts';
import { PULL_FAILURES, pullFailure } from './pull-cause.ts';

const CANNOT_PULL =
  /^(?:ErrImagePull|ImagePullBackOff|ErrImageNeverPull|InvalidImageName|ImageInspectError|RegistryUnavailable)$/;

const OUTAGE_AGAIN =
  'A longer timeout: the next outage may last longer, and the kubelet backs off for up to five minutes.';

async function failedPulls(pod: Resource, image: string, { events, logs }: Evidence): Promise<Pull[]> {
  const node = pod.field('spec.nodeName').text;
  const pulls = [...pullsInEvents(await events.about(pod)), ...(node ? await pullsOnNode(node, logs) : [])];
  const ours = pulls.filter((pull) => pull.error !== undefined && sameImage(pull.image, image));
  return ours.filter(({ to = 0 }) => to >= (pod.createdAt ?? 0) - 60_000).sort((a, b) => (b.to ?? 0) - (a.to ?? 0));
}

/** The kubelet pulls without an imagePullSecret that it cannot read, and only warns. */
async function withAbsentSecret(finding: Finding, pod: Resource, { events, logs }: Evidence): Promise<Finding> {
  if (finding.cause?.kind !== imageAuth) return finding;
  const event = (await events.about(pod)).findLast(({ reason }) => reason === 'FailedToRetrieveImagePullSecret');
  const kubelet = event ? [] : logs.ofNode(pod.field('spec.nodeName').text ?? '', 'kubelet');
  const entries = await logs.search(kubelet, {
    containing: 'Unable to retrieve pull secret',
    where: ({ fields }) => fields.pod === `${pod.namespace}/${pod.name}`,
  });
  const entry = entries.at(-1);
  const name = /secrets \(([^()]+)\)|secret "([^"]+)" not found/
    .exec(event?.message ?? entry?.text ?? '')
    ?.slice(1)
    .find(Boolean);
  const citation = event?.cite() ?? entry?.cite();
  if (!name || !citation) return finding;
  const fix = `Create the imagePullSecret ${name} in namespace ${pod.namespace}, or correct the reference to it.`;
  return {
    links: [
      ...finding.links,
      { claim: `The kubelet could not read its imagePullSecret ${name}`, evidence: [citation] },
    ],
    cause: { ...finding.cause, fix },
  };
}

async function explainContainer(
  pod: Resource,
  container: UnstartedContainer,
  window: Span,
  evidence: Evidence,
): Promise<Finding | undefined> {
  const { image, waiting, startedAt } = container;
  const reason = waiting.key('reason');
  const isFailing = CANNOT_PULL.test(reason.text ?? '');
  if (!isFailing && waiting.exists && reason.text !== 'ContainerCreating') return undefined;
  const pulls = await failedPulls(pod, image, evidence);
  const span = {
    from: Math.min(...pulls.map(({ from }) => from), pod.createdAt ?? window.to),
    to: startedAt ?? window.to,
  };
  // Pulls that failed and then worked matter only if they used up the wait.
  const notReady = notReadyLink(pod, window);
  if (!isFailing && !(pulls.length > 0 && notReady && shareOf(span, window) >= 0.4)) return undefined;

  const errors: { text: string; citation?: Citation }[] = [
    ...pulls.map(({ error = '', evidence: [citation] }) => ({ text: error, citation })),
    { text: waiting.key('message').text ?? '', citation: waiting.key('message').cite() },
  ];
  const stated: Link = {
    claim: `${pod.title} could not pull ${image} (${reason.text})`,
    evidence: [reason.cite()],
    about: pod,
  };
  const symptom = isFailing ? stated : (notReady ?? stated);
  for (const { text, citation } of errors) {
    const error = classifyPullError(text);
    if (!error || !citation) continue;
    const failed: Link = {
      claim: `The pull failed: ${gist(text.split(/image "[^"]+": /).at(-1) ?? text, error.matched)}`,
      evidence: [{ ...citation, focus: error.matched }],
    };
    const finding = await pullFailure(pod, image, `image ${image}`, error, [symptom, failed], evidence.logs);
    if (!startedAt || !finding.cause) return withAbsentSecret(finding, pod, evidence);
    const summary = `${finding.cause.summary} A retry worked at ${clock(startedAt)}, too late.`;
    return { ...finding, cause: { ...finding.cause, summary, pace: 'slow', span, avoid: [OUTAGE_AGAIN] } };
  }
  return {
    links: [symptom],
    cause: {
      kind: registryUnreachable,
      summary: `Image ${image} could not be pulled, and no error says why.`,
      culprit: pod,
      topic: image,
      lead: true,
    },
    missing: [`The Pod's Events, or containerd.log from its node, for the registry's answer.`],
  };
}

export const failedPull = defineRule({
  name: 'failed-pull',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: PULL_FAILURES,
  async apply({ subject, window }, evidence) {
    if (!subject.field('spec.nodeName').exists) return undefined;
    const findings = await Promise.all(
      startedDuringOrNever(subject, window).map((one) => explainContainer(subject, one, window, evidence)),
    );
    return findings.filter((finding) => finding !== undefined);
  },
});
