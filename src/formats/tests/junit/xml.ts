import { embeddedLine, type Line, lineCounter } from '../lines.ts';

/** Text as the file spells it, and the line on which it begins. It is decoded only if someone asks. */
export type RawText = { raw: string; line: number; cdata?: boolean };

export type XmlElement = {
  name: string;
  /** Everything between the name and the `>`. */
  tag: RawText;
  text: RawText[];
  children: XmlElement[];
  closed: boolean;
};

const TAG = /<(\/?)([A-Za-z_][\w:.-]*)((?:\s+[^\s=<>/"']+\s*=\s*(?:"[^"]*"|'[^']*')){0,1000})\s*(\/?)>/y;
const ATTRIBUTE = /\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const ENTITY = /&(?:#x([\da-fA-F]{1,6})|#(\d{1,7})|(amp|lt|gt|quot|apos));/g;
const NAMED: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const NEWLINE_ENTITY = /&#(?:x0*[aA]|0*10);/;
/** Each entity of a line is held in memory while it is decoded. */
const LONGEST_DECODED = 4e6;
const SECTIONS = [
  ['<![CDATA[', ']]>'],
  ['<!--', '-->'],
  ['<?', '?>'],
  ['<!', '>'],
] as const;

/**
 * The elements of a file, under a nameless root. A citation needs to tell a newline from `&#xA;`, which XML parsers
 * hide, and real reports are cut short or hold characters that XML forbids, so this keeps raw text and rejects nothing.
 */
export function scanXml(xml: string): XmlElement {
  const root: XmlElement = { name: '', tag: { raw: '', line: 1 }, text: [], children: [], closed: true };
  const open = [root];
  const lineAt = lineCounter(xml);
  let textFrom = 0;
  for (let at = xml.indexOf('<'); at >= 0; ) {
    const parent = open.at(-1) ?? root;
    TAG.lastIndex = at;
    const tag = TAG.exec(xml);
    const section = tag ? undefined : SECTIONS.find(([start]) => xml.startsWith(start, at));
    if (!tag && !section) {
      at = xml.indexOf('<', at + 1);
      continue;
    }
    if (at > textFrom) parent.text.push({ raw: xml.slice(textFrom, at), line: lineAt(textFrom) });
    if (section) {
      const [start, stop] = section;
      const found = xml.indexOf(stop, at + start.length);
      const end = found < 0 ? xml.length : found;
      if (stop === ']]>') parent.text.push({ raw: xml.slice(at + start.length, end), line: lineAt(at), cdata: true });
      textFrom = end + stop.length;
    } else if (tag) {
      const [whole, closing, name = '', raw = '', empty] = tag;
      if (closing) close(open, name);
      else {
        const element = { name, tag: { raw, line: lineAt(at) }, text: [], children: [], closed: Boolean(empty) };
        parent.children.push(element);
        if (!empty) open.push(element);
      }
      textFrom = at + whole.length;
    }
    at = xml.indexOf('<', textFrom);
  }
  open.at(-1)?.text.push({ raw: xml.slice(textFrom), line: lineAt(textFrom) });
  return root;
}

/** Also closes a few unclosed elements inside, such as an unescaped `<nil>`. */
function close(open: XmlElement[], name: string): void {
  const nearest = open.slice(-50);
  const index = nearest.findLastIndex((element) => element.name === name);
  if (index >= 0) for (const element of open.splice(index - nearest.length)) element.closed = true;
}

function decode(raw: string): string {
  if (!raw.includes('&')) return raw;
  return raw.slice(0, LONGEST_DECODED).replace(ENTITY, (entity, hex?: string, decimal?: string, name?: string) => {
    const code = hex ? Number.parseInt(hex, 16) : Number(decimal);
    return name ? (NAMED[name] ?? entity) : code <= 0x10ffff ? String.fromCodePoint(code) : entity;
  });
}

export function attributesOf({ tag }: XmlElement): Record<string, string | undefined> {
  const attributes: Record<string, string> = {};
  ATTRIBUTE.lastIndex = 0;
  for (let found = ATTRIBUTE.exec(tag.raw); found; found = ATTRIBUTE.exec(tag.raw)) {
    attributes[found[1] ?? ''] = decode(found[2] ?? found[3] ?? '');
  }
  return attributes;
}

export function attributeLines(path: string, { tag }: XmlElement, name: string): Line[] {
  const found = [...tag.raw.matchAll(ATTRIBUTE)].find((match) => match[1] === name);
  if (!found) return [];
  const raw = found[2] ?? found[3] ?? '';
  const before = tag.raw.slice(0, found.index + found[0].length - raw.length - 1);
  return linesOf(path, [{ raw, line: tag.line + before.split('\n').length - 1 }]);
}

export function linesOf(path: string, text: RawText[]): Line[] {
  const lines: Line[] = [];
  for (const { raw, line, cdata } of text) {
    if (raw.trim() === '') continue;
    raw.split('\n').forEach((physical, index) => {
      if (cdata) lines.push(embeddedLine(path, line + index, physical));
      else for (const part of physical.split(NEWLINE_ENTITY)) lines.push(decodedLine(path, line + index, part));
    });
  }
  return lines;
}

/** A quote keeps the entities whose decoding would make it read differently from the file: `&amp;lt;`, `\&#34;n`. */
function decodedLine(path: string, line: number, raw: string): Line {
  const printed = decode(raw);
  if (!raw.includes('\\&') && !raw.includes('&amp;')) return embeddedLine(path, line, printed);
  const parts = raw.slice(0, LONGEST_DECODED).split(/(\\(?:&#?\w+;)+(?=[ntr])|&amp;(?=#?\w+;))/);
  return embeddedLine(path, line, printed, parts.map((part, index) => (index % 2 ? part : decode(part))).join(''));
}
