// Where a value ends.
import { REDACTED } from './names.ts';

export type Span = { start: number; end: number };

/** Quotes may be escaped several times over, as in JSON inside a log field inside JSON, or as in JUnit's XML. */
export const QUOTE = `\\\\{0,7}(?:["']|&(?:#3[49]|quot|apos);)`;
/** Gomega prints this before a value. */
export const GO_TYPE = '<[\\w*.[\\]]{1,40}(?: \\| [^>\\n]{1,40})?>(?:: )?';

const OPENING_QUOTE = new RegExp(`(?:${GO_TYPE}|\\$|\\[|\\[\\]string\\{)?(${QUOTE})`, 'y');
const MOST_FOLDS = 20;

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/**
 * The inside of the quoted value at `at`, if there is one: up to the quote that is escaped as deeply as the opening one,
 * or else to the end of the line. It may be folded. `next` is where the text goes on.
 */
export function quotedSpan(text: string, at: number): (Span & { next: number }) | undefined {
  const [opening, quote] = matchAt(OPENING_QUOTE, text, at) ?? [];
  if (opening === undefined || quote === undefined) return undefined;
  const start = at + opening.length;
  const depth = quote.lastIndexOf('\\') + 1;
  const mark = quote.slice(depth);
  let [backslashes, folds] = [0, 0];
  let lineEnd: number | undefined;
  for (let end = start; end < text.length; end++) {
    if (text[end] === '\n') {
      lineEnd ??= end;
      if (text[end + 1] !== ' ' || ++folds > MOST_FOLDS) break;
    }
    const closes = backslashes % (2 * depth + 2) === depth && text.startsWith(mark, end);
    if (closes) return { start, end: end - depth, next: end + mark.length };
    backslashes = text[end] === '\\' ? backslashes + 1 : 0;
  }
  return { start, end: lineEnd ?? text.length, next: lineEnd ?? text.length };
}

/** The spans must be in order, and apart. */
export function withoutSpans(text: string, spans: Iterable<Span>): string {
  let result = '';
  let copied = 0;
  for (const { start, end } of spans) {
    result += text.slice(copied, start) + REDACTED;
    copied = end;
  }
  return result + text.slice(copied);
}
