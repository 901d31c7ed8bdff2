import { setImmediate } from 'node:timers/promises';
import type { Block, RawEntry } from './scan.ts';
import { eachHolding } from './scan.ts';

/** A needle with more hits than this is not remembered. */
export const MOST_HITS = 6000;

type Hits = Map<string, RawEntry[]>;

async function scan(blocks: AsyncIterable<Block>, needles: ReadonlySet<string>): Promise<Hits> {
  const hits: Hits = new Map([...needles].map((needle) => [needle, []]));
  const sought = new Set(needles);
  await eachHolding(sought, blocks, (entry, held) => {
    for (const needle of held) {
      if ((hits.get(needle)?.push(entry) ?? 0) <= MOST_HITS) continue;
      hits.delete(needle);
      sought.delete(needle);
    }
  });
  return hits;
}

/**
 * Searches one log for everyone who asks at about the same time in one pass, and remembers the answers: the failed
 * specs of a run all search the same controller logs. Gives nothing where the hits are too many to keep.
 */
export function sharedScan(
  read: () => AsyncIterable<Block>,
): (needles: readonly string[]) => Promise<RawEntry[] | undefined> {
  const passOf = new Map<string, Promise<Hits>>();
  let next: { needles: Set<string>; pass: Promise<Hits> } | undefined;
  let latest: Promise<unknown> = Promise.resolve();

  function enlist(needle: string): Promise<Hits> {
    if (!next) {
      const needles = new Set<string>();
      const pass = latest
        .then(() => setImmediate())
        .then(() => {
          next = undefined;
          return scan(read(), needles);
        });
      [next, latest] = [{ needles, pass }, pass];
    }
    next.needles.add(needle);
    passOf.set(needle, next.pass);
    return next.pass;
  }

  return async (needles) => {
    const found = await Promise.all(
      needles.map(async (needle) => (await (passOf.get(needle) ?? enlist(needle))).get(needle)),
    );
    if (found.length === 0 || found.includes(undefined)) return undefined;
    const byLine = new Map(found.flatMap((entries) => entries ?? []).map((entry) => [entry.line, entry]));
    return [...byLine.values()].sort((a, b) => a.line - b.line);
  };
}
