import type { LogEntry, LogFile, Logs } from '../../../evidence/logs/logs.ts';
import { latestTimeOf } from '../../../evidence/objects/latest-time.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { controllerDown, controllerPanic } from '../../causes/controller.ts';
import type { Cause, Finding, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf } from '../../window.ts';
import { clock, gist } from '../../wording.ts';
import { controllerLogsFor, controllerName, controllerOf } from './controller-logs.ts';

type State = 'waiting' | 'leading' | 'exited';

/** What controller-runtime and client-go log as a manager comes and goes. */
const MILESTONES: [State, RegExp][] = [
  ['waiting', /^attempting to acquire leader lease/i],
  ['leading', /^successfully acquired lease|^Starting workers/i],
  [
    'exited',
    /leader ?election lost|^Stopping and waiting for|problem running manager|^unable to (?:start|create)|^panic: |^fatal error: /i,
  ],
];
const NEEDLES = [
  'Starting ',
  'Registering a ',
  ' lease',
  'election lost',
  'Stopping and waiting for',
  'roblem running manager',
  'nable to start',
  'nable to create',
  'panic: ',
  'fatal error: ',
  'resource lock',
  'is forbidden: User',
];

const stateAfter = ({ text }: LogEntry): State | undefined => MILESTONES.find(([, sign]) => sign.test(text))?.[0];
const appOf = ({ namespace, workload, pod, path }: LogFile): string =>
  `${namespace}/${workload ?? pod?.replace(/(?:-[a-z0-9]{6,10})?-[a-z0-9]{5}$/, '') ?? path}`;

function servesKind({ message, fields }: LogEntry, { kind, group }: Resource): boolean {
  if (message.startsWith('Starting '))
    return fields.controllerKind === kind && (fields.controllerGroup ?? group) === group;
  // A manager that never led has started no controller, but it does register its kinds' webhooks.
  return (
    message.startsWith('Registering a ') &&
    fields.GVK?.startsWith(`${group}/`) === true &&
    fields.GVK.endsWith(`Kind=${kind}`)
  );
}

/** Each replica's last milestone. A restart writes a new file or goes on in the old one. */
function lastMilestones(entries: readonly LogEntry[]): LogEntry[] {
  const inOrder = entries
    .filter(stateAfter)
    .toSorted((a, b) => (a.file.restart ?? 0) - (b.file.restart ?? 0) || (a.file === b.file ? a.line - b.line : 0));
  return [...new Map(inOrder.map((entry) => [entry.file.pod ?? entry.file.path, entry])).values()];
}

