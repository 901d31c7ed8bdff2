import { createHash } from 'node:crypto';
import { maskLine } from '../../formats/volatile/mask.ts';
import { essenceOf } from './essence.ts';

const LINES_AT_EACH_END = 8;
const CHARACTERS_AT_EACH_END = 400;
const MOST_DETAILS = 8;
/** Gomega's own words, and values that could come from any assertion. */
const SAYS_NOTHING =
  /^(?:(?:Timed out|Failed) after <duration>\.|(?:Expected|(?:not )?to [a-z ]{1,30}[<>=]{0,2})(?: ?<\w+>: (?:true|false|<n>)| <\[\].*)?|EOF|context deadline exceeded|timed out waiting for the condition)$/;

const shortened = (line: string): string =>
  line.length > 2 * CHARACTERS_AT_EACH_END
    ? `${line.slice(0, CHARACTERS_AT_EACH_END)}…${line.slice(-CHARACTERS_AT_EACH_END)}`
    : line;

/** Go's errors say most at their two ends. */
const bothEnds = (lines: string[]): string[] =>
  lines.length > 2 * LINES_AT_EACH_END
    ? [...lines.slice(0, LINES_AT_EACH_END), ...lines.slice(-LINES_AT_EACH_END)]
    : lines;

const maskedOnce = (lines: string[]): string[] => [...new Set(lines.map((line) => shortened(maskLine(line))))];

/** A diff lists its objects in map order, one line each. Neighbours that start alike are such a list. */
function withListsSorted(lines: string[]): string[] {
  const lists: string[][] = [];
  for (const line of lines) {
    const list = lists.at(-1);
    if (list && line.length > 24 && list[0]?.startsWith(line.slice(0, 24))) list.push(line);
    else lists.push([line]);
  }
  return lists.length === lines.length ? lines : lists.flatMap((list) => list.sort());
}

/**
 * A failure message without its volatile parts. It depends on nothing but the message, so groups do not depend on
 * the order of their input. `location` (`file.go:line`) counts only if the message itself says nothing.
 */
export function signatureOf(message: string, location?: string): string {
  const essence = essenceOf(message);
  const lines = bothEnds(withListsSorted(maskedOnce(essence.lines)));
  const details = (essence.details.length > 0 ? maskedOnce(essence.details) : []).sort().slice(0, MOST_DETAILS);
  const file = essence.file ?? location?.replace(/:\d+$/, '');
  const isBare = details.length === 0 && lines.every((line) => SAYS_NOTHING.test(line));
  return [...lines, ...details, ...(isBare && file ? [`in ${file.split('/').at(-1)}`] : [])].join('\n');
}

/** The lines of a signature that are more than an assertion library's own words. */
export const tellingLinesOf = (signature: string): string[] =>
  signature
    .split('\n')
    .filter(
      (line) =>
        line !== '' && !SAYS_NOTHING.test(line) && !/^in \S+\.\w{1,4}$|^(?:Expected|(?:not )?to [a-z ]+) </.test(line),
    );

/** A signature as one line, for a list. */
export function titleOf(signature: string): string {
  return tellingLinesOf(signature).slice(0, 2).join(' · ') || signature.replaceAll('\n', ' ') || '(no message)';
}

/** 20 hex digits, as go.k8s.io/triage's ids have. A group's id is the start of it. */
export const hashOf = (key: string): string => createHash('sha1').update(key).digest('hex').slice(0, 20);
