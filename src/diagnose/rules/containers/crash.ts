import type { Evidence } from '../../../evidence/evidence.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';
import {
  badArgument,
  containerPanic,
  crashed,
  oomKilled,
  permissionDenied,
  portInUse,
} from '../../causes/container.ts';
import { controllerDown, controllerPanic } from '../../causes/controller.ts';
import { dependencyUnreachable } from '../../causes/dependency.ts';
import { signIn } from '../../classify/last-words.ts';
import { asLead } from '../../lead.ts';
import type { Cause, CauseKind, Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { titleOf } from '../../wording.ts';
import { DEPENDENCY_CAUSES, failedCall } from '../dependencies/failed-call.ts';
import type { Container } from '../workloads/pods.ts';
import { appOf, containerIn } from '../workloads/pods.ts';
import type { Exit } from './exits.ts';
import { exitLink, exitsOf, isFailing, probeKill } from './exits.ts';
import type { Words } from './last-words.ts';
import { isRealEnd, lastWords, logsOf, phrase } from './last-words.ts';

const HOW = new Map<CauseKind, string>([
  [badArgument, 'rejects its command line'],
  [portInUse, 'cannot bind its port'],
  [permissionDenied, 'is denied access'],
  [oomKilled, 'runs out of memory'],
  [containerPanic, 'panics'],
  [controllerPanic, 'panics'],
  [controllerDown, 'lost its leader lease'],
]);

const FIXES = new Map<CauseKind, (container: string) => string>([
  [badArgument, (container) => `Correct the command or args of ${container} for this version of its image.`],
  [
    portInUse,
    (container) =>
      `Give ${container} another port, or free this one. A Pod's containers share their ports, and with hostNetwork the Node's.`,
  ],
  [
    permissionDenied,
    (container) => `Make runAsUser and fsGroup of ${container} fit the files' owner, or mount a writable volume there.`,
  ],
  [crashed, (container) => `Mend the error that ${container} logs before it exits.`],
]);

/** The program itself did not fail, so the usual words for its cause would mislead. */
const NOT_THE_PROGRAM: [RegExp, string, (container: string) => string][] = [
  [/ lifecycle hook \(/, 'is killed by its postStart hook', (container) => `Mend the postStart hook of ${container}.`],
  [
    /has runAsNonRoot/,
    'may not start',
    (container) => `Set a numeric runAsUser other than 0 for ${container}, or build its image with such a user.`,
  ],
  [
    /executable file not found|exec: "[^"]{1,200}": stat .{0,400}no such file/,
    'has a command that is not in its image',
    (container) => `Correct the command of ${container}, or its image.`,
  ],
];

export function outOfMemory(pod: Resource, containers: readonly Container[]): Pick<Finding, 'links' | 'cause'> {
  const [container] = containers;
  const limit = container?.spec.field('resources.limits.memory');
  const name = containerIn(pod, container?.name ?? '');
  return {
    links: limit?.text ? [{ claim: `Its memory limit is ${limit.text}`, evidence: [limit.cite()] }] : [],
    cause: {
      kind: oomKilled,
      summary: `The kernel kills ${name} ${limit?.text ? `at its memory limit of ${limit.text}` : 'because its Node ran out of memory'}.`,
      culprit: pod,
      topic: appOf(pod),
      fix: limit?.text
        ? `Raise the memory limit of ${name} above ${limit.text}, or find why it needs more.`
        : `Give ${name} a memory request that covers its use, or run less on its Node.`,
      pace: 'stuck',
    },
  };
}

async function isReconciling({ file }: Words, { logs }: Evidence): Promise<boolean> {
  const frames = file
    ? await logs.search([file], { containing: [').Reconcile(', 'Observed a panic in reconciler'] })
    : [];
  return frames.length > 0;
}

/** What a container's last words come to. They are also asked as an error, which may name something deeper. */
export async function explainWords(
  pod: ObjectRef,
  container: string,
  words: Words,
  window: Span,
  evidence: Evidence,
): Promise<Finding> {
  const { text, citation, sign } = words;
  const said: Link = {
    claim: `${words.isFinal ? 'It says' : 'It seems to end on this'}: ${phrase(words)}`,
    evidence: [citation],
    inferred: !words.isFinal,
  };
  const asError = { about: 'error', subject: pod, text, citation, window } as const;
  const call = await failedCall(pod, words, window, evidence);
  if (call) return { ...call, links: [said, ...call.links], next: [asError, ...[call.next ?? []].flat()] };

  const isController = sign?.kind === containerPanic && (await isReconciling(words, evidence));
  const kind = isController ? controllerPanic : sign && HOW.has(sign.kind) ? sign.kind : crashed;
  const [, how = HOW.get(kind) ?? 'fails', fixOf = FIXES.get(kind)] =
    NOT_THE_PROGRAM.find(([one]) => one.test(text)) ?? [];
  const cause: Cause = {
    kind,
    summary: `Container ${container} of ${titleOf(pod)} ${how}: ${phrase(words).replace(/^(?:panic|error|fatal): /i, '')}.`,
    culprit: pod,
    topic: appOf(pod),
    fix: fixOf?.(containerIn(pod, container)),
    pace: 'stuck',
    general: kind === crashed,
  };
  return { links: [said], next: kind === portInUse || kind === oomKilled ? undefined : asError, cause };
}

async function explainExit(pod: Resource, exit: Exit, window: Span, evidence: Evidence): Promise<Finding | undefined> {
  const { container, terminated, code } = exit;
  if (exit.seemsOver) return undefined;
  const ended = exitLink(pod, exit, window);
  if (terminated.key('reason').text === 'OOMKilled') {
    const { links, cause } = outOfMemory(pod, [container]);
    return { links: [ended, ...links], cause };
  }
  if (!isFailing(exit) || (await probeKill(pod, exit, evidence))?.citation) return undefined;

  const message = terminated.key('message');
  const stated: Words | undefined = message.text
    ? { text: message.text.trim(), citation: message.cite(), sign: signIn(message.text), isFinal: true }
    : undefined;
  const words = (stated?.sign ? stated : await lastWords(pod, container.name, exit.isRunning, evidence.logs)) ?? stated;
  if (code === 0 && !words?.sign) {
    const name = containerIn(pod, container.name);
    const summary = `Container ${container.name} of ${pod.title} ends with code 0, and its restartPolicy is Always.`;
    const fix = `Keep the program of ${name} in the foreground, or run it as a Job.`;
    const cause: Cause = { kind: crashed, summary, fix, culprit: pod, topic: appOf(pod), pace: 'stuck', general: true };
    const next =
      words && ({ about: 'error', subject: pod, text: words.text, citation: words.citation, window } as const);
    return { links: [ended], next, cause };
  }
  if (words) {
    const finding = await explainWords(pod, container.name, words, window, evidence);
    const [from = 0, to = 0] = ['startedAt', 'finishedAt'].map((key) => terminated.key(key).time);
    const explained = { ...finding, links: [ended, ...finding.links] };
    const kind = finding.cause?.kind;
    // Such a Pod fails in many ways, and the lookup may show only in a sidecar's log.
    if (pod.field('spec.dnsPolicy').text === 'None' && (kind === crashed || kind === dependencyUnreachable))
      return asLead(explained, `The log of each container in ${pod.title}, which has a name server of its own.`);
    const isUnsure = kind === crashed && !(await isRealEnd(words, { from, to }, evidence.logs));
    return isUnsure
      ? asLead(explained, `The whole log of container ${container.name} in ${pod.title} (kubectl logs --previous).`)
      : explained;
  }
  // A shell exits with 127 for a command that it cannot find, and 126 for one that it may not run.
  const kind = code === 127 ? badArgument : code === 126 ? permissionDenied : crashed;
  return {
    links: [{ ...ended, inferred: kind !== crashed }],
    cause: {
      kind,
      summary: `${ended.claim}.`,
      culprit: pod,
      topic: appOf(pod),
      pace: 'stuck',
      general: true,
      lead: kind === crashed,
    },
    missing: [
      logsOf(pod, container.name, evidence.logs).length > 0
        ? `Any output of container ${container.name}: its log is empty.`
        : `The log of container ${container.name} in ${pod.title} (kubectl logs --previous).`,
    ],
  };
}

export const crash = defineRule({
  name: 'crash',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: [crashed, ...HOW.keys(), ...DEPENDENCY_CAUSES],
  async apply({ subject: pod, window }, evidence) {
    // An evicted Pod's containers were killed from outside.
    if (pod.field('status.reason').text === 'Evicted') return undefined;
    const findings = await Promise.all(exitsOf(pod, window).map((exit) => explainExit(pod, exit, window, evidence)));
    return findings.filter((finding) => finding !== undefined);
  },
});
