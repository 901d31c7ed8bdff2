import type { LogTime } from '../../formats/logs/log-prefix.ts';
import type { LogRecord } from '../../formats/logs/log-record.ts';
import { FURTHEST_ZONE, nearestZoneOffset, QUARTER_HOUR } from '../../formats/zone-offset.ts';

/** Puts a time that has no year into the year that brings it closest to `near`, which allows for New Year. */
function inYearNear(local: number, near: number): number {
  const year = new Date(near).getUTCFullYear();
  const candidates = [year - 1, year, year + 1].map((candidate) => new Date(local).setUTCFullYear(candidate));
  return candidates.reduce((best, time) => (Math.abs(time - near) < Math.abs(best - near) ? time : best));
}

/** A host's offset from UTC, from any entry that has both journald's local time and a full time of its own. */
export function zoneOffsetOf(records: readonly LogRecord[]): number | undefined {
  for (const { time, localAheadBy } of records) {
    if (time?.utc === undefined || localAheadBy === undefined) continue;
    const local = inYearNear(time.utc + localAheadBy, time.utc);
    return nearestZoneOffset(local - time.utc);
  }
  return undefined;
}

/** With no full time to go by: a node's log cannot begin long after the failure, so one that does is ahead of UTC. */
export function zoneOffsetByStart(first: LogTime | undefined, near: number): number {
  const ahead = first?.local === undefined ? 0 : inYearNear(first.local, near) - near;
  const offset = Math.ceil(ahead / (2 * QUARTER_HOUR)) * 2 * QUARTER_HOUR;
  return ahead > QUARTER_HOUR && offset <= FURTHEST_ZONE ? offset : 0;
}

export function resolveTime(time: LogTime | undefined, near: number, zoneOffset: number): number | undefined {
  return time?.local === undefined ? time?.utc : inYearNear(time.local, near) - zoneOffset;
}
