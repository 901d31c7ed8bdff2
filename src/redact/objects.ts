import { holdsSecret, isSecretName, REDACTED } from './names.ts';
import { redactDeep } from './text.ts';

type Path = readonly (string | number)[];

const LAST_APPLIED = /last-applied|original(?:-diff)?$|objectset\.rio\.cattle\.io\/applied/;
const USUALLY_A_REFERENCE = /(?:secret|credentials?|ServiceAccountToken)$/i;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

/** Environment variables, extra arguments, headers and topology variables all take this form. */
const isSecretPair = ({ name, value }: Record<string, unknown>): boolean =>
  typeof name === 'string' &&
  isSecretName(name) &&
  leavesOf(value).some((leaf) => holdsSecret(name, String(leaf ?? '')));

const leavesOf = (value: unknown): unknown[] =>
  typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : [value];

const valueAt = (object: unknown, path: Path): unknown =>
  path.reduce((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], object);

/**
 * Whether a field, given by its path from the object's root, is secret. Pass the `object` too, or the `value` of a
 * variable cannot be judged by the `name` beside it.
 */
export function isSecretField(kind: string, path: Path, object?: unknown): boolean {
  if (isSecretByPlace(kind, path)) return true;
  const isInPair = (key: string | number, index: number): boolean => {
    const pair = key === 'value' && valueAt(object, path.slice(0, index));
    return isRecord(pair) && isSecretPair(pair);
  };
  if (path.some(isInPair)) return true;
  if (typeof path.at(-1) === 'number' && typeof valueAt(object, path) === 'string') {
    return valueAt(redactDeep(valueAt(object, path.slice(0, -1))), path.slice(-1)) === REDACTED;
  }
  const last = String(path.at(-1));
  return isSecretName(last) && (!USUALLY_A_REFERENCE.test(last) || holdsSecret(last, 'name'));
}

function hasSecretPlace(kind: string, path: Path, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return isSecretByPlace(kind, path);
  return Object.entries(value).some(([key, item]) => hasSecretPlace(kind, [...path, key], item));
}

/** The quote of a field, which leaves out what would show that it is secret, such as the object's kind. */
export function redactQuote(quote: string, kind: string, path: Path, object: unknown): string {
  const [key] = quote.split(':', 1);
  if (isSecretField(kind, path, object)) return typeof path.at(-1) === 'number' ? REDACTED : `${key}: ${REDACTED}`;
  // An absent field is cited by the nearest one above it.
  const absentFrom = path.findIndex((_, index) => valueAt(object, path.slice(0, index + 1)) === undefined);
  const cited = absentFrom < 0 ? path : path.slice(0, absentFrom);
  return hasSecretPlace(kind, cited, valueAt(object, cited)) ? `${key}: …` : quote;
}

function isSecretByPlace(kind: string, path: Path): boolean {
  const [first, second, third] = path;
  if (kind === 'Secret') {
    if (first === 'data' || first === 'stringData') return true;
    return first === 'metadata' && second === 'annotations' && LAST_APPLIED.test(String(third));
  }
  // Bootstrap providers put these at several depths: in a config, a template and a control plane.
  if (path.at(-3) === 'files') return path.at(-1) === 'content';
  if (path.at(-4) === 'files' && path.at(-2) === 'contents') return path.at(-1) === 'inline';
  if (kind === 'Route') return path.join('.') === 'spec.tls.key';
  if (/password$/i.test(String(path.at(-2)))) return path.at(-1) === 'value';
  return path.at(-1) === 'additionalConfig' && path.includes('ignition');
}

/** A copy of a Kubernetes object, or of a List of them, that is safe to store. Keys are kept. */
export function redactObject<T>(object: T): T {
  return redactDeep(blank(object, '', [])) as T;
}

/** An annotation such as last-applied holds a copy of the object, whose secrets are in the same places. */
function blankCopy(json: string, kind: string): string {
  try {
    const copy: unknown = JSON.parse(json);
    const blanked = JSON.stringify(blank(copy, kind, []));
    return blanked === JSON.stringify(copy) ? json : blanked;
  } catch {
    return json;
  }
}

function blankLeaf(value: unknown, kind: string, path: Path): unknown {
  if (value === null || value === '') return value;
  if (isSecretByPlace(kind, path)) return REDACTED;
  if (typeof value === 'number') return /password$/i.test(String(path.at(-1))) ? REDACTED : value;
  return path.at(-2) === 'annotations' && typeof value === 'string' && value[0] === '{'
    ? blankCopy(value, kind)
    : value;
}

function blank(value: unknown, kind: string, path: Path): unknown {
  if (Array.isArray(value)) return value.map((item, index) => blank(item, kind, [...path, index]));
  if (!isRecord(value)) return blankLeaf(value, kind, path);
  // An object inside another, or an item of a typed List, starts a path of its own.
  if (path.length === 2 && path[0] === 'items' && kind === 'SecretList') return blank(value, 'Secret', []);
  const isObject =
    typeof value.kind === 'string' && (path.length === 0 || 'metadata' in value || value.kind === 'Secret');
  const [ownKind, ownPath] = isObject ? [String(value.kind), []] : [kind, path];
  const copy = Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, blank(item, ownKind, [...ownPath, key])]),
  );
  return isSecretPair(value) ? { ...copy, value: REDACTED } : copy;
}
