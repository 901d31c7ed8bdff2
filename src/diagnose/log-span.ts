import type { LogEntry, LogFile, Logs } from '../evidence/logs/logs.ts';
import type { Span } from './rule.ts';
import { shareOf } from './window.ts';
import { clock } from './wording.ts';

const ENTRIES_AT_AN_END = 20;
/** A fault that lasts is logged again and again, so a log need not reach over all of the time to show it. */
const ENOUGH = 2 / 3;

const timed = (entries: readonly LogEntry[][]): LogEntry[] =>
  entries
    .flat()
    .filter(({ at }) => at !== undefined)
    .sort((a, b) => (a.at ?? 0) - (b.at ?? 0));

/** The last entry that has a time, in any of these logs. */
export async function lastWordIn(files: readonly LogFile[], logs: Logs): Promise<LogEntry | undefined> {
  return timed(await Promise.all(files.map((file) => logs.tail(file, ENTRIES_AT_AN_END)))).at(-1);
}

/** What to ask for, if these logs of one program do not reach over `span`. Only then does their silence mean nothing. */
export async function gapIn(
  files: readonly LogFile[],
  whose: string,
  span: Span,
  logs: Logs,
): Promise<string | undefined> {
  const [first] = timed(await Promise.all(files.map((file) => logs.head(file, ENTRIES_AT_AN_END))));
  const [from, to] = [first?.at, (await lastWordIn(files, logs))?.at];
  if (from === undefined || to === undefined) return `The log of ${whose}.`;
  if (shareOf({ from, to }, span) >= ENOUGH || (from <= span.from && to >= span.to)) return undefined;
  return `The log of ${whose} from ${clock(span.from)} to ${clock(span.to)}: this copy runs from ${clock(from)} to ${clock(to)}.`;
}
