import type { Evidence } from '../../../evidence/evidence.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { crashed } from '../../causes/container.ts';
import {
  livenessPort,
  livenessProtocol,
  livenessTiming,
  readinessFailing,
  readinessPort,
  readinessProtocol,
} from '../../causes/probe.ts';
import type { Cause, Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf, notReadyLink } from '../../window.ts';
import { gist } from '../../wording.ts';
import type { Exit, Kill } from '../containers/exits.ts';
import { exitLink, exitsOf, patienceOf, probeKill } from '../containers/exits.ts';
import { lastWords, phrase } from '../containers/last-words.ts';
import { failedCall } from '../dependencies/failed-call.ts';
import type { Container } from '../workloads/pods.ts';
import { appOf, containerIn, containersOf } from '../workloads/pods.ts';
import type { Misfit, Probed } from './misfit.ts';
import { misfitOf, NO_ANSWER } from './misfit.ts';
import type { ProbeFailure } from './probe-failures.ts';
import { probeFailures } from './probe-failures.ts';

const KINDS = {
  kills: { port: livenessPort, protocol: livenessProtocol },
  holdsBack: { port: readinessPort, protocol: readinessProtocol },
};

/** The default probe allows 20 seconds. */
const HASTY = 10_000;

const typeOf = ({ probe }: Probed): string => probe.replace('Probe', '');
const nameOf = (probed: Probed): string =>
  `${typeOf(probed)} probe of ${containerIn(probed.pod, probed.container.name)}`;
const blame = ({ pod }: Probed): Pick<Cause, 'culprit' | 'topic' | 'pace'> => ({
  culprit: pod,
  topic: appOf(pod),
  pace: 'stuck',
});

const failureLinks = (probed: Probed, failure?: ProbeFailure): Link[] =>
  failure
    ? [
        {
          claim: `Its ${typeOf(probed)} probe fails: ${gist(failure.text, /^/, 140) || 'it gives no output'}`,
          evidence: [failure.citation],
        },
      ]
    : [];

function misfitFinding(probed: Probed, misfit: Misfit, before: Link[]): Finding {
  return {
    links: [...before, ...failureLinks(probed, misfit.failure), misfit.link],
    cause: {
      kind: KINDS[probed.probe === 'readinessProbe' ? 'holdsBack' : 'kills'][misfit.in],
      summary: `The ${nameOf(probed)} ${misfit.problem}.`,
      fix: `Make the ${nameOf(probed)} ${misfit.remedy}.`,
      lead: misfit.lead,
      ...blame(probed),
    },
  };
}

/** A sound probe may fail because the program waits for something else, and its output or log may say what. */
async function withDeeperCause(
  probed: Probed,
  links: Link[],
  cause: Cause,
  window: Span,
  evidence: Evidence,
): Promise<Finding[]> {
  const { pod, container, failures } = probed;
  const words = await lastWords(pod, container.name, false, evidence.logs);
  const call = words?.isFinal ? await failedCall(pod, words, window, evidence) : undefined;
  const asError = ({ text, citation }: ProbeFailure): Question => ({
    about: 'error',
    subject: pod,
    text,
    citation,
    window,
  });
  const own: Finding = { links, next: failures.slice(-1).map(asError), cause: { ...cause, general: true } };
  if (!words) return [own];
  const said: Link = { claim: `Its log says: ${phrase(words)}`, evidence: [words.citation], inferred: true };
  const deeper: Finding = call
    ? { ...call, links: [...links, said, ...call.links] }
    : { links: [...links, said], next: asError(words), onlyIfExplained: true };
  return [own, deeper];
}