function downFinding(subject: Resource, last: LogEntry, entries: readonly LogEntry[], window: Span): Finding {
  const [name, culprit] = [controllerName(last.file), controllerOf(last.file)];
  const when = last.at === undefined ? '' : ` at ${clock(last.at)}`;
  const isWaiting = stateAfter(last) === 'waiting';
  const what = isWaiting
    ? `started${when} and never got its leader lease`
    : `stopped${when} and did not come back: ${gist(last.text)}`;
  const kind = /^(?:panic|fatal error): /.test(last.text) ? controllerPanic : controllerDown;
  const cause: Cause = {
    kind,
    summary: `${name} ${what}, so nothing reconciles ${subject.kind}s.`,
    culprit,
    topic: name.replace(/-[a-z0-9]{6,10}-[a-z0-9]{5}$/, ''),
    pace: 'stuck',
  };
  const error = isWaiting
    ? entries.findLast(({ file, line, level }) => file === last.file && line > last.line && level === 'error')
    : last;
  const links = [
    {
      claim: `Its controller, ${name}, ${what}`,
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

/** A killed or hung controller says nothing. It shows only by having logged nothing since the object came to need it. */
async function silentFinding(
  subject: Resource,
  files: LogFile[],
  window: Span,
  logs: Logs,
): Promise<Finding | undefined> {
  const generation = subject.field('metadata.generation').number ?? 0;
  const isUnseen =
    subject.key('status').entries.length === 0 ||
    (subject.field('status.observedGeneration').number ?? generation) < generation;
  const neededSince =
    subject.deletingSince ??
    (isUnseen ? Math.min(latestTimeOf(subject), Math.max(subject.createdAt ?? 0, window.from)) : window.from);
  const ends = (await Promise.all(files.map((file) => logs.tail(file, 20))))
    .flat()
    .filter(({ at }) => at !== undefined);
  const last = ends.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0)).at(-1);
  if (!last?.at || last.at >= neededSince + 1000 || window.to - neededSince < lengthOf(window) / 3) return undefined;
  const [name, culprit] = [controllerName(last.file), controllerOf(last.file)];
  return {
    links: [
      {
        claim: `Its controller, ${name}, logged nothing after ${clock(last.at)}`,
        evidence: [last.cite()],
        about: culprit,
        inferred: true,
      },
    ],
    cause: {
      kind: controllerDown,
      summary: `${name} fell silent at ${clock(last.at)}, and has not acted on ${subject.title} since.`,
      culprit,
      topic: name,
      pace: 'stuck',
      lead: !isUnseen && !subject.deletingSince,
    },
    missing: [`The state of ${name}'s Pod, to tell a dead controller from a log that was cut off.`],
  };
}

function forbiddenFinding(entries: readonly LogEntry[], window: Span): Finding | undefined {
  const denied = entries.filter(
    ({ text, at = window.to }) =>
      /failed to (?:list|watch)/i.test(text) && text.includes('is forbidden: User') && at >= window.from,
  );
  const last = denied.at(-1);
  if (!last || denied.length < 2) return undefined;
  const links = [
    {
      claim: `Its controller, ${controllerName(last.file)}, cannot fill its cache: ${gist(last.text)}`,
      evidence: [last.cite('is forbidden')],
    },
  ];
  return {
    links,
    next: { about: 'error', subject: controllerOf(last.file), text: last.text, citation: last.cite(), window },
  };
}

export const controllerDownRule = defineRule({
  name: 'controller-down',
  answers: ['reconciled'],
  general: true,
  causes: [controllerDown, controllerPanic],
  async apply({ subject, window }, { logs, objects }) {
    const files = controllerLogsFor(subject, logs);
    const isRelevant = (entry: LogEntry): boolean =>
      servesKind(entry, subject) ||
      stateAfter(entry) !== undefined ||
      /resource lock|is forbidden: User|lease/.test(entry.text);
    const entries = await logs.search(files, { containing: NEEDLES, to: window.to, where: isRelevant });
    const findings: (Finding | undefined)[] = [];
    for (const app of new Set(entries.filter((entry) => servesKind(entry, subject)).map(({ file }) => appOf(file)))) {
      const [own, ownFiles] = [
        entries.filter(({ file }) => appOf(file) === app),
        files.filter((file) => appOf(file) === app),
      ];
      const replicas = lastMilestones(own);
      const last = replicas.toSorted((a, b) => (a.at ?? window.to) - (b.at ?? window.to)).at(-1);
      const led = own.findLast((entry) => stateAfter(entry) === 'leading');
      const downSince = own.find((entry) => stateAfter(entry) && (entry.at ?? 0) > (led?.at ?? 0))?.at ?? window.from;
      const isDown =
        last &&
        replicas.every((entry) => stateAfter(entry) !== 'leading') &&
        window.to - downSince >= lengthOf(window) / 4;
      const finding = isDown
        ? downFinding(subject, last, own, window)
        : (forbiddenFinding(own, window) ?? (await silentFinding(subject, ownFiles, window, logs)));
      // Where the dump has the controller's Pod, that may show why it is down.
      const pods =
        finding?.cause?.kind === controllerDown
          ? await Promise.all(
              ownFiles.map(({ pod = '', namespace }) => objects.get({ kind: 'Pod', namespace, name: pod })),
            )
          : [];
      const aboutPods = pods.flatMap((pod): Question[] => (pod ? [{ about: 'ready', subject: pod, window }] : []));
      findings.push(finding && { ...finding, next: [...[finding.next ?? []].flat(), ...aboutPods] });
    }
    return findings.filter((finding) => finding !== undefined);
  },
});
