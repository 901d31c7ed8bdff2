import { REDACTED } from './names.ts';

// A colour code as it is printed, as YAML, JSON, Go or XML spell it, or the mark that a quote has in its place.
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with one
const COLOUR = /(?:[\u001b\uFFFD]|\\{1,4}(?:e|u001b|x1b|033))\[[\d;]{0,20}m|…(?=\S)/gi;

export const hasColour = (text: string): boolean => text.search(COLOUR) >= 0;

/** Redacts the text as a terminal shows it, since loggers colour a field's name, and keeps the codes around secrets. */
export function redactAsShown(text: string, redact: (plain: string) => string): string {
  const plain = text.replace(COLOUR, '');
  const redacted = redact(plain);
  if (redacted === plain) return text;

  const codes = text.matchAll(COLOUR);
  let code = codes.next().value;
  let shift = 0;
  /** The length of the codes that stand before an offset in `plain`. Offsets must rise. */
  function shiftBefore(offset: number): number {
    for (; code && code.index - shift < offset; code = codes.next().value) shift += code[0].length;
    return shift;
  }
  let end = 0;
  const pieces = redacted.split(REDACTED).map((kept, index, all) => {
    const start = index === all.length - 1 ? plain.length - kept.length : plain.indexOf(kept, end);
    end = start + kept.length;
    return text.slice(start + shiftBefore(start), end + shiftBefore(end + 1));
  });
  return pieces.join(REDACTED);
}
