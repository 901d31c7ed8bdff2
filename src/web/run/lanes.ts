// Where each moment of a timeline is drawn.
import type { Failure, Moment } from '../../report/schema.ts';

export type Range = [from: number, to: number];
/** In pixels. `label` says on which side of the mark its text stands. */
export type Mark = { moment: Moment; left: number; width: number; row: number; label: 'inside' | 'after' | 'before' };
export type Lane = { title: string; subtitle?: string; marks: Mark[]; rows: number };

const CHARACTER_WIDTH = 6.8;
const POINT_WIDTH = 14;
const LONGEST_LABEL = 280;
const MOST_ROWS = 4;

const startOf = ({ at }: Moment): number => Date.parse(at);
export const endOf = ({ at, until }: Moment): number => Date.parse(until ?? at);

/** Field changes join the timeline with a lane for each writer, in which a fight over a field shows as a pattern. */
export function momentsOf({ timeline, changes = [] }: Failure): Moment[] {
  const writes = changes.flatMap(({ at, manager = 'unknown', field, to, evidence }): Moment[] => {
    const text = `${field.split('.').at(-1)}: ${to || '(none)'}`;
    return at ? [{ at, type: 'event', about: { kind: 'Writer', name: manager }, text, evidence }] : [];
  });
  return [...timeline, ...writes].sort((a, b) => startOf(a) - startOf(b));
}

export function wholeRange(moments: readonly Moment[]): Range {
  const from = Math.min(...moments.map(startOf));
  const to = Math.max(from + 1000, ...moments.map(endOf));
  return [from - (to - from) / 50, to + (to - from) / 50];
}

/** The wait and the step that took the time, with room for what came just before and after. */
export function rangeOfFailure(moments: readonly Moment[]): Range {
  const [first, last] = wholeRange(moments);
  const key = moments.filter(({ type, decisive }) => type === 'wait' || decisive);
  const [from, to] = key.length > 0 ? wholeRange(key) : [first, last];
  return [Math.max(first, from - (to - from) / 3), Math.min(last, to + (to - from) / 2)];
}

function headingOf({ type, about }: Moment): Pick<Lane, 'title' | 'subtitle'> {
  if (type === 'step') return { title: 'Test steps' };
  if (type === 'wait') return { title: 'The wait' };
  if (type === 'pull') return { title: 'Image pull' };
  if (type === 'cause') return { title: 'Cause' };
  return about ? { title: about.kind, subtitle: about.name } : { title: 'Events' };
}

/** Steps follow each other on one row. Any other mark takes the first row on which its label fits, or else goes without. */
function pack(moments: readonly Moment[], x: (time: number) => number, total: number): Mark[] {
  const taken: Range[][] = [];
  return moments.map((moment): Mark => {
    const start = Math.max(0, x(startOf(moment)));
    const width = moment.until ? Math.max(3, Math.min(total, x(endOf(moment))) - start) : POINT_WIDTH;
    const left = moment.until ? start : start - POINT_WIDTH / 2;
    if (moment.type === 'step') return { moment, left, width, row: 0, label: 'inside' };
    const text = Math.min(LONGEST_LABEL, moment.text.length * CHARACTER_WIDTH + 8);
    const [before, after] = [left, total - left - width];
    const isInside = moment.until !== undefined && width >= Math.min(text, Math.max(before, after));
    const label = isInside ? 'inside' : after >= Math.min(text, before) ? 'after' : 'before';
    const [from, to] = [left - (label === 'before' ? text : 0), left + width + (label === 'after' ? text : 0)];
    const free = taken.findIndex((ranges) => ranges.every(([a, b]) => b <= from || a >= to));
    if (free < 0 && taken.length === MOST_ROWS) return { moment, left, width, row: MOST_ROWS, label: 'inside' };
    const row = free < 0 ? taken.push([]) - 1 : free;
    taken[row]?.push([from, to]);
    return { moment, left, width, row, label };
  });
}

/** The test first, then what took the time, then the objects in the order in which they appear. */
export function lanesOf(moments: readonly Moment[], x: (time: number) => number, total: number): Lane[] {
  const rank = ({ type }: Moment): number => ['cause', 'pull', 'wait', 'step'].indexOf(type);
  const visible = moments.filter((moment) => x(endOf(moment)) >= 0 && x(startOf(moment)) <= total);
  const keyOf = (moment: Moment): string => JSON.stringify(headingOf(moment));
  const firsts = visible.filter((moment) => visible.find((other) => keyOf(other) === keyOf(moment)) === moment);
  return firsts
    .sort((a, b) => rank(b) - rank(a))
    .map((first) => {
      const own = visible.filter((moment) => keyOf(moment) === keyOf(first));
      const marks = pack(own, x, total);
      return { ...headingOf(first), marks, rows: Math.max(...marks.map(({ row }) => row)) + 1 };
    });
}
