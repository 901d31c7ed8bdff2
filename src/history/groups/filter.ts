import { InputError } from '../../sources/input-error.ts';
import { literal } from '../store/database.ts';

/** Text is matched anywhere in the value and in any case, except a branch, which must match whole. `*` is any text. */
export type Filter = {
  job?: string;
  branch?: string;
  test?: string;
  cause?: string;
  /** In the failure's message or its diagnosis. */
  text?: string;
  /** Epoch milliseconds. */
  since?: number;
  until?: number;
};

function like(column: string, text: string | undefined, margin = '%'): string[] {
  if (text === undefined) return [];
  const pattern = text.replace(/[\\%_]/g, '\\$&').replaceAll('*', '%');
  return [`${column} ILIKE ${literal(margin + pattern + margin)} ESCAPE '\\'`];
}

const all = (conditions: string[]): string => `(${conditions.join(' AND ') || 'true'})`;

export function runCondition({ job, branch, since, until }: Filter): string {
  const bound = (operator: string, time: number | undefined): string[] => {
    if (time === undefined) return [];
    if (!Number.isFinite(time)) throw new InputError(`A time must be epoch milliseconds, not ${time}`);
    return [`started_at ${operator} ${time}`];
  };
  return all([...like('job', job), ...like('branch', branch, ''), ...bound('>=', since), ...bound('<', until)]);
}

export const testCondition = ({ test }: Filter): string => all(like('test', test));

export function failureCondition(filter: Filter): string {
  const text = like('concat(message, chr(10), summary)', filter.text);
  return all([runCondition(filter), testCondition(filter), ...like('cause', filter.cause), ...text]);
}

const UNITS: Record<string, number> = { h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** `2025-10-21`, `2025-10-21T12:00` (UTC unless it has a zone), or `36h`, `14d` or `2w` ago. */
export function parseTime(text: string, now = Date.now()): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,4})([hdw])$/.exec(text) ?? [];
  if (amount) return now - Number(amount) * (UNITS[unit] ?? 0);
  const [, date, clock = '00:00', zone = 'Z'] = ISO_TIME.exec(text) ?? [];
  const time = Date.parse(`${date}T${clock}${zone}`);
  // JavaScript would read 30 February as a day in March.
  return date && !Number.isNaN(time) && new Date(date).toISOString().startsWith(date) ? time : undefined;
}
