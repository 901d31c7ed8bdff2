import { stripVTControlCharacters } from 'node:util';

/** Letters and digits only, so that colour and a file's own escaping do not matter. */
const bare = (text) =>
  stripVTControlCharacters(text)
    .replace(/&(#x?[\da-f]+|amp|lt|gt|quot|apos);|\\u[\da-f]{4}|\\[ntr]/gi, '')
    .replace(/[^a-z\d]/gi, '');

/** A citation is true when its quote begins on that line, and its pieces follow in order. */
export function isTrueCitation(files, { path, line, quote }) {
  const lines = String(files[path] ?? '').split('\n');
  const pieces = quote
    .split(/…|\[redacted\]/)
    .map(bare)
    .filter(Boolean);
  const text = lines
    .slice(line - 1, line + 60)
    .map(bare)
    .join('');
  let from = 0;
  return (
    pieces.length > 0 &&
    pieces.every((piece, index) => {
      const at = text.indexOf(piece, from);
      from = at + piece.length;
      return at >= 0 && (index > 0 || at < bare(lines[line - 1]).length);
    })
  );
}

function citationsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return 'quote' in value ? [value] : Object.values(value).flatMap(citationsIn);
}

export const falseCitationsIn = (report, files) =>
  citationsIn(report).filter((citation) => !isTrueCitation(files, citation));
