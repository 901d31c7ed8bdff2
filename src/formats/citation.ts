/** A place in a file, and the file's own text that begins on that line. `…` marks a cut. */
export type Citation = { path: string; line: number; quote: string };

const LONGEST_QUOTE = 320;

/** Cuts a long quote down to the part around `focus`, or else to its two ends, where Go errors say most. */
export function focused(citation: Citation, focus?: string | RegExp): Citation {
  const text = citation.quote.trim();
  if (text.length <= LONGEST_QUOTE) return { ...citation, quote: text };
  const at = typeof focus === 'string' ? text.indexOf(focus) : focus ? text.search(focus) : -1;
  // Cuts fall on blanks, so that neither an escape sequence nor a secret is split and left unrecognisable.
  const upTo = (limit: number): number => Math.max(0, text.lastIndexOf(' ', limit));
  const onFrom = (start: number): number => (text.includes(' ', start) ? text.indexOf(' ', start) + 1 : text.length);
  const start = at < 0 ? onFrom(text.length - LONGEST_QUOTE / 2) : upTo(Math.max(0, at - 60));
  const head = text.slice(0, upTo(at < 0 ? LONGEST_QUOTE / 2 : 50));
  const from = start <= head.length + 1 ? 0 : start;
  const to = from + LONGEST_QUOTE >= text.length ? text.length : upTo(from + LONGEST_QUOTE);
  const body = `${text.slice(from, to).trim()}${to < text.length ? ' …' : ''}`;
  return { ...citation, quote: from === 0 ? body : `${head} … ${body}` };
}

/** The first of these lines that holds `needle`. */
export function citeLine(lines: readonly Citation[], needle: string | RegExp): Citation | undefined {
  const found = lines.find(({ quote }) => (typeof needle === 'string' ? quote.includes(needle) : needle.test(quote)));
  return found && focused(found, needle);
}
