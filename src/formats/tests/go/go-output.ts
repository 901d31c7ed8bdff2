import { cite, dedent, indentOf, type Line, lineFrom, messageOf, textOf, withoutBlankEnds } from '../lines.ts';
import type { Step, TestFailure } from '../test-result.ts';

/** One call of `t.Log` or `t.Error`. Go prints both alike. */
type Entry = { location: string; elapsedMs?: number; lines: Line[] };

const ENTRY = /^(\s*)(?:Test\S+: )?([\w./-]+\.go:\d+):(?: \[(\d+\.\d+)s\])?(?: |$)/;
const AGENTBAKER_FAILURE = '🔴 FAIL:';
const CERTAIN =
  /^(?:🔴 FAIL:|[ \t]*Error Trace:|assertion failed|race detected during|(?:Timed out|Failed) after [\d.]+s\.$|Expected$|Expected success, but|Unexpected error:$)/m;
const LIKELY =
  /fail|error|timed? ?out|deadline|expect|\bwant|\bgot\b|never|cannot|could ?n[o']t|unable|did ?n[o']t|mismatch|refused|denied|invalid|not (?:found|ready)/i;
const AFTERMATH = /^✗ |clean(?:ing|ed)? ?up|tear(?:ing)? ?down|^(?:delet|remov|collect|dump)\w+ /i;
/** The lines with which Go itself frames a test's output. */
export const GO_FRAME = /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME|ATTR)\b|--- (?:PASS|FAIL|SKIP|BENCH): )/;
export const CRASH = /^(?:panic|fatal error): /;

export function isGoTestName(name: string | null): boolean {
  return /^(?:Test|Example|Fuzz|Benchmark)(?![a-z])\S*$/.test(name ?? '');
}

/** The steps in what a Go test printed and, if it failed, the part that says why. */
export function readGoOutput(output: Line[], failed: boolean): { steps: Step[]; failures: TestFailure[] } {
  const crashAt = failed ? output.findLastIndex(({ text }) => CRASH.test(text)) : -1;
  const entries = entriesOf(crashAt < 0 ? output : output.slice(0, crashAt));
  const certain = failed ? entries.filter(({ lines }) => CERTAIN.test(textOf(lines.slice(0, 3)))) : [];
  const blamed = new Set(failed && certain.length === 0 && crashAt < 0 ? likeliest(entries) : certain);
  const steps: Step[] = [];
  const failures: TestFailure[] = [];
  for (const entry of entries) {
    const [first] = entry.lines;
    if (blamed.has(entry)) failures.push(failureOf(entry, output, steps.length));
    else if (first) steps.push(stepOf(entry, first));
  }
  if (crashAt >= 0) failures.push(crashOf(output.slice(crashAt), steps.length));
  if (failed && failures.length === 0) {
    failures.push({ state: 'failed', ...messageOf(dedent(output.slice(-20))), stepsBefore: steps.length });
  }
  const said = failures.filter(({ message }) => message);
  return { steps, failures: said.length > 0 ? said : failures };
}

function entriesOf(output: Line[]): Entry[] {
  const entries: Entry[] = [];
  for (let index = 0; index < output.length; index++) {
    const line = output[index];
    const start = line && ENTRY.exec(line.text);
    if (!line || !start) continue;
    const [prefix, indent = '', location = '', elapsed] = start;
    // A paste may have lost the indentation that marks where an entry ends.
    const continues = (next?: Line): boolean =>
      next !== undefined &&
      (indent === '' ? !ENTRY.test(next.text) : next.text === '' || indentOf(next.text) > indent.length);
    const from = index + 1;
    while (continues(output[index + 1])) index++;
    const lines = withoutBlankEnds([lineFrom(line, prefix.length), ...dedent(output.slice(from, index + 1))]);
    entries.push({ location, elapsedMs: elapsed ? Math.round(Number(elapsed) * 1000) : undefined, lines });
  }
  return entries;
}

