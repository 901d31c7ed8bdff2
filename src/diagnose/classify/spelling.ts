export const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** One name looks like a slip for the other: they differ in one short stretch. Give each as its `lettersOf`. */
export function isNearly(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  const differing = Math.max(a.length, b.length) - head - tail;
  return shorter >= 3 && differing <= Math.min(4, Math.ceil(shorter / 4));
}
