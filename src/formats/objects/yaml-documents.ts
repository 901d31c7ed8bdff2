import type { Event } from 'js-yaml';
import { constructFromEvents, EVENT_ID, getScalarValue, parseEvents, YAMLException } from 'js-yaml';
import type { Document, DocumentPath, Documents, Range } from './document.ts';
import { DEEPEST_NESTING } from './document.ts';

const LIMITS = { maxDepth: DEEPEST_NESTING, maxAliases: 100 };
const HIGHEST_ALIAS_EXPANSION = 100;
const SMALL_FILE = 32_768;
const DOCUMENT_SEPARATOR = /^---[ \t]*\r?$/gm;
const LIST_ITEMS = /^items:[ \t]*\r?\n(?=- )/m;
const TOP_LEVEL_KEY = /^[a-zA-Z]/gm;
const LIST_ITEM = /^- /gm;
// Half of a dumped object is the field ownership tree, which no rule reads.
const OWNED_FIELDS = /^( +)fieldsV1:\r?\n(?:\1 .*\r?\n)+/gm;

type Piece = { text: string; offset: number; isItem?: boolean; listKind?: string };

/** The index just past the node that starts at `index`. */
function skipNode(events: Event[], index: number): number {
  let depth = 0;
  let at = index;
  do {
    const type = events[at++]?.type;
    if (type === EVENT_ID.MAPPING || type === EVENT_ID.SEQUENCE) depth++;
    if (type === EVENT_ID.POP) depth--;
  } while (depth > 0 && at < events.length);
  return at;
}

function findChild(source: string, events: Event[], parent: number, key: string | number): Range | undefined {
  const isMap = events[parent]?.type === EVENT_ID.MAPPING;
  if (!isMap && events[parent]?.type !== EVENT_ID.SEQUENCE) return undefined;
  for (let at = parent + 1, index = 0; at < events.length && events[at]?.type !== EVENT_ID.POP; index++) {
    const event = events[at];
    const value = isMap ? skipNode(events, at) : at;
    const found = isMap ? event?.type === EVENT_ID.SCALAR && getScalarValue(source, event) === key : index === key;
    if (found) return { start: at, end: value };
    at = skipNode(events, value);
  }
  return undefined;
}

function rangeIn(source: string, events: Event[], path: DocumentPath): Range {
  let found: Range = { start: 1, end: 1 };
  for (const key of path) {
    const child = findChild(source, events, found.end, key);
    if (!child) break;
    found = child;
  }
  const scalars = events
    .slice(found.start, skipNode(events, found.end))
    .filter((event) => event.type === EVENT_ID.SCALAR)
    .filter((event) => event.valueStart >= 0);
  const lastEnd = scalars.at(-1)?.valueEnd ?? 0;
  const lineEnd = source.indexOf('\n', lastEnd - 1);
  return { start: scalars[0]?.valueStart ?? 0, end: lineEnd < 0 ? source.length : lineEnd };
}

/** The text without its ownership trees, and a way back from its offsets to the file's. */
function trimmed(text: string, offset: number): { source: string; inFile(at: number): number } {
  const cuts: { at: number; length: number }[] = [];
  let removed = 0;
  const source = text.replace(OWNED_FIELDS, (tree: string, _: string, at: number) => {
    cuts.push({ at: at - removed, length: tree.length });
    removed += tree.length;
    return '';
  });
  return { source, inFile: (at) => cuts.reduce((sum, cut) => (cut.at <= at ? sum + cut.length : sum), at + offset) };
}

/** A few aliases of aliases, or one of itself, make a value that no later reader could finish walking. */
export function checkAliasExpansion(whole: unknown, written: number): void {
  let room = written * HIGHEST_ALIAS_EXPANSION;
  function visit(value: unknown, depth: number): void {
    room -= typeof value === 'string' ? value.length + 1 : 1;
    if (room < 0 || depth > DEEPEST_NESTING) {
      throw new YAMLException(`its aliases expand past ${HIGHEST_ALIAS_EXPANSION} times its size, or nest too deep`);
    }
    if (typeof value === 'object' && value !== null) for (const item of Object.values(value)) visit(item, depth + 1);
  }
  visit(whole, 0);
}

function parsed({ text, offset, isItem }: Piece): Document {
  // An item's dash counts as indentation.
  const { source, inFile } = trimmed(isItem ? ` ${text.slice(1)}` : text, offset);
  const events = parseEvents(source, LIMITS);
  const [value] = constructFromEvents(events, { ...LIMITS, source, json: true });
  if (events.some(({ type }) => type === EVENT_ID.ALIAS)) checkAliasExpansion(value, source.length);
  return {
    value,
    rangeOf(path: DocumentPath): Range {
      const { start, end } = rangeIn(source, events, path);
      return { start: inFile(start), end: inFile(end) };
    },
  };
}

/** Keeps a copy of the value in a fraction of the memory that the parser's takes, and parses again if it is cited. */
function compacted(piece: Piece): Document {
  const value = JSON.parse(JSON.stringify(parsed(piece).value ?? null));
  let cited: Document | undefined;
  return {
    value,
    rangeOf(path: DocumentPath): Range {
      cited ??= parsed(piece);
      return cited.rangeOf(path);
    },
  };
}

function cutAt(pattern: RegExp, { text, offset }: Piece): Piece[] {
  const starts = [0, ...Array.from(text.matchAll(pattern), (match) => match.index)];
  return starts.map((start, index) => ({ text: text.slice(start, starts[index + 1]), offset: offset + start }));
}

/** A List is parsed an item at a time: memory stays small, and a bad item costs only itself. */
function itemsOf(piece: Piece): Piece[] {
  const header = LIST_ITEMS.exec(piece.text);
  if (!header) return [piece];
  const start = header.index + header[0].length;
  TOP_LEVEL_KEY.lastIndex = start;
  const end = TOP_LEVEL_KEY.exec(piece.text)?.index;
  const listKind = /^kind: *(\w+)/m.exec(piece.text)?.[1];
  return cutAt(LIST_ITEM, { text: piece.text.slice(start, end), offset: piece.offset + start })
    .slice(1)
    .map(({ text, offset }) => ({ text, offset, isItem: true, listKind }));
}

export function parseYamlDocuments(text: string): Documents {
  const documents: Document[] = [];
  let problem: string | undefined;
  for (const piece of cutAt(DOCUMENT_SEPARATOR, { text, offset: 0 }).flatMap(itemsOf)) {
    if (!/^[ \t]*[^\s#-]|^- /m.test(piece.text)) continue;
    try {
      documents.push({ listKind: piece.listKind, ...(text.length < SMALL_FILE ? parsed : compacted)(piece) });
    } catch (error) {
      problem ??= `malformed YAML: ${(error as { reason?: string }).reason ?? String(error)}`;
    }
  }
  return { documents, problem };
}
