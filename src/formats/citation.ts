/** A place in a file, and the file's own text that begins on that line. `…` marks a cut. */
export type Citation = {
  path: string;
  line: number;
  quote: string;
  /** The part to keep if the quote is too long to show. It is cut only after redaction, which needs the whole text. */
  focus?: string | RegExp;
};

export function focused(citation: Citation, focus?: string | RegExp): Citation {
  return { ...citation, quote: citation.quote.trim(), focus };
}

/** The first of these lines that holds `needle`. */
export function citeLine(lines: readonly Citation[], needle: string | RegExp): Citation | undefined {
  const found = lines.find(({ quote }) => (typeof needle === 'string' ? quote.includes(needle) : needle.test(quote)));
  return found && focused(found, needle);
}
