import type { Citation } from '../citation.ts';

export type GoCmpDiff = {
  /** The first argument's side and the second's, with a `…` line at each elision. Fragments, so not valid YAML. */
  minus: string;
  plus: string;
  removed: Citation[];
  added: Citation[];
};

type Row = { sign: string; text: string; citation: Citation };

const HEADING = /^.*?(?:to be comparable, diff|\(-\w+,? \+\w+\)):/;
const ELISION = /^\s*\.\.\. \/\/ .*\b(?:identical|ignored|removed|inserted|modified)\b/;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U([\da-f]{8})|(&#34;|&quot;|.))/g;
const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r', '&#34;': '"', '&quot;': '"' };
const SIGN = /^ *([-+])(?: |$)/;
const QUOTES = /^\s*"""[,)]?$/;
const GAP = '\n…\n';

/** Rebuilds both sides of the first go-cmp diff in these lines. */
export function parseGoCmp(lines: Citation[]): GoCmpDiff {
  const rows = rowsOf(lines);
  const cited = (sign: string): Citation[] =>
    rows.filter((row) => row.sign === sign && !ELISION.test(row.text)).map(({ citation }) => citation);
  return { minus: sideOf(rows, '+'), plus: sideOf(rows, '-'), removed: cited('-'), added: cited('+') };
}

function rowsOf(lines: Citation[]): Row[] {
  // go-cmp picks U+00A0 for its blanks at random, to discourage parsing.
  const texts = lines.map(({ quote }) => quote.replaceAll('\u00a0', ' ').replace(HEADING, '').trimEnd());
  const hasTabs = texts.some((text) => text.includes('\t'));
  const rows: Row[] = [];
  let depth = 0;
  let blockMargin: number | undefined;
  for (const [index, citation] of lines.entries()) {
    const text = texts[index] ?? '';
    if (blockMargin !== undefined && !QUOTES.test(text)) {
      rows.push({ ...blockRow(text, blockMargin, hasTabs), citation });
      continue;
    }
    if (text === '') continue;
    const [mark = '', sign = ''] = SIGN.exec(text) ?? [];
    const bare = text.slice(mark.length).trim();
    rows.push({ sign, text: bare, citation });
    if (QUOTES.test(bare)) blockMargin = blockMargin === undefined ? text.indexOf('"') : undefined;
    const closes = /^[})]/.test(bare);
    depth += Number(/[{(]$/.test(bare)) - Number(closes);
    if (closes && depth <= 0 && sign !== '-') break;
  }
  return rows;
}

/** A YAML list item begins with `- ` too. A sign stands left of the block, or in a flattened paste has a tab after it. */
function blockRow(text: string, margin: number, hasTabs: boolean): Pick<Row, 'sign' | 'text'> {
  const [mark = '', sign = ''] = SIGN.exec(text) ?? [];
  if (margin > 0) return { sign: text.indexOf(sign) < margin ? sign : '', text: text.slice(margin) };
  const isSign = !hasTabs || text[mark.length] === '\t';
  return isSign ? { sign, text: text.slice(mark.length).replace(/^\t+/, '') } : { sign: '', text };
}

function sideOf(rows: Row[], otherSign: string): string {
  let side = '';
  let form: 'value' | 'lines' | 'chunks' = 'value';
  let joint = '';

  const own = rows.filter(({ sign }) => sign !== otherSign);
  own.forEach(({ text }, index) => {
    const bare = text.trim();
    if (ELISION.test(text)) side += side.endsWith('\n') ? GAP.slice(1) : GAP;
    else if (QUOTES.test(bare)) form = form === 'lines' ? 'value' : 'lines';
    else if (form === 'lines') side += `${text}\n`;
    else if (form === 'chunks' && bare.startsWith('}, "')) {
      form = 'value';
      side += side.endsWith('\n') ? '' : '\n';
    } else if (form === 'chunks') side += unquoted(bare.replace(/,$/, '')) + joint;
    else if (/(?:strings|bytes)\.Join\(\{$/.test(bare)) {
      form = 'chunks';
      joint = joinerAfter(own, index);
      side += bare.replace(/(?:strings|bytes)\.Join\(\{$/, '');
    } else if (!/^[()],?$/.test(bare)) side += `${bare}\n`;
  });
  return side.replace(/^\n|\n$/g, '');
}

function joinerAfter(rows: Row[], from: number): string {
  for (let index = from; index < rows.length; index++) {
    const joiner = /^\s*\}, (".*")\)/.exec(rows[index]?.text ?? '')?.[1];
    if (joiner) return unquoted(joiner);
  }
  return '';
}

function unquoted(literal: string): string {
  if (literal.startsWith('`')) return literal.slice(1, -1);
  return literal.replace(/^"|"$/g, '').replace(ESCAPE, (_, byte, short, long, letter: string = '') => {
    const code = Number.parseInt(byte ?? short ?? long, 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : (ESCAPED[letter] ?? letter);
  });
}
