import type { LogEntry, LogFile, Logs } from '../../../evidence/logs/logs.ts';
import type { ObjectRef } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import { badArgument, containerPanic } from '../../causes/container.ts';
import type { Sign } from '../../classify/last-words.ts';
import { DRIVER_FRAMES, signIn } from '../../classify/last-words.ts';
import { lastWordIn } from '../../log-span.ts';
import type { Span } from '../../rule.ts';
import { lengthOf } from '../../window.ts';
import { gist } from '../../wording.ts';

/** `isFinal`: no other error came after it. */
export type Words = { text: string; citation: Citation; sign?: Sign; isFinal: boolean; file?: LogFile };

const TAIL = 400;
const LINES_THAT_MATTER = 30;
const ERRORS_THAT_MATTER = 4;
const STACK_LINE = /^\s*$|^\s+(?:at |\.\.\. |File "|\/|-|\w+: )|^goroutine \d|^created by |^[\w./*()[\]-]+\(.*\)$/;
const ERROR_WORD = /error|exception|fatal|fail|panic|cannot|can't|unable|invalid/i;
const PLAIN_ERROR = /(?:error|exception|fatal|fail(?:ed|ure)?|panic|cannot|can't|unable|invalid)(?![\w-])/i;
const USAGE = /^\s*usage\b/i;
/** Ends are stamped in whole seconds, and a program takes a moment to go. */
const STAMP_SLACK = 3000;

const PREAMBLE =
  /^(?:Caused by: |Error: |[IWEF]\d{4} [^\]\n]{0,80}\.go:\d+\] |[^\n]{0,40}?\d\d:\d\d:\d\d\S* +(?:[A-Z]+ \d+ --- \[[^\]]{0,40}\] \S+ +: |[#*] )?)/;

/** A line of a log for a sentence, without its own time stamp. */
export const phrase = ({ text, sign }: { text: string; sign?: Sign }): string =>
  gist(text.replace(PREAMBLE, ''), sign?.pattern, 160);

/** A container's logs, its latest run first. Some dumps have one file for the whole Pod. */
export function logsOf(pod: ObjectRef, container: string | undefined, logs: Logs): LogFile[] {
  return logs
    .files({ pod: pod.name, namespace: pod.namespace })
    .filter((file) => !container || (file.container ?? container) === container)
    .sort((a, b) => (b.restart ?? 0) - (a.restart ?? 0));
}

/** An entry may run over many lines, as a stack trace or a usage text does. */
function linesOf(entry: LogEntry): { text: string; entry: LogEntry }[] {
  const lines = entry.text.split('\n').filter((line) => !STACK_LINE.test(line.slice(0, 500)));
  return lines.map((line) => ({ text: line.slice(0, 4000), entry }));
}

/** A program may drop its driver's error and fail on the next call. The stack still shows where the connection ended. */
async function driverFrame(file: LogFile, logs: Logs): Promise<Words | undefined> {
  const entry = (await logs.search([file], { containing: Object.keys(DRIVER_FRAMES) })).at(-1);
  // Where the driver's error was printed after all, it says more than its frames, and may be no refused login.
  if (entry && (await logs.search([file], { containing: 'ER_BAD_DB_ERROR' })).length > 0) return undefined;
  const [frame = '', sign] = Object.entries(DRIVER_FRAMES).find(([text]) => entry?.text.includes(text)) ?? [];
  const text = entry?.text.split('\n').find((line) => line.includes(frame)) ?? frame;
  return entry && sign && { text, citation: entry.cite(frame), sign, isFinal: false, file };
}

async function wordsIn(file: LogFile, logs: Logs): Promise<Words | undefined> {
  const all = (await logs.tail(file, TAIL)).flatMap(linesOf);
  const said = ({ text, entry }: (typeof all)[number], isFinal: boolean): Words => {
    const sign = signIn(text);
    return { text, citation: entry.cite(sign?.pattern ?? text.trim().slice(0, 40)), sign, isFinal, file };
  };
  const errors = all
    .slice(-LINES_THAT_MATTER)
    .filter(
      ({ text, entry: { level } }) =>
        level !== 'info' &&
        level !== 'debug' &&
        (ERROR_WORD.test(text) || /error|fatal/.test(level ?? '') || signIn(text)),
    );
  // Two things end a program at once and are followed by pages of text: a panic, and a bad flag with its usage.
  const hasUsage = all.some(({ text }) => USAGE.test(text));
  const abrupt = all.findLast(({ text, entry }) => {
    if (entry.level === 'info' || !(hasUsage || /^(?:panic|fatal error): /.test(text))) return false;
    return !hasUsage || signIn(text)?.kind === badArgument || signIn(text)?.kind === containerPanic;
  });
  if (abrupt) return said(abrupt, true);
  const telling = errors.slice(-ERRORS_THAT_MATTER).findLast(({ text }) => signIn(text));
  const hinted = telling ? undefined : await driverFrame(file, logs);
  if (hinted) return hinted;
  const chosen = telling ?? errors.at(-1) ?? all.at(-1);
  return (
    chosen &&
    said(chosen, !telling || errors.slice(errors.indexOf(telling) + 1).every(({ entry }) => entry === telling.entry))
  );
}

/**
 * The line that best says why a container ended. Logs and objects are collected moments apart, so either of its
 * last two logs may hold the end; `isRunning` says which is likelier.
 */
export async function lastWords(
  pod: ObjectRef,
  container: string,
  isRunning: boolean,
  logs: Logs,
): Promise<Words | undefined> {
  const files = logsOf(pod, container, logs).slice(0, 2);
  const found = await Promise.all((isRunning ? files.reverse() : files).map((file) => wordsIn(file, logs)));
  return (
    found.find((words) => words?.sign) ??
    found.find((words) => words && ERROR_WORD.test(words.text)) ??
    found.find(Boolean)
  );
}

/** Whether a log holds the whole of how the run ended, so that these words are not merely where a copy of it stops. */
export async function isRealEnd({ file, text }: Words, run: Span, logs: Logs): Promise<boolean> {
  if (!file) return true;
  const [[first], tail] = [await logs.head(file, 1), await logs.tail(file, TAIL)];
  // The complaint may come after a usage text. And of a long chain of errors, rotation takes the one that tells most.
  const hasUsage = tail.flatMap(linesOf).some((line) => USAGE.test(line.text));
  const lacksItsHead = tail.length >= LINES_THAT_MATTER && (first?.at ?? 0) > run.from + STAMP_SLACK;
  if (hasUsage || lacksItsHead || (await logs.isCutShort(file))) return false;
  const isError = PLAIN_ERROR.test(text) && !/\bINFO\b/.test(text);
  const at = (await lastWordIn([file], logs))?.at;
  if (at === undefined) return isError;
  // Logs and objects are collected moments apart. Nothing says when another run ended, but its own last line may.
  if (at < run.from - STAMP_SLACK || at > run.to + STAMP_SLACK)
    return isError && tail.at(-1)?.text.trimEnd().endsWith(text.trimEnd()) === true;
  // In a run of a moment, every line is as near to the end as the last.
  return at >= run.to - STAMP_SLACK && (isError || lengthOf(run) > 2 * STAMP_SLACK);
}
