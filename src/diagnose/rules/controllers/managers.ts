import type { LogEntry, LogFile, Logs } from '../../../evidence/logs/logs.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { groupBy } from '../../../formats/group-by.ts';
import { controllerDown, controllerPanic } from '../../causes/controller.ts';
import type { Cause, Span } from '../../rule.ts';
import { controllerName, controllerOf, withoutPodSuffix } from './controller-logs.ts';

/** One controller manager, across its replicas and restarts, as its logs show it up to the end of the wait. */
export type Manager = {
  files: LogFile[];
  /** What it logged of its start, its lease, its exit and requests that RBAC refused. */
  entries: LogEntry[];
  /** If no replica leads: the last thing that one of them did, and since when none has led. */
  down?: { last: LogEntry; state: 'waiting' | 'exited'; since: number };
  /** If it leads: the time before that in which no replica did, and the entries that bound it. */
  outage?: { first: LogEntry; back: LogEntry; span: Span };
  /** After the wait, it started anew with no exit before that, or woke to find its lease gone. */
  revival?: LogEntry;
};

type State = 'waiting' | 'leading' | 'exited';

/** What controller-runtime and client-go log as a manager comes and goes. */
const MILESTONES: [State, RegExp][] = [
  ['waiting', /^attempting to acquire leader lease/i],
  ['leading', /^successfully acquired lease|^Starting workers/i],
  [
    'exited',
    /leader ?election lost|^Stopping and waiting for|problem running manager|^unable to (?:start|create) (?:manager|controller|webhook)|^panic: |^fatal error: /i,
  ],
];
const NEEDLES = [
  'Starting ',
  'Registering a ',
  'lease',
  'election lost',
  'Stopping and waiting',
  'running manager',
  'nable to start',
  'nable to create',
  'panic: ',
  'fatal error: ',
  'forbidden: User',
];
const OF_INTEREST = /^Starting |^Registering a |resource lock|\blease\b|forbidden: User/;

const stateAfter = ({ text }: LogEntry): State | undefined => MILESTONES.find(([, sign]) => sign.test(text))?.[0];

const appOf = ({ namespace, workload, pod, path }: LogFile): string =>
  `${namespace}/${workload ?? (pod ? withoutPodSuffix(pod) : path)}`;

export function reconciles({ entries }: Manager, { kind, group }: Resource): boolean {
  return entries.some(({ message, fields }) => {
    // Every Cluster API provider keeps a cache of Clusters, without being their controller.
    if (message.startsWith('Starting '))
      return (
        fields.controllerKind === kind &&
        (fields.controllerGroup ?? group) === group &&
        !fields.controller?.endsWith('cache')
      );
    // A manager that never led has started no controller, but it does register its kinds' webhooks.
    return (
      message.startsWith('Registering a ') && fields.GVK?.startsWith(`${group}/`) && fields.GVK.endsWith(`Kind=${kind}`)
    );
  });
}

function downtimeIn(entries: readonly LogEntry[], window: Span): Manager['down'] {
  // A restart writes a new file, or goes on in the old one.
  const milestones = entries
    .filter(stateAfter)
    .toSorted((a, b) => (a.file.restart ?? 0) - (b.file.restart ?? 0) || (a.file === b.file ? a.line - b.line : 0));
  const replicas = [...new Map(milestones.map((entry) => [entry.file.pod ?? entry.file.path, entry])).values()];
  const last = replicas.toSorted((a, b) => (a.at ?? window.to) - (b.at ?? window.to)).at(-1);
  const state = last && stateAfter(last);
  if (!last || !state || state === 'leading' || replicas.some((entry) => stateAfter(entry) === 'leading'))
    return undefined;
  const led = entries.findLast((entry) => stateAfter(entry) === 'leading')?.at ?? 0;
  return { last, state, since: entries.find((entry) => stateAfter(entry) && (entry.at ?? 0) > led)?.at ?? window.from };
}

function lastOutageIn(entries: readonly LogEntry[]): Manager['outage'] {
  const milestones = entries.filter(stateAfter);
  const isLeading = (entry: LogEntry): boolean => stateAfter(entry) === 'leading';
  const lastAway = milestones.findLastIndex((entry) => !isLeading(entry));
  const before = milestones.slice(0, Math.max(0, lastAway));
  const [led, back] = [before.findLast(isLeading), milestones[lastAway + 1]];
  // While one replica leads, another waits for the lease as a matter of course.
  const first = led && milestones.slice(milestones.indexOf(led) + 1).find(({ file }) => file.pod === led.file.pod);
  return first?.at && back?.at ? { first, back, span: { from: first.at, to: back.at } } : undefined;
}

export async function managersIn(files: readonly LogFile[], window: Span, logs: Logs): Promise<Manager[]> {
  const all = await logs.search(files, {
    containing: NEEDLES,
    where: (entry) => OF_INTEREST.test(entry.text) || stateAfter(entry) !== undefined,
  });
  return [...groupBy(all, ({ file }) => appOf(file))].map(([app, logged]) => {
    const isLater = ({ at = 0 }: LogEntry): boolean => at > window.to;
    const entries = logged.filter((entry) => !isLater(entry));
    const next = logged.find((entry) => isLater(entry) && stateAfter(entry));
    // A new Pod may only be a rollout, beside one that still runs.
    const isSamePod = entries.some(({ file }) => file.pod === next?.file.pod);
    const isRevival = next && isSamePod && (stateAfter(next) === 'waiting' || /election lost/.test(next.text));
    return {
      files: files.filter((file) => appOf(file) === app),
      entries,
      down: downtimeIn(entries, window),
      outage: lastOutageIn(entries),
      revival: isRevival ? next : undefined,
    };
  });
}

/** The cause for a manager whose last act was this entry. */
export function downCause({ file, text }: LogEntry, summary: string): Cause {
  return {
    kind: /^(?:panic|fatal error): /.test(text) ? controllerPanic : controllerDown,
    summary,
    culprit: controllerOf(file),
    topic: controllerName(file).replace(/-[a-z0-9]{6,10}-[a-z0-9]{5}$/, ''),
    pace: 'stuck',
  };
}
