import { indentOf } from './lines.ts';

export type GomegaFailure = {
  /** Absent for a plain `Expect`. `consistently`: a state that should have held did not. */
  preamble?: 'timed-out' | 'consistently' | 'stopped' | 'cancelled' | 'gave-up';
  waitedMs?: number;
  /** The test author's own words, outermost first. All of a message that is not Gomega's. */
  description?: string;
  /** The innermost error's text, without its type or struct dump. */
  error?: string;
  /** `file.go:line` of the assertion inside a polled function. */
  innerLocation?: string;
  /** Values without their `<type>:`. */
  actual?: string;
  matcher?: string;
  expected?: string;
  /** The last poll gave `error`, and `actual` is from one before it. */
  valuesAreFromEarlierPoll: boolean;
};

const PREAMBLES = [
  ['Timed out', 'timed-out'],
  ['Failed', 'consistently'],
  ['Told to stop trying', 'stopped'],
  ['Context was cancelled', 'cancelled'],
  ['No future change is possible', 'gave-up'],
] as const;
const PREAMBLE =
  /^\{?(?:\[FAILED\] )?(Timed out(?: while waiting on TryAgainAfter)?|Failed|Told to stop trying(?: \(.*\))?|Context was cancelled(?: \(cause: .*\))?|No future change is possible\. +Bailing out early) after ([\d.]+)s\.$/;
const ERROR_HEADING =
  /^(?:The (?:function|matcher) passed to \w+ returned the following error:|Expected success, but got an error:|Unexpected error:|Expected error:)\s*(.*)/;
const INNER = /^(?:The function passed to \w+ failed at|Assertion in callback at) (.*?) (?:with|failed):$/;
const EARLIER = 'At one point, however';
const COMPARABLE = 'Expected object to be comparable, diff:';
const MATCHER = /^(?:not )?to (?:not )?[a-z]/;
const TYPE = /^<[^\n]{1,300}?>:(?: |$)/;

/** Takes a Gomega message apart. Pastes lose their indentation, so nothing here depends on it. */
export function parseGomega(message: string): GomegaFailure {
  const raw = message.split(/\r?\n/);
  const lines = raw.map((line) => line.trim());
  const failure: GomegaFailure = { valuesAreFromEarlierPoll: lines.some((line) => line.startsWith(EARLIER)) };
  const described: string[] = [];
  let describing = true;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const preamble = PREAMBLE.exec(line);
    const inner = INNER.exec(line);
    const heading = ERROR_HEADING.exec(line);
    if (preamble) {
      if (failure.preamble) continue;
      failure.preamble = PREAMBLES.find(([words]) => preamble[1]?.startsWith(words))?.[1];
      failure.waitedMs = Math.round(Number(preamble[2]) * 1000);
    } else if (inner) {
      failure.innerLocation = inner[1];
      describing = true;
    } else if (heading) {
      const end = endOfError(lines, index + 1);
      const own = heading[1] ? [heading[1]] : [];
      failure.error = errorText([...own, ...lines.slice(index + 1, end)]) ?? failure.error;
      index = end - 1;
      describing = false;
    } else if (line.startsWith(COMPARABLE)) {
      failure.matcher = 'to be comparable';
      break;
    } else if (line === 'Expected' && TYPE.test(lines[index + 1] ?? '')) {
      Object.assign(failure, mismatchOf(raw.slice(index + 1)));
      const [actualType = ''] = TYPE.exec(lines[index + 1] ?? '') ?? [];
      const end = lines.findIndex((one, at) => at > index && MATCHER.test(one));
      if (failure.matcher === 'to be nil' && /err/i.test(actualType))
        failure.error ??= errorText(lines.slice(index + 1, end));
      break;
    } else if (describing) described.push(raw[index]?.trimEnd() ?? '');
  }
  const description = described.join('\n').trim();
  return description ? { ...failure, description } : failure;
}

/** An error may itself be a Gomega message, whose own headings then end this one. */
function endOfError(lines: string[], from: number): number {
  for (let index = from; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const isNested =
      ERROR_HEADING.test(line) || INNER.test(line) || (line === 'Expected' && TYPE.test(lines[index + 1] ?? ''));
    if (isNested || line === 'occurred' || line === 'not to have occurred' || line.startsWith(EARLIER)) return index;
  }
  return lines.length;
}

