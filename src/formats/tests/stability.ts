import type { Citation } from '../citation.ts';
import { parseGoCmp } from './go-cmp.ts';

export type UnstableObject = {
  ref: { kind: string; namespace?: string; name: string };
  change: 'changed' | 'created' | 'deleted';
  resourceVersions?: { before: string; after: string };
  /** Fragments of the object's YAML, and the lines of the diff that are new. */
  diff?: { before: string; after: string; added: Citation[] };
  citation: Citation;
};

export type StabilityFailure = { neverStable: boolean; objects: UnstableObject[] };

/** One key's two values in the closing map diff, and the line that shows each. */
type Entry = Partial<Record<'-' | '+', { version: string; citation: Citation }>>;

const VERDICT = /(Resource versions|resourceVersions) (never became|didn['’]t stay) stable/;
const SECTION = /^\s*(New object|Deleted object|Object with changed resourceVersion) (\w+\/[^\s/]*\/\S+):\s*$/;
const ENTRY = /^\s*([-+])\s+"(\w+\/[^"/]*\/[^"]+)":\s+"(\d+)",?\s*$/;
const CHANGES = { N: 'created', D: 'deleted', O: 'changed' } as const;

/** The objects that Cluster API's resourceVersion check saw change, each once. */
export function parseStabilityFailure(lines: Citation[]): StabilityFailure | undefined {
  const verdict = lines.map(({ quote }) => VERDICT.exec(quote)).find(Boolean);
  if (!verdict) return undefined;
  const neverStable = verdict[2] === 'never became';
  const objects = sectionsOf(lines);
  const entries = entriesOf(lines);
  const newSign = newSignOf([...entries.values()]) ?? (neverStable || verdict[1] === 'Resource versions' ? '-' : '+');
  for (const [key, entry] of entries) {
    const [before, after] = [entry[newSign === '-' ? '+' : '-'], entry[newSign]];
    const citation = (after ?? before)?.citation;
    if (!citation) continue;
    const object = objects.get(key) ?? {
      ref: refOf(key),
      change: before && after ? 'changed' : after ? 'created' : 'deleted',
      citation,
    };
    objects.set(
      key,
      before && after ? { ...object, resourceVersions: inOrder(before.version, after.version) } : object,
    );
  }
  return { neverStable, objects: [...objects.values()] };
}

function sectionsOf(lines: Citation[]): Map<string, UnstableObject> {
  const objects = new Map<string, UnstableObject>();
  const starts = lines.flatMap(({ quote }, index) =>
    SECTION.test(quote) || quote.includes('to be comparable, diff') ? index : [],
  );
  starts.forEach((start, position) => {
    const citation = lines[start];
    const [, heading = '', key] = SECTION.exec(citation?.quote ?? '') ?? [];
    if (!citation || !key || objects.has(key)) return;
    const change = CHANGES[heading[0] as keyof typeof CHANGES];
    const body = lines.slice(start + 1, starts[position + 1]);
    objects.set(key, { ref: refOf(key), change, citation, ...(change === 'changed' ? changeIn(body) : {}) });
  });
  return objects;
}

function changeIn(body: Citation[]): Pick<UnstableObject, 'diff' | 'resourceVersions'> {
  const { minus, plus, removed, added } = parseGoCmp(body);
  if (removed.length + added.length === 0) return {};
  const [first, second] = [minus, plus].map((side) => /^ {0,2}resourceVersion: "(\d+)"/m.exec(side)?.[1]);
  const resourceVersions = first && second && first !== second ? inOrder(first, second) : undefined;
  const isReversed = resourceVersions !== undefined && resourceVersions.before !== first;
  const diff = isReversed ? { before: plus, after: minus, added: removed } : { before: minus, after: plus, added };
  return resourceVersions ? { diff, resourceVersions } : { diff };
}

function entriesOf(lines: Citation[]): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  // The first poll is compared with nothing, and then every key looks new.
  if (lines.some(({ quote }) => /^\s*\+\s+nil,?$/.test(quote)) && !lines.some(({ quote }) => SECTION.test(quote)))
    return entries;
  for (const citation of lines) {
    const [, sign, key = '', version = ''] = ENTRY.exec(citation.quote) ?? [];
    if (sign) entries.set(key, { [sign]: { version, citation }, ...entries.get(key) });
  }
  return entries;
}

/** The side that is new differs between releases, so any changed object decides it before the wording does. */
function newSignOf(entries: Entry[]): '-' | '+' | undefined {
  for (const { '-': minus, '+': plus } of entries) {
    if (minus && plus) return BigInt(minus.version) > BigInt(plus.version) ? '-' : '+';
  }
  return undefined;
}

function inOrder(a: string, b: string): { before: string; after: string } {
  return BigInt(a) <= BigInt(b) ? { before: a, after: b } : { before: b, after: a };
}

function refOf(key: string): UnstableObject['ref'] {
  const [kind = '', namespace, ...name] = key.split('/');
  return { kind, ...(namespace ? { namespace } : {}), name: name.join('/') };
}
