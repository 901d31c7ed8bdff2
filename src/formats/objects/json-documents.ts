import type { Document, DocumentPath, Documents, Range } from './document.ts';
import { DEEPEST_NESTING } from './document.ts';

type Member = Range & { valueStart: number };

const STRUCTURE = /["[\]{}]/g;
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
  let at = start;
  do {
    at = seek(STRUCTURE, text, at);
    if (text[at] === '"') {
      at = endOfString(text, at);
    } else {
      depth += text[at] === '{' || text[at] === '[' ? 1 : -1;
      at++;
    }
  } while (depth > 0 && at < text.length);
  return Math.min(at, text.length);
}

function membersOf(text: string, start: number): Map<string | number, Member> {
  const members = new Map<string | number, Member>();
  const isMap = text[start] === '{';
  if (!isMap && text[start] !== '[') return members;
  let at = seek(NEXT_TOKEN, text, start + 1);
  while (at < text.length && text[at] !== '}' && text[at] !== ']') {
    const keyEnd = isMap ? endOfString(text, at) : at;
    const valueStart = seek(NEXT_TOKEN, text, keyEnd);
    const end = endOfValue(text, valueStart);
    members.set(isMap ? text.slice(at + 1, keyEnd - 1) : members.size, { start: at, valueStart, end });
    at = seek(NEXT_TOKEN, text, end);
  }
  return members;
}

function isTooDeep(value: unknown, depth: number): boolean {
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
  const scanned = new Map<number, Map<string | number, Member>>();
  const rangeOf = (path: DocumentPath): Range => {
    let found: Member = { ...whole, valueStart: seek(NEXT_TOKEN, text, whole.start) };
    for (const key of path) {
      const members = scanned.get(found.valueStart) ?? membersOf(text, found.valueStart);
      scanned.set(found.valueStart, members);
      const member = members.get(key);
      if (!member) break;
      found = member;
    }
    return found;
  };
  return { value, rangeOf };
}

/** The items that a List still holds whole after it was cut short. */
function survivingItems(text: string, start: number): Document[] {
  const items = text[start] === '[' ? { valueStart: start } : membersOf(text, start).get('items');
  return [...(items ? membersOf(text, items.valueStart).values() : [])].flatMap((item) => documentAt(text, item) ?? []);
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
