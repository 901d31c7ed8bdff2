/** An error with its ids, numbers and generated names masked, so that its repeats compare equal. */
export function withoutVolatileParts(text: string): string {
  return text.slice(0, 2000).replace(/[\w.-]+/g, (word) => (/\d/.test(word) ? '*' : word));
}

/** The innermost part of a wrapped Go error, which is the same wherever it is met. */
export function innermost(text: string): string {
  const parts = (text.trim().split('\n', 1)[0] ?? '').split(': ');
  const start = parts.findLastIndex((_, index) => parts.slice(index).join(': ').length >= 24);
  return withoutVolatileParts(parts.slice(Math.max(0, start)).join(': ')).slice(0, 120);
}
