import type { Citation } from '../citation.ts';
import type { Line } from '../tests/lines.ts';
import { cite, dedent, indentOf, lineFrom, textOf } from '../tests/lines.ts';
import type { DocumentPath } from './document.ts';
import type { ObjectRecord } from './object-records.ts';
import { parseObjectRecords } from './object-records.ts';

const UNKNOWN = 'Unknown';
const TOP_LEVEL_KEY = /^(?:apiVersion|kind|metadata|spec|status|items|data|type):(?: |$)/;
const YAML_START = /(?:^\s*|: +)(?=(?:apiVersion: [\w./-]+|kind: [A-Z]\w+|metadata:)$)/;
const JSON_ON_ONE_LINE = /\{"(?:apiVersion|kind|metadata)":/;
const JSON_KEY = /^\s*"(?:apiVersion|kind|metadata)":/;
const NAMED_KIND = /<\*?v\d\w*\.([A-Z]\w*)[ >]|^\s*([A-Z][a-z]\w+):$/;
const TRUNCATED = 'Gomega truncated this representation';
/** Typed Go clients leave the kind empty, so an object printed from one is known by a field. */
const KIND_BY_FIELD = [
  ['Pod', 'spec', 'containers'],
  ['Node', 'status', 'nodeInfo'],
  ['Job', 'spec', 'backoffLimit'],
  ['Deployment', 'spec', 'progressDeadlineSeconds'],
  ['StatefulSet', 'spec', 'podManagementPolicy'],
  ['DaemonSet', 'status', 'desiredNumberScheduled'],
  ['PersistentVolumeClaim', 'spec', 'accessModes'],
] as const;

/** Gives an object that was printed without its kind the one that `heading` or its own fields show. */
export function withKind(record: ObjectRecord, heading: string): ObjectRecord[] {
  const { body } = record;
  if (body.kind && body.kind !== UNKNOWN) return [record];
  const [, typed, titled] = NAMED_KIND.exec(heading.slice(-300)) ?? [];
  const byField = KIND_BY_FIELD.find(([, part, key]) => Object.hasOwn(Object(body[part]), key))?.[0];
  const kind = typed ?? byField ?? titled;
  if (!kind) return [];
  const group = /^(?:Deployment|StatefulSet|DaemonSet)$/.test(kind)
    ? 'apps/v1'
    : kind === 'Job'
      ? 'batch/v1'
      : undefined;
  return [{ ...record, body: { ...body, kind, apiVersion: body.apiVersion ?? (byField && group) } }];
}

/** Where a citation into the lines' joined text lies in their file. What stands between two lines there is a cut. */
export function placed(lines: readonly Line[], { line, quote }: Citation): Citation {
  const first = lines[line - 1] ?? (lines[0] as Line);
  if (first.quote !== undefined) return cite(first);
  const [own = '', next] = quote.split('\n', 2).map((piece) => piece.trim());
  // A field that opens a block says nothing until its next line.
  const rest = next === undefined ? '' : /(?::|[{[>|]-?)$/.test(own) ? ` … ${next}` : ' …';
  return { path: first.path, line: first.line, quote: own + rest };
}

function recordsIn(block: Line[], heading: string): ObjectRecord[] {
  return parseObjectRecords('', textOf(block), UNKNOWN).records.flatMap(({ body, locate }) =>
    withKind({ body, locate: (path: DocumentPath) => placed(block, locate(path)) }, heading),
  );
}

function yamlAt(lines: readonly Line[], index: number): Line[] | undefined {
  const [first, second] = [lines[index], lines[index + 1]];
  const start = first && first.text.length < 500 ? YAML_START.exec(first.text) : undefined;
  if (!first || !second || !start) return undefined;
  const opening = lineFrom(first, start.index + start[0].length);
  // After a logger's prefix, only the next line shows the margin.
  const hasPrefix = first.text.slice(0, start.index).trim() !== '';
  const margin = hasPrefix ? indentOf(second.text) - (opening.text === 'metadata:' ? 2 : 0) : indentOf(first.text);
  const seen = new Set([opening.text.split(':')[0]]);
  let end = index + 1;
  for (; end < lines.length; end++) {
    const { text } = lines[end] as Line;
    const inside = text.slice(Math.max(0, margin));
    if (text.trim() === '' || indentOf(text) > margin || (indentOf(text) === margin && inside.startsWith('- ')))
      continue;
    const key = indentOf(text) === margin ? TOP_LEVEL_KEY.exec(inside)?.[0].split(':')[0] : undefined;
    if (!key || seen.has(key)) break;
    seen.add(key);
  }
  return [opening, ...dedent(lines.slice(index + 1, end), Math.max(0, margin))];
}

/** Indented JSON whose opening brace ends this line. */
export function jsonAt(lines: readonly Line[], index: number, firstKey: RegExp): Line[] | undefined {
  const [first, second] = [lines[index], lines[index + 1]];
  if (!first?.text.endsWith('{') || !second || !firstKey.test(second.text)) return undefined;
  let end = index + 1;
  while (end < lines.length && indentOf(lines[end]?.text ?? '') >= indentOf(second.text)) end++;
  const closing = lines[end]?.text.trim().startsWith('}') ? [{ ...(lines[end] as Line), text: '}' }] : [];
  return [lineFrom(first, first.text.length - 1), ...lines.slice(index + 1, end), ...closing];
}

function oneLineJson(line: Line): Line[] | undefined {
  const start = line.text.search(JSON_ON_ONE_LINE);
  return start < 0 ? undefined : [{ ...line, text: line.text.slice(start, line.text.lastIndexOf('}') + 1) }];
}

/** The objects that stand as YAML or JSON among other lines. One that was cut short is left out: its status is unknown. */
export function parsePrintedDocuments(lines: readonly Line[]): ObjectRecord[] {
  const records: ObjectRecord[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    const block = jsonAt(lines, index, JSON_KEY) ?? yamlAt(lines, index) ?? oneLineJson(line);
    if (!block) continue;
    const heading = NAMED_KIND.test(line.text.slice(0, 300)) ? line.text : (lines[index - 1]?.text ?? '');
    const isCut = lines.slice(index, index + block.length + 1).some(({ text }) => text.includes(TRUNCATED));
    for (const record of isCut ? [] : recordsIn(block, heading)) records.push(record);
    index += block.length - 1;
  }
  return records;
}
