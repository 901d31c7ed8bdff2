import { redactBootstrapFiles, redactSecretManifests } from './manifests.ts';
import { holdsSecret, REDACTED } from './names.ts';
import { redactPairs } from './pairs.ts';
import { AS_SHOWN, applies, redactAs, URL_DECODED, WITHOUT_LINE_PREFIXES } from './readings.ts';
import { redactShapes } from './shapes.ts';

/** With what shows that it is one. */
export const LONGEST_SECRET = 20_000;
const SHORTEST_WITH_A_SECRET = 7;

const redactValues = (text: string): string => redactPairs(redactShapes(text));

function redactPlain(text: string): string {
  const redacted = redactValues(redactBootstrapFiles(redactSecretManifests(text)));
  // Only the words that are encoded are read again.
  return applies(URL_DECODED, redacted)
    ? redacted.replace(/[^\s"']+/g, (word) => (word.includes('%') ? redactAs(URL_DECODED, word, redactValues) : word))
    : redacted;
}

const redactLines = (text: string): string => redactAs(WITHOUT_LINE_PREFIXES, text, redactPlain);

/** Each secret becomes `[redacted]`. All else stays byte for byte, since quotes are checked against their files. */
export function redactText(text: string): string {
  if (text.length < SHORTEST_WITH_A_SECRET) return text;
  // A change of colour may also be all that parts a token from the word before it.
  return applies(AS_SHOWN, text) ? redactShapes(redactAs(AS_SHOWN, text, redactLines)) : redactLines(text);
}

/** A copy of a JSON value with every string redacted, by its own text or by the key that it is under. */
export function redactDeep<T>(value: T): T {
  return redactUnder('', value) as T;
}

function redactUnder(key: string, value: unknown): unknown {
  if (typeof value === 'string') return holdsSecret(key, value) ? REDACTED : redactText(value);
  if (Array.isArray(value)) return value.map((item, index) => redactUnder(flagOf(value, index) ?? key, item));
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, redactUnder(name, item)]));
}

/** In a list of arguments, the flag that an item is the value of. A short flag is given its long name. */
function flagOf(list: readonly unknown[], index: number): string | undefined {
  const [before, item] = [list[index - 1], list[index]];
  if (typeof before !== 'string' || typeof item !== 'string' || item[0] === '-') return undefined;
  const command = list.slice(0, 3);
  if (before === '-p' && (command.includes('login') || command.includes('sshpass'))) return '--password';
  if (/^(?:-u|--user)$/.test(before) && /^(?!system:)[a-zA-Z][^:]*:/.test(item)) return '--password';
  return /^--?[\w-]+$/.test(before) ? before : undefined;
}
