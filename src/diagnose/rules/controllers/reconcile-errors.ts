import type { LogEntry } from '../../../evidence/logs/logs.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { formatDuration } from '../../../formats/go-duration.ts';
import { groupBy } from '../../../formats/group-by.ts';
import { controllerError, controllerPanic } from '../../causes/controller.ts';
import { innermost, withoutVolatileParts } from '../../classify/volatile.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { lengthOf, shareOf } from '../../window.ts';
import { gist, plural } from '../../wording.ts';
import { controllerLogsFor, controllerName, isReconcileOf, KNOCK_ON } from './controller-logs.ts';

/** Races that every healthy run logs, and that the next reconcile clears. */
const ROUTINE = /the object has been modified|failed to patch [^\n]{0,400}not found|context canceled/;
const LEFT_BEHIND = /\[ERROR (?:File|Dir)Available-/;
const RUNTIME_FRAME = /(?:^|\/)(?:runtime\/|src\/runtime)|controller-runtime|apimachinery/;
/** controller-runtime's longest pause between retries. */
const LONGEST_BACKOFF = 1_000_000;

type Repeat = { entries: LogEntry[]; last: LogEntry; span: Span };

function repeatsIn(entries: readonly LogEntry[], window: Span): Repeat[] {
  const groups = groupBy(entries, ({ text }) => withoutVolatileParts(text));
  return [...groups.values()].flatMap((group) => {
    const [first, last] = [group[0], group.at(-1)];
    return first && last
      ? [{ entries: group, last, span: { from: first.at ?? window.from, to: last.at ?? window.to } }]
      : [];
  });
}

/** Retries back off by doubling, so an error still stands if it has been silent no longer than it had lasted. */
function stillStands({ entries, last, span }: Repeat, all: readonly LogEntry[], window: Span): boolean {
  const failed = new Set(all.filter(({ level }) => level === 'error').map(({ fields }) => fields.reconcileID));
  // Several controllers reconcile a Cluster, and one's success says nothing of another.
  const later = all.filter(
    ({ at = 0, fields }) => at > span.to && at < window.to - 2000 && fields.controller === last.fields.controller,
  );
  const hasPassedSince = later.some(
    ({ fields }) => fields.reconcileID !== last.fields.reconcileID && !failed.has(fields.reconcileID),
  );
  if (hasPassedSince) return false;
  if (/terminal error/.test(last.text)) return true;
  return (
    entries.length > 1 &&
    window.to - span.to <= 1.5 * lengthOf(span) + 10_000 &&
    lengthOf(span) >= Math.min(5000, lengthOf(window) / 10)
  );
}

function panicFinding(subject: Resource, { entries, last }: Repeat, all: readonly LogEntry[]): Finding {
  const observed = all.findLast(({ message }) => message.startsWith('Observed a panic')) ?? last;
  const value = gist(observed.fields.panic ?? last.text.replace(/^.*?panic: | \[recovered\]/g, ''));
  const frame = observed.fields.stacktrace?.match(/(?<!\S)\S+\.go:\d+/g)?.find((place) => !RUNTIME_FRAME.test(place));
  const place = frame?.slice(frame.lastIndexOf('/') + 1);
  const name = controllerName(last.file);
  const links: Link[] = [
    {
      claim: `${name} panicked ${plural(entries.length, 'time')} reconciling the ${subject.kind}: ${value}`,
      evidence: [observed.cite(value.slice(0, 30))],
    },
  ];
  if (frame) links.push({ claim: `The panic is raised at ${place}`, evidence: [observed.cite(frame)] });
  const summary = `${name} panics on ${subject.title}: ${value}${place ? ` (${place})` : ''}.`;
  return {
    links,
    cause: {
      kind: controllerPanic,
      summary,
      culprit: subject,
      topic: innermost(value),
      fix: frame && `Mend the code at ${frame}.`,
      pace: 'stuck',
    },
  };
}

/** Words that stand in the file as they do in the error, near enough to its end for a quote to reach that. */
const startOfGist = (error: string): string | undefined =>
  /[\w ]{12,40}/.exec((error.trim().split('\n', 1)[0] ?? '').slice(-200))?.[0];

function errorFinding(subject: Resource, { entries, last, span }: Repeat, window: Span, stands: boolean): Finding {
  const error = last.error ?? last.message;
  const name = controllerName(last.file);
  const count =
    entries.length > 1 ? `${plural(entries.length, 'time')} in ${formatDuration(lengthOf(span))}` : 'for good';
  const citation = last.cite(startOfGist(error));
  const next = {
    about: 'error',
    subject,
    text: last.message === 'Reconciler error' ? error : last.text,
    citation,
    window,
  } as const;
  const links = [
    {
      claim: `${name} failed on the ${subject.kind} ${count}: ${gist(error)}`,
      evidence: [citation],
      span,
    },
  ];
  if (KNOCK_ON.test(error)) return { links, next };
  const summary = `${name} keeps failing on ${subject.title}: ${gist(error)}.`;
  return {
    links,
    next,
    cause: {
      kind: controllerError,
      summary,
      culprit: subject,
      topic: innermost(error),
      pace: stands ? 'stuck' : 'slow',
      general: true,
    },
  };
}

/** A stall is often logged at info level, as a reason to requeue. */
function stallFinding(subject: Resource, { entries, last, span }: Repeat, window: Span): Finding {
  return {
    links: [
      {
        claim: `${controllerName(last.file)} logged ${plural(entries.length, 'time')}: ${gist(last.text)}`,
        evidence: [last.cite()],
        span,
      },
    ],
    next: { about: 'error', subject, text: last.text, citation: last.cite(), window },
  };
}

export const reconcileErrors = defineRule({
  name: 'reconcile-errors',
  answers: ['reconciled'],
  causes: [controllerError, controllerPanic],
  async apply({ subject, window }, { logs }) {
    const from = Math.max(window.from - LONGEST_BACKOFF, subject.deletingSince ?? 0) - 1000;
    const all = await logs.search(controllerLogsFor(subject, logs), {
      containing: subject.name,
      from,
      to: window.to,
      where: (entry) => isReconcileOf(entry, subject),
    });
    const errors = all.filter(({ level, text }) => (level === 'error' || level === 'fatal') && !ROUTINE.test(text));
    const lasting = repeatsIn(errors, window)
      .map((repeat) => ({ repeat, stands: stillStands(repeat, all, window) }))
      .filter(({ repeat, stands }) => stands || (repeat.entries.length > 2 && shareOf(repeat.span, window) >= 0.4))
      .sort((a, b) => +b.stands - +a.stands || b.repeat.entries.length - a.repeat.entries.length);
    const panic = lasting.find(({ repeat }) => /^Observed a panic|\bpanic: /.test(repeat.last.text));
    if (panic) return panicFinding(subject, panic.repeat, all);
    const [attempt, ...retries] = repeatsIn(errors, window);
    // kubeadm cannot be run twice, so its retries only stumble over what the first attempt left behind.
    const isUndone = lasting.some(({ repeat }) => LEFT_BEHIND.test(repeat.last.text));
    if (attempt && retries.length > 0 && isUndone && attempt.last.text.includes('error execution phase'))
      return errorFinding(subject, attempt, window, true);
    if (lasting.length > 0)
      return lasting.slice(0, 3).map(({ repeat, stands }) => errorFinding(subject, repeat, window, stands));

    const stalls = repeatsIn(
      all.filter(({ level }) => level !== 'error'),
      window,
    ).filter(
      ({ entries, span }) =>
        entries.length > 2 &&
        shareOf({ from: span.from, to: window.to }, window) >= 0.4 &&
        window.to - span.to < lengthOf(window) / 3,
    );
    return stalls.slice(-3).map((stall) => stallFinding(subject, stall, window));
  },
});
