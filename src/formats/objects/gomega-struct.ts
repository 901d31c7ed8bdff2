import type { Line } from '../tests/lines.ts';
import { Cited, recordOf } from './cited-tree.ts';
import type { ObjectRecord } from './object-records.ts';
import { withKind } from './printed-documents.ts';

type Token = { text: string; line: Line };

const START = /<\*?v\d\w*\.[A-Z]\w*(?: \| 0x[\da-f]+)?>:? ?\{$/;
const TOKEN = /"(?:[^"\\]|\\.)*"|<[^<>]{1,300}>:?|[[\]{},]|[A-Z]\w*: |[^\s[\]{},]+/g;
/** Go embeds these, so their fields belong to the struct around them. */
const EMBEDDED = /^(?:TypeMeta|LocalObjectReference|(?:Probe)?Handler|VolumeSource)$/;
const DEEPEST = 40;

/** `UID` is `uid` in the API, `APIVersion` is `apiVersion`, and `PodIP` is `podIP`. */
const jsonName = (field: string): string =>
  field === 'ObjectMeta' ? 'metadata' : field.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase());

function* tokensFrom(lines: readonly Line[], index: number): Generator<Token, undefined> {
  for (let at = index; at < lines.length; at++) {
    const line = lines[at] as Line;
    for (const [text] of line.text.matchAll(TOKEN)) if (text !== ',' && !text.startsWith('<')) yield { text, line };
  }
}

function scalarOf({ text }: Token): unknown {
  if (text === 'nil' || text.startsWith('0001-01-01T')) return undefined;
  return /^(?:"|-?\d+$|true$|false$)/.test(text) ? JSON.parse(text.replace(/\\[xaUv]/g, '?')) : text;
}

/** Throws where the dump is cut short or is not what it seemed. */
function readValue(first: Token, next: () => Token, depth: number): unknown {
  if (depth > DEEPEST || /^[\]}]|^Gomega$/.test(first.text)) throw new SyntaxError('not a whole struct');
  if (first.text === '[') {
    const items: unknown[] = [];
    for (let token = next(); token.text !== ']'; token = next()) items.push(readValue(token, next, depth + 1));
    return items;
  }
  if (first.text !== '{') return new Cited(scalarOf(first), first.line);
  const fields = new Map<string, unknown>();
  for (let token = next(); token.text !== '}'; token = next()) {
    if (token.text.startsWith('Gomega')) throw new SyntaxError('not a whole struct');
    const isMapKey = token.text.startsWith('"');
    const name = isMapKey ? String(scalarOf(token)) : token.text.replace(/: ?$/, '');
    if (isMapKey) next();
    const value = readValue(next(), next, depth + 1);
    if (EMBEDDED.test(name)) for (const [key, inner] of Object.entries(value as object)) fields.set(key, inner);
    else fields.set(isMapKey ? name : jsonName(name), value);
  }
  // metav1.Time wraps Go's time.
  return fields.size === 1 && fields.has('time') ? fields.get('time') : Object.fromEntries(fields);
}

/** The objects that Gomega printed whole as Go structs. It cuts one at 4,000 characters, which loses the status. */
export function parseGomegaStructs(lines: readonly Line[]): ObjectRecord[] {
  return lines.flatMap((line, index) => {
    if (!line.text.endsWith('{') || !START.test(line.text) || !lines[index + 1]?.text.includes('TypeMeta: ')) return [];
    const tokens = tokensFrom(lines, index + 1);
    const next = (): Token => tokens.next().value ?? { text: 'Gomega', line };
    try {
      return withKind(recordOf(readValue({ text: '{', line }, next, 0) as object, line), line.text);
    } catch {
      return [];
    }
  });
}
