// Drops the parts of a failure message that tell the story of one run: stacks, dumps, logs and repeats.
import { stripVTControlCharacters } from 'node:util';
import { endOfBrackets, endOfYaml, gistOfDump, opensBrackets, opensYaml, withoutInlineDumps } from './dumps.ts';

export type Essence = {
  /** What the message says, in order. */
  lines: string[];
  /** What its dumps complain of, in no order. */
  details: string[];
  /** The source file of the assertion. */
  file?: string;
};

const LONGEST_TEXT = 200_000;
const LONGEST_LINE = 20_000;
const CRASH = /^(?:panic: |fatal error: |\[PANICKED\] |Test Panicked|WARNING: DATA RACE)/;
const THE_END =
  /^(?:In \[\w+\] at: |Full Stack Trace|At one point, however|There were additional failures|goroutine \d+ \[)/;
const PLACE =
  /^(?:The function passed to \w+ failed at |Error Trace:\s+|at [^(]{0,200}\(|at |File ")?(\S+\.(?:go|py|java|kt|js|ts|rs))(?::\d+|", line \d+)(?:(?:[:)][:\d)]{0,40})?$| with:$| \+0x|, in )/;
const NOISE =
  /^(?:The function passed to \w+ returned|(?:Unexpected|Expected) error:$|Expected success, but got an error:$|occurred$|not to have occurred$|Test:\s|--- FAIL|=== [A-Z]|FAIL\b|[-=_ ]+$|[})\]]$|I\d{4} \d\d:|at [\w.<> ]{1,200}\(\S*(?: \w+)?\)$|at \S+\(|Events:$|LAST SEEN |At \d{4}-\S+ .{0,30}event for |\S+ .{0,30}\s(?:Normal|Warning)\s\s)/;
/** Gomega's `<*errors.StatusError | 0xc000caa960>: ` before a value. */
const TYPED_VALUE = /^<([^|>]+?)(?: \| [^>]*)?>:(?: |$)/;
const LIBRARY_FRAME = /^(?:runtime|testing|reflect|sync|internal)[./]|^panic\(|onsi\/g|\/util\/runtime\.|^created by/;

/** Prow and JUnit print Ginkgo's message twice: bare, and then after `[FAILED]`. */
function lastCopy(text: string): string {
  const at = text.indexOf('[FAILED] ');
  if (at < 0) return text;
  const copy = text.slice(at + '[FAILED] '.length);
  return at === 0 || text.slice(0, 40).includes(copy.slice(0, 12)) ? copy : text;
}

function essenceOfCrash(stack: string[]): Essence {
  const lines = stack.map((line) => line.trim());
  const said =
    lines.find((line) => line !== '' && !/^(?:\[PANICKED\] )?Test Panicked|^In \[\w+\] at:/.test(line)) ?? '';
  const message = said.replace(/^panic: | \[recovered.{0,40}\]$/g, '').slice(0, LONGEST_LINE);
  // A timeout's stacks are wherever each goroutine happened to be.
  if (message.startsWith('test timed out')) return { lines: [`panic: ${message}`], details: [] };
  const frame = lines.find(
    (line, at) => /^\S+\.go:\d+/.test(lines[at + 1] ?? '') && line.endsWith(')') && !LIBRARY_FRAME.test(line),
  );
  const name = frame?.slice(frame.lastIndexOf('/') + 1, frame.lastIndexOf('(')).replace(/\.func[\d.]+$/, '');
  const lead = /^(?:WARNING|fatal error): /.test(message) ? message : `panic: ${message}`;
  return { lines: [lead, ...(name ? [`in ${name}`] : [])], details: [] };
}

export function essenceOf(message: string): Essence {
  let text = message.slice(0, LONGEST_TEXT);
  if (text.includes('\x1b')) text = stripVTControlCharacters(text);

  // What a Go test logged before a testify assertion failed is not part of the failure.
  const lines = lastCopy(text.slice(Math.max(0, text.indexOf('Error Trace:')))).split('\n');
  const essence: Essence = { lines: [], details: [] };
  let inError = false;
  for (let at = 0; at < lines.length; at++) {
    let line = (lines[at] ?? '').slice(0, LONGEST_LINE).trim();
    if (CRASH.test(line)) return essenceOfCrash(lines.slice(at, at + 200));
    if (THE_END.test(line)) {
      essence.file ??= /^In \S+ at: (\S+\.go):\d/.exec(line)?.[1];
      break;
    }
    const place = PLACE.exec(line)?.[1];
    if (place && !place.includes('onsi/g') && !place.endsWith('framework/framework.go')) essence.file ??= place;
    if (line === '' || place || NOISE.test(line)) continue;

    const typed = TYPED_VALUE.exec(line);
    if (typed) {
      // Gomega prints an error's text beside its dump, and the types that wrap it do not matter.
      inError = /error:\s*$/.test(lines[at - 1] ?? '');
      const value = line.slice(typed[0].length);
      if (inError && !opensBrackets(value) && value.startsWith('{')) continue;
      line = inError ? value : `<${typed[1]?.replace(/v\d\w{0,20}\./, '')}>: ${value}`.trimEnd();
    }
    const isYaml = opensYaml(line);
    if (isYaml || opensBrackets(line)) {
      const end = isYaml ? endOfYaml(lines, at) : endOfBrackets(lines, at);
      const isRepeat = inError && !isYaml && !lines[at + 1]?.trimStart().startsWith('"');
      if (!isRepeat) essence.details.push(...gistOfDump(lines.slice(at + 1, end).join('\n')));
      at = end - 1;
      line = isYaml ? '' : line.slice(0, line.lastIndexOf(' ') + 1).trimEnd();
    }
    if (line.includes('{')) line = withoutInlineDumps(line);
    // A value belongs to the `Expected` or `to equal` above it.
    if (typed && !inError) line = `${essence.lines.pop() ?? ''} ${line}`.trim();
    if (line !== '') essence.lines.push(line);
  }
  return essence;
}
