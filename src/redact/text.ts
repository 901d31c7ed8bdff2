import { hasColour, redactAsShown } from './colour.ts';
import { redactBootstrapFiles, redactSecretManifests } from './manifests.ts';
import { holdsSecret, REDACTED } from './names.ts';
import { redactPairs } from './pairs.ts';
import { redactShapes } from './shapes.ts';

const SHORTEST_WITH_A_SECRET = 7;

const redactPlain = (text: string): string =>
  redactPairs(redactShapes(redactBootstrapFiles(redactSecretManifests(text))));

/** Each secret becomes `[redacted]`. All else stays byte for byte, since quotes are checked against their files. */
export function redactText(text: string): string {
  if (text.length < SHORTEST_WITH_A_SECRET) return text;
  // A change of colour may also be all that parts a token from the word before it.
  return hasColour(text) ? redactShapes(redactAsShown(text, redactPlain)) : redactPlain(text);
}

/** A copy of a JSON value with every string redacted, by its own text or by the key that it is under. */
export function redactDeep<T>(value: T): T {
  return redactUnder('', value) as T;
}

function redactUnder(key: string, value: unknown): unknown {
  if (typeof value === 'string') return holdsSecret(key, value) ? REDACTED : redactText(value);
  if (Array.isArray(value)) return value.map((item, index) => redactUnder(flagOf(value[index - 1], item), item));
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, redactUnder(name, item)]));
}

/** In a list of arguments, the flag that an item is the value of. */
const flagOf = (before: unknown, item: unknown): string =>
  typeof before === 'string' && /^--[\w-]+$/.test(before) && typeof item === 'string' && item[0] !== '-' ? before : '';
