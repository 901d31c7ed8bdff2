import type { Logs } from '../../../evidence/logs/logs.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { controllerDown, controllerPanic } from '../../causes/controller.ts';
import { gapIn } from '../../log-span.ts';
import type { Finding, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf, shareOf } from '../../window.ts';
import { clock, gist } from '../../wording.ts';
import { awaitsOwnController } from '../objects/finalizers.ts';
import { controllerLogsFor, controllerName, controllerOf, isReconcileOf, managerLogs } from './controller-logs.ts';
import { looksLikeControllerOf } from './controller-workload.ts';
import type { Manager } from './managers.ts';
import { downCause, managersIn, reconciles } from './managers.ts';
import { silenceFinding, silenceOf, silentOn } from './silence.ts';

/** client-go retries a refused watch at least this often. */
const LONGEST_WATCH_BACKOFF = 70_000;
const WEBHOOK_URL = /^https:\/\/(?:[a-z0-9-]+\.([a-z0-9-]+)\.svc\b)?[^/]*(\/[\w-]*)/;

function stopped({ entries, down }: Manager, consequence: string, window: Span): Finding | undefined {
  if (!down || window.to - down.since < lengthOf(window) / 4) return undefined;
  const { last, state } = down;
  const [name, culprit] = [controllerName(last.file), controllerOf(last.file)];
  const when = last.at === undefined ? '' : ` at ${clock(last.at)}`;
  const what =
    state === 'waiting'
      ? `started${when} and never got its leader lease`
      : `stopped${when} and did not come back (${gist(last.text)})`;
  // Why it could not take the lease, or keep it.
  const leaseError = entries.findLast(
    ({ file, level, text, at = 0 }) =>
      file === last.file && level === 'error' && /lease|resource lock/.test(text) && at > down.since - 30_000,
  );
  const reasons = [leaseError ?? [], state === 'exited' ? last : []].flat();
  const evidence = [...new Set([last, ...reasons])].map((entry) => entry.cite());
  return {
    links: [{ claim: `${name} ${what}`, evidence, about: culprit }],
    cause: downCause(last, `${name} ${what}, so ${consequence}.`),
    next: reasons.map((one) => ({ about: 'error', subject: culprit, text: one.text, citation: one.cite(), window })),
  };
}

/** It leads again, but was away for so much of the wait that the rest was not enough. */
function backTooLate({ outage }: Manager, window: Span): Finding | undefined {
  if (!outage || shareOf(outage.span, window) < 0.4) return undefined;
  const { first, back, span } = outage;
  const claim = `${controllerName(back.file)} was not running as the leader from ${clock(span.from)} to ${clock(span.to)}`;
  return {
    links: [{ claim, evidence: [first.cite(), back.cite()], about: controllerOf(back.file), span }],
    cause: { ...downCause(first, `${claim}.`), pace: 'slow', span },
  };
}

/** A manager that may not list a kind never finishes starting, and in the end exits for that. */
function forbidden({ entries, down }: Manager, window: Span): Finding[] {
  const denied = entries.filter(
    ({ text }) => /failed to (?:list|watch)/i.test(text) && text.includes('forbidden: User'),
  );
  const last = denied.at(-1);
  const end = down?.state === 'exited' ? (down.last.at ?? window.to) : window.to;
  if (!last || denied.length < 2 || (last.at ?? end) < end - LONGEST_WATCH_BACKOFF) return [];
  const claim = `Its controller, ${controllerName(last.file)}, cannot fill its cache: ${gist(last.text)}`;
  return [
    {
      links: [{ claim, evidence: [last.cite('forbidden')] }],
      next: { about: 'error', subject: controllerOf(last.file), text: last.text, citation: last.cite(), window },
    },
  ];
}

/** A manager whose log does not say what it reconciles is known only by its name. */
function isNamedFor({ files, entries }: Manager, subject: Resource): boolean {
  const controller = files[0] && controllerOf(files[0]);
  const namesKinds = entries.some(({ fields }) => fields.controllerKind ?? fields.GVK);
  return controller !== undefined && !namesKinds && looksLikeControllerOf(controller, subject);
}