/** Gomega prints a type, the text and a dump of the struct. Before 1.27 the dump came first. */
function errorText(lines: string[]): string | undefined {
  const [first = '', ...rest] = lines;
  const type = TYPE.exec(first);
  const afterType = type ? first.slice(type[0].length) : first;
  let text = [afterType, ...rest];
  if (type && /^[{[]/.test(afterType)) text = rest.slice(/[{[]$/.test(afterType) ? endOfDump(rest) : 0);
  else if (type) {
    const dump = text.findIndex((_, index) => index > (afterType ? 0 : 1) && isDumpStart(text, index));
    if (dump >= 0) text = text.slice(0, dump);
  }
  const joined = text.join('\n').trim();
  return (
    joined || lines.map((line) => /^(?:.*\{)?(?:s|msg|Message): "(.*)"/.exec(line.slice(0, 4000))?.[1]).find(Boolean)
  );
}

/** A struct's fields are unquoted, which tells it from JSON in an error's text. */
function isDumpStart(lines: string[], index: number): boolean {
  const line = lines[index] ?? '';
  if (line === '{' || line === '[') return /^(?:\w+: |<)/.test(lines[index + 1] ?? '');
  return /^(?:\{\}|\{\w+: .*\}|\[<.*\]|0x[\da-f]+)$/.test(line);
}

function endOfDump(lines: string[]): number {
  let depth = 1;
  const last = lines.findIndex((line) => {
    if (/^[}\]]/.test(line)) depth--;
    if (/[{[]$/.test(line)) depth++;
    return depth === 0 || line.startsWith('Learn more here: ');
  });
  return last < 0 ? lines.length : last + 1;
}

function mismatchOf(raw: string[]): Pick<GomegaFailure, 'actual' | 'matcher' | 'expected'> {
  const least = raw
    .filter((line) => MATCHER.test(line.trim()))
    .reduce((min, line) => Math.min(min, indentOf(line)), Infinity);
  const at = raw.findIndex((line) => MATCHER.test(line.trim()) && indentOf(line) === least);
  if (at < 0) return { actual: shownValue(raw) };
  const rest = raw.slice(at + 1);
  const end = rest.findIndex((line) =>
    /^\s*(?:In \[\w+\] at: |the (?:missing|extra) elements were|\}? ?failed \[FAILED\])/.test(line),
  );
  const expected = TYPE.test(rest[0]?.trim() ?? '') ? shownValue(end < 0 ? rest : rest.slice(0, end)) : undefined;
  return {
    actual: shownValue(raw.slice(0, at)),
    matcher: raw[at]?.trim(),
    ...(expected === undefined ? {} : { expected }),
  };
}

function shownValue([first = '', ...rest]: string[]): string {
  const margin = indentOf(first);
  const body = rest.map((line) => line.slice(Math.min(margin, indentOf(line))));
  return [first.trim().replace(TYPE, ''), ...body].join('\n').trim();
}

const LONGEST_HEADLINE = 300;
const SAYS_NOTHING =
  /^(?:Test Panicked|Error Trace:.*|Traceback \(most recent call last\):|[\W\d]*|\S+\.go:\d+|Failure recorded .*)$/;

/** The one line that says most, for any runner's message. */
export function headline(message: string): string {
  // Python ends with what went wrong, and pytest marks it with an E.
  const python =
    /^(?:Traceback |self = <)/.test(message) && (/^E {3}(.*)/m.exec(message)?.[1] ?? message.trim().split('\n').at(-1));
  if (python) return clipped(python.trim(), LONGEST_HEADLINE);
  const { description, error, actual, matcher, expected } = parseGomega(message);
  // Cluster API describes some waits with the object as JSON, and Azure opens its errors with the request.
  const said = description?.startsWith('{') ? '' : firstWords(description);
  const detail = /^ERROR CODE: .*/m.exec(error ?? '')?.[0] ?? firstWords(error);
  const short = (value: string): string => clipped(value.replace(/\s+/g, ' '), 80);
  const values =
    matcher &&
    [
      'Expected',
      actual === undefined ? 'object' : short(actual),
      matcher,
      expected === undefined ? [] : short(expected),
    ]
      .flat()
      .join(' ');
  const line =
    said && detail && !said.includes(detail) ? `${said.replace(/[:.]$/, '')}: ${detail}` : said || detail || values;
  return clipped(line || message.trim().split('\n', 1)[0] || '', LONGEST_HEADLINE);
}

/** The first line that says something. One that ends in a colon goes on in the next. */
function firstWords(text = ''): string {
  const lines = text.split('\n', 50).map((line) => line.trim().replace(/^[A-Z][a-z]{2} [ \d]?\d [\d:.]{8,}: /, ''));
  const [first = '', ...rest] = lines.filter((line) => !SAYS_NOTHING.test(line));
  if (/^A \w+ timeout occurred$/.test(first) && rest[0]) return `${first}: ${rest[0]}`;
  if (first === 'Not equal:')
    return `${first} ${rest
      .slice(0, 2)
      .join(', ')
      .replace(/(?<!\s)\s+:/g, ':')}`;
  return first.endsWith(':') && rest[0] ? `${first} ${rest[0]}` : first;
}

/** Keeps both ends, since Go errors say most at the last. Cuts fall on blanks, so that no secret is split. */
function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = text.slice(0, Math.max(0, text.lastIndexOf(' ', length * 0.6)));
  const tailFrom = text.indexOf(' ', text.length - length * 0.4);
  return `${head} …${tailFrom < 0 ? '' : text.slice(tailFrom)}`.trim();
}
