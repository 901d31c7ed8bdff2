import type { Citation } from '../citation.ts';
import { lineIndex } from '../line-index.ts';
import { FURTHEST_ZONE, nearestZoneOffset } from '../zone-offset.ts';
import type { KubeEvent } from './event.ts';

type LoggedEvent = KubeEvent & { id: string };

export const EVENTS_LOG_RECORD = /^\[(?:New|Updated) Event\] /m;

const HEAD =
  /^([^/\s]*)\/(\S+)\s+resource: \S{0,300}?([A-Z]\w{0,62})\/(\S{1,600})\s+reason: ((?:.*\S)?)\s+(?=message: )/;
const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const GO_DATE = /^time\.Date\((\d{4}), time\.(\w{3})\w*, (\d+), (\d+), (\d+), (\d+)/;

function goDate(full: string, field: string): number | undefined {
  const at = full.indexOf(` ${field}:`) + field.length + 2;
  const [, year, month = '', ...rest] = GO_DATE.exec(full.slice(at, at + 60)) ?? [];
  return year ? Date.UTC(Number(year), MONTHS.indexOf(month) / 3, ...rest.map(Number)) : undefined;
}

/**
 * The dates are printed in the runner's zone, which is not shown. An Event's name ends in its UTC time as
 * hexadecimal nanoseconds, and the difference gives the zone.
 */
function zoneOffset(name: string, printed: number | undefined): number {
  const nanoseconds = /\.([\da-f]{16})$/.exec(name)?.[1];
  if (!nanoseconds || printed === undefined) return 0;
  const offset = nearestZoneOffset(printed - Number.parseInt(nanoseconds, 16) / 1e6);
  return Math.abs(offset) <= FURTHEST_ZONE ? offset : 0;
}

/** The `events.log` that Cluster API's test framework writes. */
export function parseEventsLog(path: string, text: string): KubeEvent[] {
  const lineOf = lineIndex(text);
  const starts = Array.from(
    text.matchAll(new RegExp(EVENTS_LOG_RECORD, 'gm')),
    (match) => match.index + match[0].length,
  );
  const events = starts.flatMap((start, index): LoggedEvent[] => {
    const record = text.slice(start, starts[index + 1]);
    const [head, namespace = '', id = '', kind = '', name = '', reason = ''] = HEAD.exec(record) ?? [];
    if (!head) return [];
    const fullAt = record.search(/^\s?full: /m);
    const quote = record.slice(head.length, fullAt < 0 ? undefined : fullAt).trim();
    const full = fullAt < 0 ? '' : record.slice(fullAt);
    const first = goDate(full, 'FirstTimestamp') ?? goDate(full, 'EventTime');
    const offset = zoneOffset(id, first);
    const inUtc = (time: number | undefined): number | undefined => time && time - offset;
    return [
      {
        id,
        about: { kind, namespace, name },
        uid: /InvolvedObject:[^}]{0,1000}? UID:"([^"]+)"/.exec(full)?.[1],
        type: / Type:"(\w+)"/.exec(full)?.[1],
        reason: reason.trim(),
        message: quote.slice('message: '.length),
        first: inUtc(first),
        last: inUtc(goDate(full, 'LastTimestamp') ?? first),
        count: Number(/ Count:(\d+)/.exec(full)?.[1]) || 1,
        cite: (): Citation => ({ path, line: lineOf(start + head.length), quote }),
      },
    ];
  });
  // An updated Event is logged again whole.
  return [...new Map(events.map((event) => [event.id, event])).values()];
}
