import type { Citation } from '../citation.ts';
import type { TestFailure } from './test-result.ts';

/**
 * A line as the test printed it, and the line of the file that holds it. No key is optional: lines are copied by the
 * million, and a copy that adds a key is several times slower.
 */
export type Line = {
  path: string;
  line: number;
  text: string;
  /** What to cite, where `text` is no longer the file's own. */
  quote: string | undefined;
  /** When the CI system or `go test -json` saw it. */
  at: number | undefined;
};

// Go's XML encoder writes U+FFFD for the escape character.
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with one
const COLOUR = /[\u001b\uFFFD]\[[\d;?]*[A-Za-z]/g;

export function newLine(path: string, line: number, text: string, quote?: string, at?: number): Line {
  return { path, line, text, quote, at };
}

export function withoutColour(text: string): string {
  return text.replace(COLOUR, '');
}

/** A line decoded from XML or JSON. Colour is spelled out in such a file, so a quote marks it as a cut. */
export function embeddedLine(path: string, line: number, printed: string, own: string = printed): Line {
  const text = withoutColour(printed).trimEnd();
  if (own === printed && text.length === printed.trimEnd().length) return newLine(path, line, text);
  const pieces = own.split(COLOUR).filter((piece) => piece.trim() !== '');
  return newLine(path, line, text, pieces.join('…').trimEnd());
}

export function cite({ path, line, text, quote }: Line): Citation {
  return { path, line, quote: quote ?? text };
}

export function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

export function withoutBlankEnds(lines: Line[]): Line[] {
  const filled = ({ text }: Line): boolean => text.trim() !== '';
  return lines.slice(Math.max(0, lines.findIndex(filled)), lines.findLastIndex(filled) + 1);
}

/** Removes up to `width` blanks from the start of each line: by default, as many as all the lines share. */
export function dedent(lines: Line[], width: number = sharedIndent(lines)): Line[] {
  const cut = (text: string): string => text.slice(Math.min(width, indentOf(text)));
  return lines.map((one) => ({ ...one, text: cut(one.text), quote: one.quote && cut(one.quote) }));
}

function sharedIndent(lines: Line[]): number {
  return lines.reduce((least, { text }) => (text.trim() ? Math.min(least, indentOf(text)) : least), Infinity);
}

/** The part of a line that follows a runner's marker. */
export function lineFrom(line: Line, column: number): Line {
  const text = line.text.slice(column);
  return { ...line, text, quote: line.quote?.endsWith(text) ? undefined : line.quote };
}

export function textOf(lines: Line[]): string {
  return lines.map(({ text }) => text).join('\n');
}

export function messageOf(lines: Line[]): Pick<TestFailure, 'message' | 'lines'> {
  const kept = withoutBlankEnds(lines);
  return { message: textOf(kept), lines: kept.map(cite) };
}

/** Line numbers for offsets that are asked for in rising order. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let next = text.indexOf('\n');
  return (offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf('\n', next + 1)) line++;
    return line;
  };
}
