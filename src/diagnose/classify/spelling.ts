const bare = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** One name looks like a slip for the other: they differ in punctuation, or in one short stretch. */
export function isNearly(first: string, second: string): boolean {
  const [a, b] = [bare(first), bare(second)];
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const differing = Math.max(a.length, b.length) - head - tail;
  return shorter >= 3 && differing <= Math.min(4, Math.ceil(shorter / 4));
}
