import { FOLD, holdsSecret, REDACTED, SECRET_NAME_END } from './names.ts';

// Quotes may be escaped several times over, as in JSON inside a log field inside JSON, or as in JUnit's XML.
const QUOTE = `\\\\{0,7}(?:["']|&(?:#3[49]|quot|apos);)`;
const NAME_THEN_SEPARATOR = new RegExp(
  `(?:${SECRET_NAME_END})(` +
    // An environment variable in YAML, JSON or Go's notation: `name: X_TOKEN` and then `value: …`.
    `(?:${QUOTE})?(?:[,\\s]|\\\\n){1,80}(?:${QUOTE})?value(?:${QUOTE})?:(?: |${FOLD}(?=${QUOTE}))?` +
    // On the next line, a value and not a nested key.
    `|(?:${QUOTE})?:${FOLD}(?![-#\\s]|[^\\s\\d]{0,200}:(?:\\s|$))` +
    `|(?:${QUOTE})?(?: ?=(?!=) ?|\\\\{1,4}u003d| ?:(?:[ \\t]|\\\\{1,4}t){0,80})` +
    // A flag's value as the next word or the next item of a list.
    `|${QUOTE},(?: |${FOLD})?(?=${QUOTE})|\\r?\\n {0,80}- |${FOLD}| {1,4})`,
  'gi',
);
const OPENING_QUOTE = new RegExp(QUOTE, 'y');
const WORD = /(?:(?![,;&][\s\w-]{0,40}[:=]|[,;.)\]}]{1,8}(?:\s|$))[^\s"'\\]){1,8000}/y;
const REST_OF_LINE = /[^\r\n]*/y;
const BLOCK_SCALAR = /[|>][-+]?\r?\n( {1,200})/y;
const PLAIN_WORD = /^(?:[A-Z]?[a-z]{1,15}(?:[-_][a-z]{1,15}){0,3}|[A-Z]{2,8}|\d{3}):?$|^(?:https?:)?\/|^[[(]/;
// What follows `failed to get token:` in a chain of Go errors: a package, an error's code, an object or an address.
const ERROR_LINK =
  /^(?:[A-Za-z]{1,40}|x509|[A-Z]{2,10}\d{1,8}):$|^[a-z-]{1,63}\/[a-z][a-z_-]{0,63}:?$|^\d+(?:\.\d+){3}(?::|$)/;
const OUTCOME = /^(?:EOF|unauthorized|forbidden|timeout|expired|invalid|required|missing|empty|denied|\d{3})$/i;
const AFTER_A_FLAG = /^(?:-.*|flag|option|string|is|or|and|must|to|was|requires|cannot)$/;

type Span = { start: number; end: number };

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Up to the quote that is escaped as deeply as the opening one, or else to the end of the line. It may be folded. */
function quotedSpan(text: string, start: number, quote: string): Span {
  const depth = quote.lastIndexOf('\\') + 1;
  const mark = quote.slice(depth);
  let backslashes = 0;
  let lineEnd: number | undefined;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '\n') {
      if (lineEnd !== undefined || text[at + 1] !== ' ') return { start, end: lineEnd ?? at };
      lineEnd = at;
    }
    const closes = backslashes % (2 * depth + 2) === depth && text.startsWith(mark, at);
    if (closes) return { start, end: at - depth };
    backslashes = text[at] === '\\' ? backslashes + 1 : 0;
  }
  return { start, end: lineEnd ?? text.length };
}

function blockSpan(text: string, start: number, indent: string): Span {
  let end = text.indexOf('\n', start);
  while (end >= 0 && text.startsWith(indent, end + 1)) end = text.indexOf('\n', end + 1);
  return { start, end: end < 0 ? text.length : end };
}

/** The value that starts at `at`, unless it is only the next word of a sentence. */
function valueSpan(text: string, at: number, lead: string, name: string, separator: string): Span | undefined {
  const isFlag = !/[:=]/.test(separator);
  if (isFlag && !name.startsWith('-')) return undefined;
  const quote = matchAt(OPENING_QUOTE, text, at)?.[0];
  if (quote) return quotedSpan(text, at + quote.length, quote);
  const block = matchAt(BLOCK_SCALAR, text, at);
  if (block) return blockSpan(text, at + block[0].length, block[1] ?? '');
  // Go prints `Token:abc`, but `example.com/vault-token:1.2` is an image.
  if (separator === ':' && (/[/:]$/.test(lead) || name.includes('-'))) return undefined;

  const word = matchAt(WORD, text, at)?.[0] ?? '';
  const span = { start: at, end: at + word.length };
  if (/^(?:[{[]|&\w+\{|map\[)/.test(word)) return undefined;
  if (isFlag) return AFTER_A_FLAG.test(word) ? undefined : span;
  if (separator.includes('=')) return separator === '= ' ? undefined : span;
  if (separator === ':') return span;
  const isFolded = /:\r?\n +$/.test(separator);
  if (!isFolded && (/(?:^|\n)[ \t]*(?:- )?$/.test(lead) || separator.includes('\n'))) {
    return { start: at, end: at + (matchAt(REST_OF_LINE, text, at)?.[0].trimEnd().length ?? 0) };
  }
  if (/value/i.test(separator)) return span;
  if (ERROR_LINK.test(word) || lead.endsWith('/')) return undefined;
  if (!PLAIN_WORD.test(word)) return span;
  const endsSentence = !word.endsWith(':') && text[span.end] !== ' ';
  return endsSentence && /pass|_/i.test(name) && !OUTCOME.test(word) ? span : undefined;
}

/** Redacts values by the name they are given: in flags, variables, URLs, log fields, JSON and YAML. */
export function redactPairs(original: string): string {
  // go-cmp and web pages put non-breaking spaces where blanks belong.
  const text = original.replaceAll('\u00a0', ' ');
  let result = '';
  let copied = 0;
  let at = 0;
  for (let match = matchAt(NAME_THEN_SEPARATOR, text, 0); match; match = matchAt(NAME_THEN_SEPARATOR, text, at)) {
    const separator = match[1] ?? '';
    at = match.index + match[0].length;
    let nameStart = match.index;
    while (match.index - nameStart < 80 && /[\w.-]/.test(text[nameStart - 1] ?? '')) nameStart--;
    const name = text.slice(nameStart, at - separator.length);
    const span = valueSpan(
      text,
      at,
      text.slice(Math.max(0, nameStart - 80), nameStart),
      name,
      separator.replace(/\\{1,4}u003d/, '='),
    );
    if (!span || !holdsSecret(name, text.slice(span.start, span.end))) continue;
    result += original.slice(copied, span.start) + REDACTED;
    copied = span.end;
    at = span.end;
  }
  return result + original.slice(copied);
}
