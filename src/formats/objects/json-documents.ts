import { memoised } from '../memoised.ts';
import type { Document, DocumentPath, Documents, Range } from './document.ts';
import { DEEPEST_NESTING } from './document.ts';

type Member = { key: string | number; start: number; valueStart: number };

const END_OF_LITERAL = /[\s,\]}]|$/g;
const NEXT_TOKEN = /[^\s,:]|$/g;
const DOCUMENT_START = /^[ \t]*(?=[{[])/gm;

function seek(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

function endOfValue(text: string, start: number): number {
  if (text[start] === '"') return endOfString(text, start);
  if (text[start] !== '{' && text[start] !== '[') return seek(END_OF_LITERAL, text, start + 1);
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at) - 1;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

function* membersOf(text: string, start: number): Generator<Member, undefined> {
  const isMap = text[start] === '{';
  if (!isMap && text[start] !== '[') return;
  let at = seek(NEXT_TOKEN, text, start + 1);
  for (let index = 0; at < text.length && text[at] !== '}' && text[at] !== ']'; index++) {
    const keyEnd = isMap ? endOfString(text, at) : at;
    const valueStart = seek(NEXT_TOKEN, text, keyEnd);
    yield { key: isMap ? text.slice(at + 1, keyEnd - 1) : index, start: at, valueStart };
    at = seek(NEXT_TOKEN, text, endOfValue(text, valueStart));
  }
}

/** Scans a map or an array once, and only as far as the members that are asked for. */
function memberFinder(text: string, start: number): (key: string | number) => Member | undefined {
  const [rest, seen] = [membersOf(text, start), new Map<string | number, Member>()];
  return (key) => {
    while (!seen.has(key)) {
      const { value: member } = rest.next();
      if (!member) break;
      seen.set(member.key, member);
    }
    return seen.get(key);
  };
}

const rangeOfMember = (text: string, { start, valueStart }: Member): Range => ({
  start,
  end: endOfValue(text, valueStart),
});

export function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (depth >= DEEPEST_NESTING) return true;
  for (const key in value) if (isTooDeep((value as Record<string, unknown>)[key], depth + 1)) return true;
  return false;
}

/** JSON.parse gives no positions, so they are found afterwards, and only along the paths that get cited. */
function documentAt(text: string, whole: Range): Document | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text.slice(whole.start, whole.end));
  } catch {
    return undefined;
  }
  if (isTooDeep(value, 0)) return undefined;
  const finderAt = memoised((start: number) => memberFinder(text, start));
  const rangeOf = (path: DocumentPath): Range => {
    let found: Member | undefined;
    for (const key of path) {
      const member = finderAt(found?.valueStart ?? seek(NEXT_TOKEN, text, whole.start))(key);
      if (!member) break;
      found = member;
    }
    return found ? rangeOfMember(text, found) : whole;
  };
  return { value, rangeOf };
}

/** The items that a List still holds whole after it was cut short. */
function survivingItems(text: string, start: number): Document[] {
  const items = text[start] === '[' ? start : memberFinder(text, start)('items')?.valueStart;
  const members = items === undefined ? [] : [...membersOf(text, items)];
  return members.flatMap((item) => documentAt(text, rangeOfMember(text, item)) ?? []);
}

/** One JSON value or many in a row, as in a watch stream. Text between values is passed over. */
export function parseJsonDocuments(text: string): Documents {
  const only = documentAt(text, { start: 0, end: text.length });
  if (only) return { documents: [only] };

  const documents: Document[] = [];
  let problem: string | undefined;
  for (let start = seek(DOCUMENT_START, text, 0); start < text.length; ) {
    start = seek(NEXT_TOKEN, text, start);
    const lineEnd = text.includes('\n', start) ? text.indexOf('\n', start) : text.length;
    // A stream has a value a line. Taking just the line keeps one torn record from swallowing those after it.
    const isOneLine = lineEnd - start > 2;
    const end = isOneLine ? lineEnd : endOfValue(text, start);
    const document = documentAt(text, { start, end });
    const isCut = end >= text.length - 1 && !/[\]}]/.test(text[end - 1] ?? '');
    if (!document)
      problem = isCut
        ? 'the JSON is cut short'
        : `the JSON is malformed, cut short, or nested more than ${DEEPEST_NESTING} deep`;
    for (const one of document ? [document] : survivingItems(text.slice(0, end), start)) documents.push(one);
    start = seek(DOCUMENT_START, text, end);
  }
  return { documents, problem };
}
