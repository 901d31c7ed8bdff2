import { parseGoDuration } from '../formats/go-duration.ts';
import { InputError } from '../sources/input-error.ts';

/** Milliseconds, or text as Go writes it: `90s`, `5m`, `1h30m`. */
export type Duration = number | string;

export function milliseconds(duration: Duration, name: string): number {
  const value = typeof duration === 'number' ? duration : parseGoDuration(duration === '0' ? '0s' : duration);
  if (value !== undefined && value >= 0) return value;
  throw new InputError(`The ${name} "${duration}" is not a duration. Write it with a unit, such as 90s or 5m.`);
}
