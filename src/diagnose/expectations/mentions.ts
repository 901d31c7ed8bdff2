import type { Objects } from '../../evidence/objects/objects.ts';
import type { ObjectRef, Resource } from '../../evidence/objects/resource.ts';

/** An object as prose names it. The kind is the words before the name, which may be anything. */
export type Mention = { words: string[]; namespace?: string; name: string };

const NAME = '[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?';
const TOKEN = new RegExp(`^[("'\\[{]*(?:([A-Za-z][\\w.]{0,62})[/=:]["']?)??(?:(${NAME})/)?(${NAME})[)"'\\]},.:;]*$`);
const MOST_WORDS = 400;

const GONE = /\b(?:delet(?:ed|ion)|removed|gone|disappear|terminated?|not (?:to )?exist|be ?not ?found)\b/i;

/** A step may delete one thing in order to wait for another to be ready. */
export const wantsGone = (said: string): boolean =>
  GONE.test(said) ||
  (/\b(?:delet|terminat)\w+/i.test(said) && !/ready|available|running|recreat|replac|healthy|rollout/i.test(said));

const sameKind = (resource: Resource, word: string): boolean =>
  [resource.kind, `${resource.kind}s`].some((kind) => kind.toLowerCase() === word.toLowerCase().split('.')[0]);

/** The kinds that the words before a name could spell: `Machine Deployment` is one kind, and so is `Deployment`. */
function spellings(words: string[]): string[] {
  return [3, 2, 1].map((count) =>
    words
      .slice(-count)
      .join('')
      .replace(/[^\w.]/g, ''),
  );
}

/** Everything in `text` that could name an object: `ns/name`, `Kind/name`, a quoted name, or a word after a kind. */
function mentionsIn(text: string): Mention[] {
  const words = text.split(/(?:\s|\\n)+/, MOST_WORDS);
  return words.flatMap((word, index) => {
    const [, kind, namespace, name] = TOKEN.exec(word) ?? [];
    const before = words.slice(Math.max(0, index - 3), index);
    return name ? [{ words: kind ? [kind] : before, namespace, name }] : [];
  });
}

async function resolve(
  { words, namespace, name }: Mention,
  objects: Objects,
  namespaces: string[],
): Promise<Resource | undefined> {
  const kinds = spellings(words);
  const named = await objects.list({ name });
  // `pod/web` reads like a namespace and a name.
  const [asKind] = namespace ? named.filter((resource) => sameKind(resource, namespace)) : [];
  const candidates = namespace && !asKind ? named.filter((resource) => resource.namespace === namespace) : named;
  const ofKind = [...(asKind ? [namespace ?? ''] : []), ...kinds]
    .map((kind) => candidates.filter((resource) => sameKind(resource, kind)))
    .find((matches) => matches.length > 0);
  // With no kind beside it, only a name that is plainly an object's will do.
  const matches = ofKind ?? (namespace || name.includes('-') ? candidates : []);
  const near = matches.filter((resource) => namespaces.includes(resource.namespace ?? ''));
  const [first, ...others] = near.length > 0 ? near : matches;
  if (!first || others.some((other) => other.namespace !== first.namespace)) return undefined;
  const healthBearing = [first, ...others].find(
    (resource) => resource.key('status').exists && resource.kind !== 'Service',
  );
  return objects.get(healthBearing ?? first);
}

/** The objects that `text` names. `namespaces` are those the test is known to use, and settle a name found in several. */
export async function objectsNamedIn(text: string, objects: Objects, namespaces: string[]): Promise<Resource[]> {
  const found = new Map<string, Resource>();
  for (const mention of mentionsIn(text)) {
    const resource = await resolve(mention, objects, namespaces);
    if (resource) found.set(resource.id, resource);
  }
  // A Namespace is usually named only as the place of something else.
  const [all, isNamespace] = [[...found.values()], ({ kind }: Resource): boolean => kind === 'Namespace'];
  return all.every(isNamespace)
    ? all.filter(({ deletingSince }) => deletingSince)
    : all.filter((one) => !isNamespace(one));
}

/** An object that `text` names in full and the dump lacks, with the others of its kind in its namespace. */
export async function absentObjectNamedIn(
  text: string,
  objects: Objects,
): Promise<{ ref: ObjectRef; others: Resource[] } | undefined> {
  for (const { words, namespace, name } of mentionsIn(text)) {
    const beside = namespace ? await objects.list({ namespace }) : [];
    const others = beside.filter((resource) => spellings(words).some((kind) => sameKind(resource, kind)));
    if (others[0] && others.every((other) => other.name !== name))
      return { ref: { kind: others[0].kind, namespace, name }, others };
  }
  return undefined;
}

/** The namespaces that these lines speak of, in their order. */
export function namespacesIn(lines: readonly string[]): string[] {
  const pattern = new RegExp(
    `(?:namespace[:=]?|(?<!\\S)-n) "?(${NAME})|--namespace=(${NAME})|"(${NAME})" namespace|(?<![\\w./-])(${NAME})/${NAME}`,
    'gi',
  );
  const names = lines.flatMap((line) =>
    [...line.slice(0, 2000).matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? ''),
  );
  return [...new Set(names)];
}
