import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import { classifyPullError, imageIn } from '../../classify/pull-errors.ts';
import type { Link, Question } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink, shareOf } from '../../window.ts';
import { gist } from '../../wording.ts';
import { startedDuringOrNever } from './containers.ts';
import { PULL_FAILURES, pullFailure } from './pull-cause.ts';

const WRAPPERS = /^(?:Failed to create pod sandbox: )?(?:rpc error: code = \w+ desc = )?/;

type SandboxError = { text: string; at?: number; citation: Citation };

/** The Pod itself says only ContainerCreating. The error is in its Events, or else in the node's logs. */
export async function lastSandboxError(
  pod: Resource,
  node: string,
  { events, logs }: Evidence,
): Promise<SandboxError | undefined> {
  const event = (await events.about(pod)).findLast(
    ({ reason }) => reason === 'FailedCreatePodSandBox' || reason === 'NetworkNotReady',
  );
  if (event) return { text: event.message, at: event.last, citation: event.cite() };
  const files = [...new Set([...logs.ofNode(node, 'containerd'), ...logs.ofNode(node, 'kubelet')])];
  const names = [`Name:${pod.name},`, `name:"${pod.name}"`];
  const entries = await logs.search(files, {
    containing: pod.name,
    where: ({ message, error, fields }) =>
      error !== undefined &&
      /sandbox/i.test(message) &&
      (fields.pod === `${pod.namespace}/${pod.name}` || names.some((name) => message.includes(name))),
  });
  const last = entries.at(-1);
  return last && { text: last.error ?? '', at: last.at, citation: last.cite() };
}

export const sandbox = defineRule({
  name: 'sandbox',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: PULL_FAILURES,
  async apply({ subject: pod, window }, evidence) {
    const nodeName = pod.field('spec.nodeName').text;
    const symptom = notReadyLink(pod, window);
    const containers = startedDuringOrNever(pod, window);
    const isCreating = containers.every(({ waiting }) =>
      /^(?:ContainerCreating|PodInitializing|)$/.test(waiting.key('reason').text ?? ''),
    );
    if (!nodeName || !symptom || containers.length === 0 || !isCreating) return undefined;
    const error = await lastSandboxError(pod, nodeName, evidence);
    if (!error) return undefined;
    // A new Pod's first tries often fail. Those count only if they used up the wait, or nothing came after them.
    const movedOn =
      containers.some(({ startedAt }) => startedAt) ||
      (await evidence.events.about(pod)).some(
        ({ reason, last = 0 }) => /^Pull/.test(reason) && last >= (error.at ?? 0),
      );
    if (movedOn && shareOf({ from: pod.createdAt ?? window.from, to: error.at ?? window.from }, window) < 0.4)
      return undefined;

    const image = /sandbox image|failed (?:to pull|pulling) image/.test(error.text) ? imageIn(error.text) : undefined;
    const pullError = image ? classifyPullError(error.text) : undefined;
    const unstarted: Link = symptom.recovery ? symptom : { ...symptom, claim: `${pod.title} never started` };
    if (image && pullError) {
      const failed: Link = {
        claim: `Its sandbox needs ${image}, and that pull fails`,
        evidence: [{ ...error.citation, focus: undefined }],
      };
      return pullFailure(
        pod,
        image,
        `the sandbox image ${image}, which every Pod on ${nodeName} needs,`,
        pullError,
        [unstarted, failed],
        evidence.logs,
      );
    }
    const node = await evidence.objects.beside(pod).get({ kind: 'Node', name: nodeName });
    const aboutNetwork: Question[] =
      node && /network|\bcni\b/i.test(error.text) ? [{ about: 'networked', subject: node, window }] : [];
    return {
      links: [
        unstarted,
        {
          claim: `Its sandbox could not be created: ${gist(error.text.replace(WRAPPERS, ''))}`,
          evidence: [error.citation],
        },
      ],
      next: [{ about: 'error', subject: pod, text: error.text, citation: error.citation, window }, ...aboutNetwork],
    };
  },
});
