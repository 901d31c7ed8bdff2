import { stripVTControlCharacters } from 'node:util';
import { REDACTED } from './names.ts';
import { redactText } from './text.ts';

export type Row = { line: number; text: string };

/** Redacts rows as one text. A secret that spans rows joins them, so each redacted row is matched to its number again. */
export function redactRows(rows: readonly Row[]): Row[] {
  const plain = rows.map(({ text }) => stripVTControlCharacters(text));
  const redacted = redactText(plain.join('\n')).split('\n');
  let next = 0;
  return rows.map(({ line }, index) => {
    const text = redacted[next];
    const hasJoinedRows = rows.length - index > redacted.length - next;
    const isSwallowed = hasJoinedRows && !plain[index]?.startsWith(text?.split(REDACTED)[0] ?? '');
    if (text === undefined || isSwallowed) return { line, text: REDACTED };
    next++;
    return { line, text };
  });
}

const OPENS_A_BLOCK = /PRIVATE KEY|(?:[dD]ata:|: [|>][-+\d]{0,2})\r?$/;

/** The numbers of the lines that are secret only by the lines around them, and so may never be quoted alone. */
export function linesWithinSecrets(rows: readonly Row[]): Set<number> {
  if (!rows.some(({ text }) => OPENS_A_BLOCK.test(text))) return new Set();
  const together = redactRows(rows);
  const hidden = rows.filter((row, index) => together[index]?.text !== redactRows([row])[0]?.text);
  return new Set(hidden.map(({ line }) => line));
}
