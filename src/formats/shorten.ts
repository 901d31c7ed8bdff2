/**
 * Cuts long text to about `length` characters: the part around `focus`, or else its two ends, since a Go error says
 * most at its end. Cuts fall on blanks where there are any, so that no escape sequence is split.
 */
export function shorten(text: string, length: number, focus?: string | RegExp): string {
  if (text.length <= length) return text;
  const blankBefore = (limit: number, floor: number): number => {
    const blank = text.lastIndexOf(' ', limit);
    return blank > floor ? blank : limit;
  };
  const at = typeof focus === 'string' ? text.indexOf(focus) : focus ? text.search(focus) : -1;
  const headEnd = blankBefore(Math.floor(at < 0 ? length * 0.3 : length * 0.1), 0);
  const wanted = at < 0 ? text.length - Math.floor(length * 0.7) : at - Math.floor(length * 0.15);
  const start = wanted <= headEnd ? 0 : blankBefore(wanted, Math.max(headEnd, wanted - 60));
  const end = start + length >= text.length ? text.length : blankBefore(start + length, start);
  const body = `${text.slice(start, end).trim()}${end < text.length ? ' …' : ''}`;
  return start === 0 ? body : `${text.slice(0, headEnd)} … ${body}`;
}
