import type { Line } from '../tests/lines.ts';
import { indentOf } from '../tests/lines.ts';
import { Cited } from './cited-tree.ts';

/** One line of `kubectl describe`, with the lines indented under it. A line with no `Key:` has an empty key. */
export type Entry = { key: string; value: string; line: Line; children: Entry[] };

const KEY = /^([A-Za-z][\w ./()-]{0,100}):(?: +|$)/;
const DEEPEST = 30;

export function outlineOf(lines: readonly Line[]): Entry[] {
  const top: Entry[] = [];
  const open: { indent: number; entry: Entry }[] = [];
  for (const line of lines) {
    const [text, indent] = [line.text.trim(), indentOf(line.text)];
    if (!text) continue;
    const [heading = '', key = ''] = KEY.exec(text) ?? [];
    const entry: Entry = { key, value: text.slice(heading.length), line, children: [] };
    while ((open.at(-1)?.indent ?? -1) >= indent || open.length > DEEPEST) open.pop();
    (open.at(-1)?.entry.children ?? top).push(entry);
    open.push({ indent, entry });
  }
  return top;
}

export const entryOf = (entries: readonly Entry[] | undefined, key: string): Entry | undefined =>
  entries?.find((entry) => entry.key === key);

/** An entry's value, converted. kubectl prints `<none>` and `<unset>` for what is absent. */
export function citedValue(
  entries: readonly Entry[] | undefined,
  key: string,
  convert: (text: string) => unknown = String,
): Cited | undefined {
  const entry = entryOf(entries, key);
  return entry?.value && !/^<\w+>$/.test(entry.value) ? new Cited(convert(entry.value), entry.line) : undefined;
}

/** The lines of a value that has one item a line, such as labels, taints and arguments. */
export function itemsOf(entry: Entry | undefined): Line[] {
  if (!entry) return [];
  const part = (line: Line, text: string): Line => ({ ...line, text, quote: line.quote ?? line.text });
  const below = ({ line, children }: Entry): Line[] => [part(line, line.text.trim()), ...children.flatMap(below)];
  const own = /^(?:<\w+>)?$/.test(entry.value) ? [] : [part(entry.line, entry.value)];
  return [...own, ...entry.children.flatMap(below)];
}

/** `key=value` items, as labels and selectors are printed. */
export function pairsOf(entry: Entry | undefined): Record<string, Cited> {
  return Object.fromEntries(
    itemsOf(entry).flatMap((line) =>
      line.text.split(',').map((pair) => [pair.split('=')[0], new Cited(pair.split('=')[1], line)]),
    ),
  );
}

/** The rows of a table under a heading, split at two or more blanks. */
export function rowsOf(entry: Entry | undefined): { cells: string[]; line: Line }[] {
  return itemsOf(entry)
    .slice(1)
    .filter(({ text }) => !text.startsWith('--'))
    .map((line) => ({ cells: line.text.split(/ {2,}|\t+/), line }));
}

/** From `Wed, 03 Jun 2026 12:14:51 +0000`. */
export function isoTime(text: string | undefined): string | undefined {
  const time = /[+-]\d{4}$/.test(text ?? '') ? Date.parse(text ?? '') : Number.NaN;
  return time > 0 ? new Date(time).toISOString() : undefined;
}