/** Where the dump has the manager's Pod, that may show why it is down. */
async function withPods(finding: Finding, { files }: Manager, window: Span, objects: Objects): Promise<Finding> {
  const pods = await Promise.all(
    files.map(({ pod = '', namespace }) => objects.get({ kind: 'Pod', namespace, name: pod })),
  );
  const aboutPods = pods.flatMap((pod): Question[] => (pod ? [{ about: 'ready', subject: pod, window }] : []));
  return {
    ...finding,
    next: [finding.next ?? [], aboutPods].flat(),
    cause: finding.cause && { ...finding.cause, general: true },
  };
}

export const controllerDownRule = defineRule({
  name: 'controller-down',
  answers: ['reconciled'],
  general: true,
  causes: [controllerDown, controllerPanic],
  async apply({ subject, window }, evidence) {
    const { logs, objects } = evidence;
    const files = controllerLogsFor(subject, logs);
    const findings: Finding[] = [];
    for (const manager of await managersIn(files, window, logs)) {
      const isKnown = reconciles(manager, subject);
      if (!isKnown && !isNamedFor(manager, subject)) continue;
      const stated = stopped(manager, `nothing reconciles ${subject.kind}s`, window) ?? backTooLate(manager, window);
      const silence = stated || !isKnown ? undefined : await silenceOf(manager, files, window, logs);
      const down = stated ?? (silence && (await silentOn(subject, silence, window, evidence)));
      findings.push(...forbidden(manager, window));
      if (down) findings.push(await withPods(down, manager, window, objects));
    }
    return findings;
  },
  async lacks({ subject, window }, { logs }) {
    // Kubernetes' own controllers report on their objects, and another's finalizer is no matter for this one's.
    if (!subject.group.includes('.') || (subject.deletingSince && !awaitsOwnController(subject))) return undefined;
    const files = controllerLogsFor(subject, logs);
    const managers = await managersIn(files, window, logs);
    const known = managers.filter((manager) => reconciles(manager, subject) || isNamedFor(manager, subject));
    // A log that was rotated no longer says what its manager started.
    const reconciled = await logs.search(files, {
      containing: subject.name,
      where: (entry) => isReconcileOf(entry, subject),
    });
    const own = new Set([...known.flatMap((manager) => manager.files), ...reconciled.map(({ file }) => file)]);
    const from = Math.max(window.from, subject.deletingSince ?? subject.createdAt ?? 0);
    return gapIn([...own], `the controller of ${subject.kind}s`, { from, to: window.to }, logs);
  },
});

/** The one manager that registered this webhook's path, or else the only one beside its Service. */
async function serverOf(url: string, window: Span, logs: Logs): Promise<Manager | undefined> {
  const [, namespace, path] = WEBHOOK_URL.exec(url) ?? [];
  if (!path) return undefined;
  const managers = await managersIn(namespace ? logs.files({ of: 'pod', namespace }) : managerLogs(logs), window, logs);
  const registered = managers.filter(({ entries }) => entries.some(({ fields }) => fields.path === path));
  const candidates = registered.length === 0 && namespace ? managers : registered;
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** A manager serves its webhooks with or without the lease, so here only an exit or a silence counts. */
export const webhookServerDown = defineRule({
  name: 'webhook-server-down',
  answers: ['serving'],
  causes: [controllerDown, controllerPanic],
  async apply({ url, window }, { logs, objects }) {
    const manager = await serverOf(url, window, logs);
    if (!manager || manager.down?.state === 'waiting') return undefined;
    const silence = manager.down ? undefined : await silenceOf(manager, managerLogs(logs), window, logs);
    // The call that it did not answer is the proof, apart from its log, that it stopped.
    const down = silence?.sign
      ? await silenceFinding({ ...silence, isBorneOut: true }, 'so its webhooks do not answer', logs)
      : stopped(manager, 'its webhooks do not answer', window);
    return down && withPods(down, manager, window, objects);
  },
});