async function killed(
  pod: Resource,
  exit: Exit,
  { probe, citation }: Kill,
  window: Span,
  evidence: Evidence,
): Promise<Finding[]> {
  const { container } = exit;
  const probed: Probed = { pod, container, probe, failures: await probeFailures(pod, container, probe, evidence) };
  const last = probed.failures.at(-1);
  const kill: Link = {
    claim: `The kubelet kills it for its ${typeOf(probed)} probe`,
    evidence: [citation ?? container.spec.key(probe).cite()],
    inferred: !citation,
  };
  const before = [exitLink(pod, exit, window), kill];
  const misfit = await misfitOf(probed, evidence);
  if (misfit && !misfit.lead) return [misfitFinding(probed, misfit, before)];

  if (exit.seemsOver || (exit.isUp && !citation)) return [];
  const patience = formatDuration(Math.max(1000, patienceOf(container.spec.key(probe))));
  // A program that is still starting may also answer "not yet", but a wrong path or command is never right later.
  const isHasty = patienceOf(container.spec.key(probe)) <= HASTY && !container.spec.key('startupProbe').exists;
  const isUnanswered = !last || NO_ANSWER.test(last.text) || (isHasty && !/statuscode: 4|not found/.test(last.text));
  const timing: Link = {
    claim: `The probe may give up as soon as ${patience} after the start`,
    evidence: [container.spec.key(probe).cite()],
    inferred: true,
  };
  const cause: Cause = isUnanswered
    ? {
        kind: livenessTiming,
        summary: `The ${nameOf(probed)} gives up as soon as ${patience} after each start, before the program answers.`,
        lead: !citation && !last && exit.code !== 137 && exit.code !== 143,
        ...blame(probed),
      }
    : {
        kind: crashed,
        summary: `The ${nameOf(probed)} fails, so the kubelet kills it: ${gist(last.text)}.`,
        fix: `Check the path or command of the ${nameOf(probed)}, then why the program calls itself unhealthy.`,
        ...blame(probed),
      };
  return withDeeperCause(
    probed,
    [...before, ...failureLinks(probed, last), ...(isUnanswered ? [timing] : [])],
    cause,
    window,
    evidence,
  );
}

async function neverReady(pod: Resource, container: Container, window: Span, evidence: Evidence): Promise<Finding[]> {
  const { spec, status, name } = container;
  const startedAt = status.field('state.running.startedAt').time;
  if (!startedAt || startedAt > window.to || status.key('ready').value !== false) return [];
  const isStarting = spec.key('startupProbe').exists && status.key('started').value !== true;
  const [onStartUp, onReadiness] = await Promise.all(
    (['startupProbe', 'readinessProbe'] as const).map((probe) => probeFailures(pod, container, probe, evidence)),
  );
  const probe = isStarting && !onReadiness?.length ? 'startupProbe' : 'readinessProbe';
  if (!spec.key(probe).exists) return [];
  const probed: Probed = {
    pod,
    container,
    probe,
    failures: (probe === 'startupProbe' ? onStartUp : onReadiness) ?? [],
  };
  const before: Link[] = [
    {
      claim: `Container ${name} of ${pod.title} runs, but is not ready`,
      evidence: [status.key('ready').cite()],
      about: pod,
    },
  ];
  const misfit = await misfitOf(probed, evidence);
  if (misfit && !misfit.lead) return [misfitFinding(probed, misfit, before)];

  const last = probed.failures.at(-1);
  const isYoung = window.to - startedAt < Math.min(120_000, lengthOf(window) / 2);
  const cause: Cause = {
    kind: readinessFailing,
    summary: `The ${nameOf(probed)} ${last ? `keeps failing: ${gist(last.text, undefined, 140)}` : 'has not passed'}.`,
    // A program that does not listen yet may only be slow to start.
    lead: isYoung || !last || NO_ANSWER.test(last.text),
    ...blame(probed),
  };
  const found = await withDeeperCause(probed, [...before, ...failureLinks(probed, last)], cause, window, evidence);
  return misfit ? [misfitFinding(probed, misfit, before), ...found] : found;
}

export const probes = defineRule({
  name: 'probes',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: [livenessPort, livenessProtocol, livenessTiming, readinessPort, readinessProtocol, readinessFailing, crashed],
  async apply({ subject: pod, window }, evidence) {
    const exits = exitsOf(pod, window);
    const findings: Finding[] = [];
    for (const exit of exits) {
      const kill = await probeKill(pod, exit, evidence);
      if (kill) findings.push(...(await killed(pod, exit, kill, window, evidence)));
    }
    // A sidecar is often unready only because the container beside it is down.
    if (exits.length > 0 || pod.deletingSince || !notReadyLink(pod, window)) return findings;
    for (const container of containersOf(pod)) findings.push(...(await neverReady(pod, container, window, evidence)));
    return findings;
  },
});
