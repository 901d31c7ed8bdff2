import { maskLine } from '../../formats/volatile/mask.ts';
import { redactText } from '../../redact/text.ts';

/** An error with its ids, numbers and generated names masked, so that its repeats compare equal. */
export const withoutVolatileParts = (text: string): string => maskLine(text.slice(0, 2000));

/** The innermost part of a wrapped Go error, which is the same wherever it is met. */
export function innermost(text: string): string {
  const parts = withoutVolatileParts(redactText(text).trim().split('\n', 1)[0] ?? '').split(': ');
  const wordsIn = (start: number): number =>
    parts
      .slice(start)
      .join(' ')
      .replace(/<\w+>|(?<![^\s>])[^\s/]*\/\S*/g, '')
      .match(/[a-z]{2,}/gi)?.length ?? 0;
  return parts
    .slice(
      Math.max(
        0,
        parts.findLastIndex((_, index) => wordsIn(index) >= 4),
      ),
    )
    .join(': ')
    .slice(0, 120);
}