/** `t.Fatal` ends a test, so the last complaint is the one, unless it is the teardown's. */
function likeliest(entries: Entry[]): Entry[] {
  const opening = ({ lines }: Entry): string => textOf(lines.slice(0, 2)).slice(0, 500);
  const own = entries.filter((entry) => !AFTERMATH.test(opening(entry)));
  const complains = (entry: Entry): boolean => LIKELY.test(opening(entry));
  const found = own.findLast(complains) ?? entries.findLast(complains) ?? own.at(-1) ?? entries.at(-1);
  return found ? [found] : [];
}

function stepOf({ elapsedMs }: Entry, line: Line): Step {
  const begun = /^(?:→ |STEP: )/.exec(line.text);
  const text = begun ? line.text.slice(begun[0].length).replace(/\.\.\.$/, '') : line.text;
  const type = begun || /^wait(?:ing)? |starting test step /i.test(text) ? 'step' : 'info';
  return { type, text, at: line.at, elapsedMs, citation: cite(line) };
}

function failureOf({ location, elapsedMs, lines }: Entry, output: Line[], stepsBefore: number): TestFailure {
  const marked = lines.map((line, index) =>
    index === 0 && line.text.startsWith(AGENTBAKER_FAILURE) ? lineFrom(line, AGENTBAKER_FAILURE.length + 1) : line,
  );
  const testify = testifyFields(marked);
  const said = testify.has('Error') ? [...(testify.get('Error') ?? []), ...(testify.get('Messages') ?? [])] : marked;
  const race = lines[0]?.text.startsWith('race detected') ? raceReport(output) : [];
  const stack = textOf(testify.get('Error Trace') ?? []) || undefined;
  return {
    state: 'failed',
    ...messageOf(said.concat(race)),
    location,
    stack,
    at: lines[0]?.at,
    elapsedMs,
    stepsBefore,
  };
}

/** testify's table of `Error Trace:`, `Error:`, `Test:` and `Messages:`, each with its own lines. */
function testifyFields(lines: Line[]): Map<string, Line[]> {
  const fields = new Map<string, Line[]>();
  let field: Line[] | undefined;
  let column = 0;
  for (const line of lines) {
    const [label, name] = /^\s*(Error Trace|Error|Test|Messages): *\t?/.exec(line.text) ?? [];
    if (label && name && !fields.has(name) && (name === 'Error Trace' || fields.size > 0)) {
      column = label.length;
      field = [lineFrom(line, column)];
      fields.set(name, field);
    } else field?.push(...dedent([line], column));
  }
  return fields;
}

export function raceReport(output: Line[]): Line[] {
  const start = output.findIndex(({ text }) => text === 'WARNING: DATA RACE');
  const report = start < 0 ? [] : output.slice(start, start + 100);
  const end = report.findIndex(({ text }) => /^(?:={18}|Goroutine \d+ )/.test(text));
  return end < 0 ? report : report.slice(0, end);
}

/** A panic, from its first line on. The location is the first frame that is neither Go's nor a library's. */
export function crashOf(lines: Line[], stepsBefore: number): TestFailure {
  const stackAt = lines.findIndex(({ text }) => /^goroutine \d+ /.test(text));
  const frames = stackAt < 0 ? [] : lines.slice(stackAt, stackAt + 200);
  const own = frames.find(
    ({ text }) =>
      /^\s+\S+\.go:\d/.test(text) &&
      !/(?:^\s+|\/src\/)(?:runtime|testing|time|reflect|sync|internal)\/|_testmain|\/pkg\/mod\//.test(text),
  );
  return {
    state: lines[0]?.text.startsWith('panic: test timed out') ? 'timedout' : 'panicked',
    ...messageOf(lines.slice(0, stackAt < 0 ? 20 : stackAt)),
    location: own?.text.trim().split(' ')[0],
    stack: textOf(frames) || undefined,
    at: lines[0]?.at,
    stepsBefore,
  };
}
