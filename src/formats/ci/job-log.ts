import { type Line, newLine, withoutColour } from '../tests/lines.ts';

/** `gh run view --log` puts the job and the step before GitHub's stamp. */
const JOB_AND_STEP = /^[^\t]+\t[^\t]+\t\uFEFF?(?=\d{4}-\d\d-\d\dT)/;
/** GitHub's and Azure's. Jenkins adds brackets, and GitLab and container runtimes add the stream. */
const STAMP =
  /^\[?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d))\]?(?: std(?:out|err) [FP]| \d\d[OE])?(?: |$)/;

/** Words with which a test runner begins a line. What stands before them was put there by something else. */
const RUNNER_WORDS =
  /=== (?:RUN|FAIL:|SKIP:) |DONE \d+ (?:tests|runs)|--- (?:PASS|FAIL): |Running Suite: |Ran \d+ of \d+ Specs|(?:[•+] )?\[FAILED\] |STEP: |\{"(?:Time|Action)":"/;
const MAY_BE_INDENTED = /^(?:---|\[FAILED|STEP)/;
const LONGEST_PREFIX = 150;
const MOST_PREFIXES = 8;

/** A console log's lines, without colour, byte order marks, time stamps and prefixes such as Vagrant's. */
export function readJobLog(path: string, text: string): Line[] {
  // Text copied from a web page has U+00A0 for some blanks.
  const printed = withoutColour(text)
    .replaceAll('\u00a0', ' ')
    .split(text.includes('\n') ? '\n' : '\r');
  if (printed.at(-1) === '') printed.pop();
  const lines = printed.map((raw, index) => unstamped(path, index + 1, raw));
  const prefix = learnPrefixes(lines);
  if (prefix) for (const line of lines) line.text = line.text.replace(prefix, '');
  return lines;
}

function unstamped(path: string, line: number, raw: string): Line {
  const text = (raw.includes('\t') ? raw.replace(JOB_AND_STEP, '') : raw).replace(/^\uFEFF/, '').trimEnd();
  const stamp = STAMP.exec(text);
  return stamp
    ? newLine(path, line, text.slice(stamp[0].length), undefined, Date.parse(stamp[1] ?? ''))
    : newLine(path, line, text);
}

function learnPrefixes(lines: Line[]): RegExp | undefined {
  const patterns: string[] = [];
  let known: RegExp | undefined;
  for (let index = 0; index < lines.length && patterns.length < MOST_PREFIXES; index++) {
    const text = lines[index]?.text ?? '';
    const column = text.slice(0, LONGEST_PREFIX).search(RUNNER_WORDS);
    const prefix = column > 0 ? text.slice(0, column).trimEnd() : '';
    // Go puts `file.go:12:` before what a test logs, and that may be another runner's output.
    if (!prefix || known?.test(text) || /\.go:\d|^\s*["{]/.test(prefix)) continue;
    const neighbours = lines.slice(Math.max(0, index - 1), index + 3);
    const shape = shapeOf(prefix);
    if (neighbours.length < 3 || !neighbours.every((one) => shapeOf(one.text).startsWith(shape))) continue;
    const gap = MAY_BE_INDENTED.test(text.slice(column)) ? 1 : column - prefix.length;
    patterns.push(`${shape.replace(/\W/g, '\\$&').replaceAll('0', '\\d+')} {0,${gap}}`);
    known = new RegExp(`^(?:${patterns.join('|')})`);
  }
  return known;
}

/** The start of a line with each number as `0`, since clocks and counters change from line to line. */
function shapeOf(text: string): string {
  return text.slice(0, LONGEST_PREFIX).replace(/\d+/g, '0');
}
