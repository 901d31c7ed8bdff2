import type { Citation } from '../citation.ts';
import { lineIndex } from '../line-index.ts';
import type { Document, DocumentPath } from './document.ts';
import { parseJsonDocuments } from './json-documents.ts';
import { parseYamlDocuments } from './yaml-documents.ts';

type Body = Record<string, unknown>;

/** One Kubernetes object as a file holds it. */
export type ObjectRecord = {
  body: Body;
  locate(path: DocumentPath): Citation;
  /** It came from a watch stream. A recording adds the time. */
  change?: { type: string; at?: number };
};

const MOST_LINES_QUOTED = 12;
const MOST_CHARACTERS_QUOTED = 8000;

const isMap = (value: unknown): value is Body => typeof value === 'object' && value !== null && !Array.isArray(value);

function* recordsIn(
  value: unknown,
  locate: (path: DocumentPath) => Citation,
  impliedKind: string | undefined,
): Generator<ObjectRecord> {
  const below =
    (...keys: DocumentPath) =>
    (path: DocumentPath): Citation =>
      locate([...keys, ...path]);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* recordsIn(item, below(index), impliedKind);
  } else if (!isMap(value)) {
    return;
  } else if (Array.isArray(value.items)) {
    yield* recordsIn(value.items, below('items'), kindOfItems(value.kind) ?? impliedKind);
  } else if (typeof value.type === 'string' && isMap(value.object)) {
    const change = { type: value.type, at: Date.parse(String(value.at)) || undefined };
    for (const record of recordsIn(value.object, below('object'), impliedKind)) yield { change, ...record };
  } else if (isMap(value.metadata) && typeof value.metadata.name === 'string' && (value.kind || impliedKind)) {
    yield { body: value.kind ? value : Object.assign(value, { kind: impliedKind }), locate };
  }
}

function kindOfItems(listKind: unknown): string | undefined {
  return typeof listKind === 'string' && listKind !== 'List' ? listKind.replace(/List$/, '') : undefined;
}

function isEmptyList({ value }: Document): boolean {
  return Array.isArray(value) ? value.length === 0 : value === null || (isMap(value) && 'items' in value);
}

/**
 * The objects in YAML or JSON text: single ones, Lists, bare arrays and watch streams.
 * `impliedKind` is for items that leave theirs out, as the API server's own lists do.
 */
export function parseObjectRecords(
  path: string,
  text: string,
  impliedKind?: string,
): { records: ObjectRecord[]; problem?: string } {
  if (text.trim() === '') return { records: [], problem: 'the file is empty' };
  const isJson = /^\s*[{[]|^null\b/.test(text.slice(0, 200));
  const { documents, problem } = isJson ? parseJsonDocuments(text) : parseYamlDocuments(text);
  const lineOf = lineIndex(text);
  const records = documents.flatMap((document) => {
    const locate = (fieldPath: DocumentPath): Citation => {
      const { start: opening, end } = document.rangeOf(fieldPath);
      // An item of a JSON array opens with a line that says nothing.
      const firstWord = text.slice(opening, Math.min(end, opening + 200)).search(/"?[^\s"[\]{},]/);
      if (firstWord < 0 && fieldPath.length > 0) return locate(fieldPath.slice(0, -1));
      const start = opening + Math.max(0, firstWord);
      const lines = text.slice(start, Math.min(end, start + MOST_CHARACTERS_QUOTED)).split('\n', MOST_LINES_QUOTED);
      const quote = lines.join('\n').trimEnd();
      return { path, line: lineOf(start), quote: text.slice(start + quote.length, end).trim() ? `${quote} …` : quote };
    };
    return [...recordsIn(document.value, locate, kindOfItems(document.listKind) ?? impliedKind)];
  });
  const holdsNothing = records.length === 0 && !documents.some(isEmptyList);
  return {
    records,
    problem: problem ?? (holdsNothing ? 'it holds no Kubernetes object; it may be cut short' : undefined),
  };
}
