import { continuesEntry } from '../../formats/logs/log-prefix.ts';
import type { Chunks } from '../../sources/chunks.ts';
import { asBuffer } from '../../sources/chunks.ts';

/** An entry's lines as the file has them, and the number of the first. */
export type RawEntry = { line: number; lines: string[] };

/** Whole entries of a log, and the number of their first line. Valid only until the next block is asked for. */
export type Block = { bytes: Buffer; line: number };

const NEWLINE = 10;
const MOST_LINES_IN_ENTRY = 200;
/** Only this much of a line is read. The rest of a longer one is passed over. */
const LONGEST_LINE = 1 << 20;
const PREFIX_BYTES = 200;

const startOfLine = (bytes: Buffer, at: number): number => (at > 0 ? bytes.lastIndexOf(NEWLINE, at - 1) + 1 : 0);

function endOfLine(bytes: Buffer, at: number): number {
  const newline = bytes.indexOf(NEWLINE, at);
  return newline < 0 ? bytes.length : newline + 1;
}

function countLines(bytes: Buffer, from: number, to: number): number {
  let count = 0;
  for (let at = bytes.indexOf(NEWLINE, from); at >= 0 && at < to; at = bytes.indexOf(NEWLINE, at + 1)) count++;
  return count;
}

function continuesAt(bytes: Buffer, start: number): boolean {
  if (start === 0 || start >= bytes.length) return false;
  const above = startOfLine(bytes, start - 1);
  const beginning = (at: number): string => bytes.toString('latin1', at, at + PREFIX_BYTES);
  return continuesEntry(beginning(start), beginning(above));
}

function startOfEntry(bytes: Buffer, at: number, floor: number): number {
  let start = startOfLine(bytes, at);
  for (let lines = 1; lines < MOST_LINES_IN_ENTRY && start > floor && continuesAt(bytes, start); lines++) {
    start = startOfLine(bytes, start - 1);
  }
  return start;
}

function endOfEntry(bytes: Buffer, at: number): number {
  let end = endOfLine(bytes, at);
  for (let lines = 1; lines < MOST_LINES_IN_ENTRY && continuesAt(bytes, end); lines++) end = endOfLine(bytes, end);
  return end;
}

/** Regroups chunks so that none splits an entry, copying only the entry that straddles two of them. */
export async function* blocksOf(chunks: Chunks, firstLine = 1): AsyncGenerator<Block> {
  let line = firstLine;
  let carried: Buffer = Buffer.alloc(0);
  function* emit(bytes: Buffer): Generator<Block> {
    if (bytes.length > 0) yield { bytes, line };
    line += countLines(bytes, 0, bytes.length);
  }
  for await (const bytes of chunks) {
    const chunk = asBuffer(bytes);
    const lastNewline = chunk.lastIndexOf(NEWLINE);
    if (lastNewline < 0) {
      if (carried.length < LONGEST_LINE) carried = Buffer.concat([carried, chunk]);
      continue;
    }
    // The chunk's first line may be the torn end of any line, so the first sure boundary lies past the second.
    const first = carried.length > 0 ? endOfEntry(chunk, endOfLine(chunk, 0)) : 0;
    const last = startOfEntry(chunk, lastNewline, 0);
    if (first > last) {
      carried = Buffer.concat([carried, chunk]);
      const whole = startOfEntry(carried, carried.lastIndexOf(NEWLINE), 0);
      yield* emit(carried.subarray(0, whole));
      carried = carried.subarray(whole);
      continue;
    }
    yield* emit(Buffer.concat([carried, chunk.subarray(0, first)]));
    yield* emit(chunk.subarray(first, last));
    carried = Buffer.from(chunk.subarray(last));
  }
  yield* emit(carried);
}

/** For one block: the offset of the next hit at or after a position, or -1. */
export type Finder = (bytes: Buffer) => (position: number) => number;

/** Past this many, one pass of a regular expression beats a pass for each. */
const MOST_SOUGHT_APART = 3;

function findEach(needles: readonly Buffer[]): Finder {
  return (bytes) => {
    let hits = needles.map((needle) => ({ needle, at: bytes.indexOf(needle) }));
    return (position) => {
      for (const hit of hits) if (hit.at >= 0 && hit.at < position) hit.at = bytes.indexOf(hit.needle, position);
      hits = hits.filter(({ at }) => at >= 0);
      return hits.length > 0 ? Math.min(...hits.map(({ at }) => at)) : -1;
    };
  };
}

function findAny(needles: readonly Buffer[]): Finder {
  const pattern = new RegExp(needles.map((needle) => needle.toString('latin1').replace(/\W/g, '\\$&')).join('|'), 'g');
  return (bytes) => {
    const text = bytes.toString('latin1');
    return (position) => {
      pattern.lastIndex = position;
      return pattern.exec(text)?.index ?? -1;
    };
  };
}

/** With no needles, it finds every entry. */
export function finderOf(needles: readonly string[]): Finder {
  if (needles.length === 0) return () => (position) => position;
  return (needles.length > MOST_SOUGHT_APART ? findAny : findEach)(needles.map((needle) => Buffer.from(needle)));
}

export function* entriesIn({ bytes, line }: Block, finder: Finder): Generator<RawEntry> {
  const nextHit = finder(bytes);
  let [position, number] = [0, line];
  while (position < bytes.length) {
    const hit = nextHit(position);
    if (hit < 0) return;
    const [start, end] = [startOfEntry(bytes, hit, position), endOfEntry(bytes, hit)];
    number += countLines(bytes, position, start);
    const lines = bytes.toString('utf8', start, end).split(/\r?\n/);
    if (lines.at(-1) === '') lines.pop();
    yield { line: number, lines };
    [position, number] = [end, number + lines.length];
  }
}

/** Visits the entries that hold any of `sought`, with the needles that each holds. The set may shrink meanwhile. */
export async function eachHolding(
  sought: ReadonlySet<string>,
  blocks: AsyncIterable<Block>,
  visit: (entry: RawEntry, held: string[]) => void,
): Promise<void> {
  let [needles, finder] = [[...sought], finderOf([...sought])];
  for await (const block of blocks) {
    for (const entry of entriesIn(block, finder)) {
      const text = entry.lines.join('\n');
      const held = needles.filter((needle) => sought.has(needle) && text.includes(needle));
      if (held.length > 0) visit(entry, held);
    }
    if (sought.size === 0) return;
    if (sought.size < needles.length) [needles, finder] = [[...sought], finderOf([...sought])];
  }
}

/** The end of a block that holds its last `count` entries, as a copy. */
export function lastEntries({ bytes, line }: Block, count: number): Block {
  let start = bytes.length;
  for (let taken = 0; taken < count && start > 0; taken++) start = startOfEntry(bytes, start - 1, 0);
  return { bytes: Buffer.from(bytes.subarray(start)), line: line + countLines(bytes, 0, start) };
}
