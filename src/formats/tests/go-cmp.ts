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
  let quoted = false;
  for (const [index, citation] of lines.entries()) {
    const text = texts[index] ?? '';
    if (text === '' && !quoted) continue;
    // In a `"""` block a YAML list item begins with `- ` too. Only a sign has a tab after it, or else stands first.
    const signed = (quoted && hasTabs ? /^ *([-+]) (?=\t)|^ *([-+])$/ : quoted ? /^([-+]) / : /^ *([-+])(?: |$)/).exec(
      text,
    );
    const row = { sign: signed?.[1] ?? signed?.[2] ?? '', text: text.slice(signed?.[0].length ?? 0), citation };
    const bare = row.text.trim();
    rows.push(row);
    if (/^"""[,)]?$/.test(bare)) quoted = !quoted;
    else if (!quoted) {
      const closes = /^[})]/.test(bare);
      depth += Number(/[{(]$/.test(bare)) - Number(closes);
      if (closes && depth <= 0 && row.sign !== '-') break;
    }
  }
  return rows;
}

function sideOf(rows: Row[], otherSign: string): string {
  let side = '';
  let form: 'value' | 'lines' | 'chunks' = 'value';
  let joint = '';
  let tabs = 0;
  const own = rows.filter(({ sign }) => sign !== otherSign);
  own.forEach(({ text }, index) => {
    const bare = text.trim();
    if (ELISION.test(text)) side += side.endsWith('\n') ? GAP.slice(1) : GAP;
    else if (/^"""[,)]?$/.test(bare)) {
      form = form === 'lines' ? 'value' : 'lines';
      tabs = text.split('\t').length - 1;
    } else if (form === 'lines') side += `${tabs > 0 ? text.replace(new RegExp(`^ *\t{1,${tabs}}`), '') : text}\n`;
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
