import type { Evidence } from '../../../evidence/evidence.ts';
import type { LogFile } from '../../../evidence/logs/logs.ts';
import { conditionsOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { controllerDown, controllerPanic } from '../../causes/controller.ts';
import type { Cause, Finding, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf } from '../../window.ts';
import { clock, gist } from '../../wording.ts';
import { controllerLogsFor, controllerName, controllerOf, isReconcileOf } from './controller-logs.ts';
import type { Manager } from './managers.ts';
import { lastWordIn, managersIn, reconciles } from './managers.ts';

const topicOf = (name: string): string => name.replace(/-[a-z0-9]{6,10}-[a-z0-9]{5}$/, '');

function stopped({ entries, down }: Manager, consequence: string, window: Span): Finding | undefined {
  if (!down || window.to - down.since < lengthOf(window) / 4) return undefined;
  const { last, state } = down;
  const [name, culprit] = [controllerName(last.file), controllerOf(last.file)];
  const when = last.at === undefined ? '' : ` at ${clock(last.at)}`;
  const what =
    state === 'waiting'
      ? `started${when} and never got its leader lease`
      : `stopped${when} and did not come back (${gist(last.text)})`;
  const kind = /^(?:panic|fatal error): /.test(last.text) ? controllerPanic : controllerDown;
  const cause: Cause = {
    kind,
    summary: `${name} ${what}, so ${consequence}.`,
    culprit,
    topic: topicOf(name),
    pace: 'stuck',
  };
  const error =
    state === 'waiting'
      ? entries.findLast(({ file, line, level }) => file === last.file && line > last.line && level === 'error')
      : last;
  const links = [
    {
      claim: `${name} ${what}`,
      evidence: [last.cite(), ...(error && error !== last ? [error.cite()] : [])],
      about: culprit,
    },
  ];
  return {
    links,
    cause,
    next: error && { about: 'error', subject: culprit, text: error.text, citation: error.cite(), window },
  };
}

function statusWrittenAt(subject: Resource): number {
  const writes = subject
    .field('metadata.managedFields')
    .items.filter((entry) => entry.key('subresource').text === 'status');
  return Math.max(
    0,
    ...writes.map((entry) => entry.key('time').time ?? 0),
    ...conditionsOf(subject).map(({ since = 0 }) => since),
  );
}

/** A killed or hung controller says nothing. It shows by a log that ends while its object waits and other logs go on. */
async function silent(
  subject: Resource,
  { files }: Manager,
  others: LogFile[],
  window: Span,
  { logs }: Evidence,
): Promise<Finding | undefined> {
  const finalizers = subject.field('metadata.finalizers').items.map(({ text = '' }) => text);
  if (subject.deletingSince && !finalizers.some((name) => name.includes(subject.group.split('.').slice(-3).join('.'))))
    return undefined;
  const last = await lastWordIn(files, logs);
  if (!last?.at || window.to - last.at < lengthOf(window) / 3 || statusWrittenAt(subject) > last.at + 5000)
    return undefined;
  const generation = subject.field('metadata.generation').number ?? 0;
  const isUnseen =
    (subject.key('status').entries.length === 0 && (subject.createdAt ?? 0) > last.at - 1000) ||
    (subject.field('status.observedGeneration').number ?? generation) < generation;
  const othersGoOn =
    ((
      await lastWordIn(
        others.filter(({ workload }) => workload),
        logs,
      )
    )?.at ?? 0) > window.to;
  if (!isUnseen && !othersGoOn && (subject.deletingSince ?? 0) < last.at) return undefined;
  const [name, culprit] = [controllerName(last.file), controllerOf(last.file)];
  const claim = `Its controller, ${name}, logged nothing after ${clock(last.at)}${othersGoOn ? ', while other controllers went on' : ''}`;
  return {
    links: [{ claim, evidence: [last.cite()], about: culprit, inferred: true }],
    cause: {
      kind: controllerDown,
      summary: `${name} fell silent at ${clock(last.at)}, and has not acted on ${subject.title} since.`,
      culprit,
      topic: topicOf(name),
      pace: 'stuck',
      // A log that ends amid errors may have been cut there, and then they are the cause.
      lead:
        !(isUnseen || othersGoOn) ||
        (await logs.tail(last.file, 10)).some((entry) => entry.level === 'error' && isReconcileOf(entry, subject)),
    },
    missing: [`The state of ${name}'s Pod, to tell why it stopped.`],
  };
}

/** A manager that may not list a kind never finishes starting, and in the end exits for that. */
function forbidden({ entries }: Manager, window: Span): Finding[] {
  const denied = entries.filter(
    ({ text, at = window.to }) =>
      /failed to (?:list|watch)/i.test(text) && text.includes('forbidden: User') && at >= window.from - 180_000,
  );
  const last = denied.at(-1);
  if (!last || denied.length < 2) return [];
  const links = [
    {
      claim: `Its controller, ${controllerName(last.file)}, cannot fill its cache: ${gist(last.text)}`,
      evidence: [last.cite('forbidden')],
    },
  ];
  return [
    {
      links,
      next: { about: 'error', subject: controllerOf(last.file), text: last.text, citation: last.cite(), window },
    },
  ];
}

/** Where the dump has the manager's Pod, that may show why it is down. */
async function withPods(
  finding: Finding | undefined,
  { files }: Manager,
  window: Span,
  { objects }: Evidence,
): Promise<Finding[]> {
  if (!finding) return [];
  const pods = await Promise.all(
    files.map(({ pod = '', namespace }) => objects.get({ kind: 'Pod', namespace, name: pod })),
  );
  const aboutPods = pods.flatMap((pod): Question[] => (pod ? [{ about: 'ready', subject: pod, window }] : []));
  return [
    {
      ...finding,
      next: [finding.next ?? [], aboutPods].flat(),
      cause: finding.cause && { ...finding.cause, general: true },
    },
  ];
}

export const controllerDownRule = defineRule({
  name: 'controller-down',
  answers: ['reconciled'],
  general: true,
  causes: [controllerDown, controllerPanic],
  async apply({ subject, window }, evidence) {
    const files = controllerLogsFor(subject, evidence.logs);
    const findings: Finding[] = [];
    for (const manager of (await managersIn(files, window, evidence.logs)).filter((one) => reconciles(one, subject))) {
      const others = files.filter((file) => !manager.files.includes(file));
      const down =
        stopped(manager, `nothing reconciles ${subject.kind}s`, window) ??
        (await silent(subject, manager, others, window, evidence));
      findings.push(...forbidden(manager, window), ...(await withPods(down, manager, window, evidence)));
    }
    return findings;
  },
});

/** A manager serves its webhooks with or without the lease, so here only an exit counts. */
export const webhookServerDown = defineRule({
  name: 'webhook-server-down',
  answers: ['serving'],
  causes: [controllerDown, controllerPanic],
  async apply({ service, window }, evidence) {
    const [manager, ...others] = await managersIn(
      evidence.logs.files({ of: 'pod', namespace: service.namespace }),
      window,
      evidence.logs,
    );
    if (manager?.down?.state !== 'exited' || others.length > 0) return undefined;
    return withPods(stopped(manager, 'its webhooks do not answer', window), manager, window, evidence);
  },
});
