import { FOLD, holdsSecret, REDACTED, SECRET_NAME_END } from './names.ts';
import type { Span } from './spans.ts';
import { matchAt, QUOTE, quotedSpan, withoutSpans } from './spans.ts';

const NAME_THEN_SEPARATOR = new RegExp(
  `(?:${SECRET_NAME_END})(` +
    // An environment variable in YAML, JSON or Go's notation: `name: X_TOKEN` and then `value: …`.
    `(?:${QUOTE})?(?:[,\\s]|\\\\n){1,80}(?:${QUOTE})?value(?:${QUOTE})?:(?: |${FOLD}(?=${QUOTE}))?` +
    // On the next line, a value and not a nested key.
    `|(?:${QUOTE})?:${FOLD}(?![-#\\s]|[^\\s\\d]{0,200}:(?:\\s|$))` +
    `|(?:${QUOTE})?(?: {0,40}(?:${FOLD})?:?=>?(?!=)(?:${FOLD}(?=${QUOTE})| ?)|\\\\{1,4}u003d| ?:(?:[ \\t]|\\\\{1,4}t){0,80})` +
    // A flag's value as the next word or the next item of a list.
    `|${QUOTE}(?:,(?: |${FOLD})?| )(?=${QUOTE})|\\r?\\n {0,80}- |(?: \\\\)?${FOLD}|[ \\t]{1,4}` +
    // An XML element.
    '|>(?=[^<\\n]{1,400}</))',
  'gi',
);
// A backslash or an apostrophe is part of a word, unless it begins an escape or ends a quotation.
const WORD =
  /(?:(?![,;&][\s\w-]{0,40}[:=]|[,;.)\]}]{1,8}(?:\s|$))[^\s"'\\]|'(?=\w)|\\(?![nrtu"'\\\s]|x1b|e\[|033)){1,8000}/y;
const HEADER_VALUE = /\[[^\s\]]{1,8000}\]/y;
const LOOKS_GENERATED = /^(?=.{12})(?:[a-z0-9]{6}\.[a-z0-9]{16}$|(?=.{0,40}\d)(?=.{0,40}[A-Z])[\w+/=.~-]+$)/;
const REST_OF_LINE = /[^\r\n]*/y;
const BLOCK_SCALAR = /(?:!!binary )?[|>][-+\d]{0,2}\r?\n( {1,200})/y;
const BLANK_LINES = /(?:\r?\n){0,20}/y;
const PLAIN_WORD = /^(?:[A-Z]?[a-z]{1,15}(?:[-_][a-z]{1,15}){0,3}|[A-Z]{2,8}|\d{3}):?$|^(?:https?:)?\/|^[[(]/;
// What follows `failed to get token:` in a chain of Go errors: a package, an error's code, an object or an address.
const ERROR_LINK =
  /^(?:[A-Za-z]{1,40}|x509|[A-Z]{2,10}\d{1,8}):$|^[a-z-]{1,63}\/[a-z][a-z_-]{0,63}:?$|^\d+(?:\.\d+){3}(?::|$)/;
const OUTCOME = /^(?:EOF|unauthorized|forbidden|timeout|expired|invalid|required|missing|empty|denied|\d{3})$/i;
const AFTER_A_FLAG = /^(?:-.*|flag|option|string|is|or|and|must|to|was|requires|cannot)$/;

/** To the end of the line, and over the lines below that are indented this far. */
function blockSpan(text: string, start: number, indent: string): Span {
  const continues = (at: number): boolean =>
    text.startsWith(indent, at + (matchAt(BLANK_LINES, text, at)?.[0].length ?? 0));
  let end = text.indexOf('\n', start);
  while (end >= 0 && continues(end)) end = text.indexOf('\n', end + 1);
  return { start, end: start + text.slice(start, end < 0 ? undefined : end).trimEnd().length };
}

/** In a sentence, a secret is told from the next word by its quotes or by its looks. */
function spanInSentence(text: string, at: number, name: string, separator: string): Span | undefined {
  if (!/^\s+$/.test(separator) || !/(?:password|token|_key)$/i.test(name)) return undefined;
  const quoted = quotedSpan(text, at);
  if (quoted && /^password$/i.test(name)) return quoted;
  const span = quoted ?? { start: at, end: at + (matchAt(WORD, text, at)?.[0].length ?? 0) };
  return LOOKS_GENERATED.test(text.slice(span.start, span.end)) ? span : undefined;
}

/** The value that starts at `at`, unless it is only the next word of a sentence. */
function valueSpan(text: string, at: number, lead: string, name: string, separator: string): Span | undefined {
  if (separator === '>') return lead.endsWith('<') ? { start: at, end: text.indexOf('<', at) } : undefined;
  const isFlag = !/[:=]/.test(separator);
  if (isFlag && !name.startsWith('-')) return spanInSentence(text, at, name, separator);
  const quoted = quotedSpan(text, at);
  if (quoted) return quoted;
  const block = matchAt(BLOCK_SCALAR, text, at);
  if (block) return blockSpan(text, at + block[0].length, block[1] ?? '');
  // Go prints `Token:abc`, but `example.com/vault-token:1.2` is an image.
  const isHeader = /^X-|^Private-Token$/i.test(name);
  if (separator === ':' && !isHeader && (/[/:]$/.test(lead) || name.includes('-'))) return undefined;
  const listed = isHeader && matchAt(HEADER_VALUE, text, at)?.[0];
  if (listed && listed !== REDACTED) return { start: at + 1, end: at + listed.length - 1 };

  const word = matchAt(WORD, text, at)?.[0] ?? '';
  const span = { start: at, end: at + word.length };
  if (/^(?:[{[]|&\w+\{|map\[)/.test(word)) return undefined;
  if (isFlag) return AFTER_A_FLAG.test(word) ? undefined : span;
  if (separator.includes('=')) return separator === '= ' ? undefined : span;
  if (separator === ':') return span;
  const isFolded = /:\r?\n +$/.test(separator);
  const [, indent] = /(?:^|\n)([ \t]*(?:- )?)$/.exec(lead) ?? [];
  // YAML goes on with a plain value in deeper lines.
  if (!isFolded && indent && !separator.includes('\n')) return blockSpan(text, at, ' '.repeat(indent.length + 1));
  if (!isFolded && (indent !== undefined || separator.includes('\n'))) {
    return { start: at, end: at + (matchAt(REST_OF_LINE, text, at)?.[0].trimEnd().length ?? 0) };
  }
  if (/value/i.test(separator)) return span;
  if (ERROR_LINK.test(word) || lead.endsWith('/')) return undefined;
  if (!PLAIN_WORD.test(word)) return span;
  const endsSentence = !word.endsWith(':') && text[span.end] !== ' ';
  return endsSentence && /pass|_/i.test(name) && !OUTCOME.test(word) ? span : undefined;
}

function* valuesAfterNames(text: string): Generator<Span> {
  let at = 0;
  for (let match = matchAt(NAME_THEN_SEPARATOR, text, 0); match; match = matchAt(NAME_THEN_SEPARATOR, text, at)) {
    const separator = match[1] ?? '';
    at = match.index + match[0].length;
    let nameStart = match.index;
    while (match.index - nameStart < 80 && /[\w.-]/.test(text[nameStart - 1] ?? '')) nameStart--;
    const name = text.slice(nameStart, at - separator.length);
    const lead = text.slice(Math.max(0, nameStart - 80), nameStart);
    const span = valueSpan(text, at, lead, name, separator.replace(/\\{1,4}u003d/, '='));
    if (!span || !holdsSecret(name, text.slice(span.start, span.end))) continue;
    yield span;
    at = span.end;
  }
}

// An environment variable with its keys the other way round, and one as Go's `%v` prints it.
const VALUE_THEN_NAME = [
  /(?<=- value: )(?<value>(?:(?!- value: )[^\r\n]){1,2000})(?=\r?\n {1,200}name: (?<name>[\w.-]{1,200}))/g,
  /(?<=\{\\{0,7}"value\\{0,7}": ?\\{0,7}")(?<value>[^\r\n{]{0,2000}?[^\\])(?=\\{0,7}", ?\\{0,7}"name\\{0,7}": ?\\{0,7}"(?<name>[\w.-]{1,200}))/g,
  /(?<=\s)(?=\S)(?<=\{(?<name>[A-Z][A-Z\d_]{1,200})\s{1,200})(?<value>[^\s{}]{1,2000})(?=\s{1,200}(?:nil|<nil>)\})/g,
];

function redactIfNamedSecret(value: string, ...rest: unknown[]): string {
  return holdsSecret((rest.at(-1) as { name: string }).name, value) ? REDACTED : value;
}

/** Redacts values by the name they are given: in flags, variables, URLs, log fields, JSON and YAML. */
export function redactPairs(text: string): string {
  // go-cmp and web pages put non-breaking spaces where blanks belong.
  const redacted = withoutSpans(text, valuesAfterNames(text.replaceAll('\u00a0', ' ')));
  if (!/- value: |\{\\{0,7}"value|nil>?\}/.test(redacted)) return redacted;
  return VALUE_THEN_NAME.reduce((result, pattern) => result.replace(pattern, redactIfNamedSecret), redacted);
}
