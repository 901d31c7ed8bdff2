import type { Evidence } from '../../../evidence/evidence.ts';
import { Resource } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import { oomKilled, portInUse } from '../../causes/container.ts';
import { runtimeDown } from '../../causes/node.ts';
import { PORT_IN_USE, signIn } from '../../classify/last-words.ts';
import { quantity } from '../../classify/quantity.ts';
import type { Finding, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink, shareOf } from '../../window.ts';
import { gist, titleOf } from '../../wording.ts';
import type { Container } from '../workloads/pods.ts';
import { appOf, containersOf, nodeOf } from '../workloads/pods.ts';
import { explainWords, outOfMemory } from './crash.ts';

const CANNOT_START = /^(?:Create|Run)Container(?:Config)?Error$|^PostStartHookError$/;
const LIMIT_TOO_LOW = /init was OOM-killed|memory limit too low|unable to set memory limit/;
const NO_RUNTIME = /dial unix \S*(?:containerd|crio|cri-dockerd)\.sock: connect/;

/** The kubelet's last error in starting a container: from the Pod's Events, or else its log. */
async function startError(
  pod: Resource,
  { name }: Container,
  { events, logs }: Evidence,
): Promise<{ text: string; citation: Citation; span: Span } | undefined> {
  const all = await events.about(pod);
  const event = all.findLast(
    ({ reason, message }) => reason === 'Failed' && /^Error: (?!ErrImage|ImagePull)/.test(message),
  );
  if (event)
    return {
      text: event.message,
      citation: event.cite(),
      span: { from: event.first ?? event.last ?? 0, to: event.last ?? 0 },
    };
  if (all.length > 0) return undefined;
  const entries = await logs.search(logs.ofNode(pod.field('spec.nodeName').text ?? '', 'kubelet'), {
    containing: `pod="${pod.namespace}/${pod.name}"`,
    where: ({ error = '' }) => error.includes(`for "${name}" with CreateContainer`),
  });
  const last = entries.at(-1);
  const text = last?.error?.replace(/^.*? with CreateContainer\w+: "|"$/g, '').replaceAll('\\"', '"') ?? '';
  return (
    last && { text, citation: last.cite('CreateContainer'), span: { from: entries[0]?.at ?? 0, to: last.at ?? 0 } }
  );
}

async function explainContainer(
  pod: Resource,
  container: Container,
  window: Span,
  evidence: Evidence,
): Promise<Finding | undefined> {
  const waiting = container.status.field('state.waiting');
  const reason = waiting.key('reason');
  const isBlocked = CANNOT_START.test(reason.text ?? '');
  const recovery = notReadyLink(pod, window)?.recovery;
  if (!isBlocked && !recovery) return undefined;
  const earlier = await startError(pod, container, evidence);
  const usedUpTheWait = earlier && shareOf(earlier.span, window) >= 0.4;
  if (!isBlocked && !(usedUpTheWait && !container.status.key('restartCount').number)) return undefined;

  const message = waiting.key('message');
  const links = [
    {
      claim: `Container ${container.name} of ${pod.title} could not start${isBlocked ? ` (${reason.text})` : ' in time'}`,
      evidence: [(isBlocked ? reason : container.status.field('state.running.startedAt')).cite()],
      about: pod,
      recovery,
    },
  ];
  const text = message.text ?? earlier?.text;
  if (!text) return { links, missing: [`The Events of ${pod.title}, for the kubelet's error.`] };
  const words = {
    text,
    citation: message.text || !earlier ? message.cite() : earlier.citation,
    sign: signIn(text),
    isFinal: true,
  };
  const {
    links: [said, ...rest],
    ...finding
  } = await explainWords(pod, container.name, words, window, evidence);
  const byKubelet = said ? [{ ...said, claim: said.claim.replace(/^It says: /, 'The kubelet says: ') }] : [];
  return { ...finding, links: [...links, ...byKubelet, ...rest] };
}

export const cannotStart = defineRule({
  name: 'cannot-start',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: [],
  async apply({ subject: pod, window }, evidence) {
    const findings = await Promise.all(containersOf(pod).map((one) => explainContainer(pod, one, window, evidence)));
    return findings.filter((finding) => finding !== undefined);
  },
});

/** Errors of a container runtime, and of a bind, wherever they are met. */
export const runtimeError = defineRule({
  name: 'runtime-error',
  answers: ['error'],
  general: true,
  causes: [oomKilled, runtimeDown, portInUse],
  async apply({ subject, text, window }, { objects }): Promise<Finding | undefined> {
    if (subject && PORT_IN_USE.test(text)) {
      const summary = `${titleOf(subject)} needs a port that is taken: ${gist(text, PORT_IN_USE)}.`;
      return { links: [], cause: { kind: portInUse, summary, culprit: subject, topic: appOf(subject), pace: 'stuck' } };
    }
    if (subject?.kind !== 'Pod' || !(subject instanceof Resource)) return undefined;
    if (LIMIT_TOO_LOW.test(text)) {
      const limitOf = ({ spec }: Container): number =>
        quantity(spec.field('resources.limits.memory').text) || Number.MAX_VALUE;
      return outOfMemory(
        subject,
        containersOf(subject).sort((a, b) => limitOf(a) - limitOf(b)),
      );
    }
    if (!NO_RUNTIME.test(text)) return undefined;
    const node = await nodeOf(subject, objects);
    const culprit = node ?? { kind: 'Node', name: subject.field('spec.nodeName').text ?? '' };
    return {
      links: [],
      next: node && { about: 'booted', subject: node, window },
      cause: {
        kind: runtimeDown,
        summary: `The kubelet on ${culprit.name} cannot reach its container runtime.`,
        culprit,
        topic: 'node',
        pace: 'stuck',
      },
    };
  },
});
