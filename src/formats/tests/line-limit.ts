// Each line of test output becomes a few hundred bytes of memory, however short it is. docs/limits.md states the limit.
const MOST_LINES = 2_000_000;

export const TOO_MANY_LINES = 'It has more than the limit of 2,000,000 lines or elements for printed output.';

/** Counts the line breaks that XML and JSON spell out too, and the element or object that they have for each test. */
export function hasTooManyLines(text: string): boolean {
  if (text.length <= MOST_LINES) return false;
  const lineBreak = /\r\n?|\n|\\n(?!")|&#(?:x0*[aA]|0*10);|<(?<!\n[ \t]{0,20}<)[a-z][\w-]{0,20}[ />]|\},\{/g;
  let lines = 0;
  while (lines <= MOST_LINES && lineBreak.test(text)) lines++;
  return lines > MOST_LINES;
}
