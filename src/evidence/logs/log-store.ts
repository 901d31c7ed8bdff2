import type { Citation } from '../../formats/citation.ts';
import { focused } from '../../formats/citation.ts';
import { parseLogRecord } from '../../formats/logs/log-record.ts';
import { memoised } from '../../formats/memoised.ts';
import { linesWithinSecrets } from '../../redact/rows.ts';
import { slice } from '../../sources/chunks.ts';
import type { Files } from '../files.ts';
import { resolveTime, zoneOffsetByStart, zoneOffsetOf } from './log-clock.ts';
import type { LogEntry, LogFile, LogQuery, Logs } from './logs.ts';
import type { Block, RawEntry } from './scan.ts';
import { blocksOf, eachHolding, entriesIn, finderOf, lastEntries } from './scan.ts';
import { MOST_HITS, sharedScan } from './shared-scan.ts';

/** Finding a log's end takes a pass over it, so one tail serves all who want no more than this. */
const LONGEST_USUAL_TAIL = 50;
const FILES_AT_ONCE = 8;
const ENTRIES_THAT_SHOW_THE_ZONE = 20;

function toEntry(file: LogFile, { line, lines }: RawEntry, near: number, zoneOffset: number): LogEntry {
  const { time, level, program, message, fields } = parseLogRecord(lines);
  const error = fields.err ?? fields.error;
  const cite = (focus?: string | RegExp): Citation => {
    const holdsFocus = (text: string): boolean =>
      focus instanceof RegExp ? focus.test(text) : text.includes(focus ?? '');
    const index = Math.max(0, lines.findIndex(holdsFocus));
    // A klog block opens with `key=<` and says nothing until its next line.
    const count = lines[index]?.endsWith('=<') ? 2 : 1;
    return focused({ path: file.path, line: line + index, quote: lines.slice(index, index + count).join('\n') }, focus);
  };
  const text = error ? `${message}: ${error}` : message;
  return { file, line, at: resolveTime(time, near, zoneOffset), level, program, message, fields, error, text, cite };
}

/** A log's last line is quoted whatever it says, and may be the inside of a key or of a printed Secret. */
function withoutSecretBlocks(entries: RawEntry[]): RawEntry[] {
  const rows = entries.flatMap(({ line, lines }) => lines.map((text, index) => ({ line: line + index, text })));
  const hidden = linesWithinSecrets(rows);
  return entries
    .map(({ line, lines }) => ({ line, lines: lines.map((text, index) => (hidden.has(line + index) ? '' : text)) }))
    .filter(({ line, lines }) => !hidden.has(line) || lines.some(Boolean));
}

/** Gives the logs as seen from a moment, which supplies the year that most of them leave out. */
export function logStore(all: readonly LogFile[], files: Files): (near: number) => Logs {
  const blocks = ({ path, part }: LogFile): AsyncIterable<Block> =>
    part ? blocksOf(slice(files.chunks(path), part.start, part.end), part.line) : blocksOf(files.chunks(path));
  const matching = (filter: Partial<LogFile> = {}): LogFile[] => {
    const wanted = Object.entries(filter) as [keyof LogFile, unknown][];
    return all.filter((file) => wanted.every(([key, value]) => file[key] === value));
  };

  async function firstEntries(file: LogFile, count: number, needles: string[] = []): Promise<RawEntry[]> {
    const found: RawEntry[] = [];
    for await (const block of blocks(file)) {
      for (const entry of entriesIn(block, finderOf(needles))) if (found.push(entry) >= count) return found;
      if (needles.length > 0 && block.line > 1) break;
    }
    return found;
  }

  const scannerOf = memoised((file: LogFile) => sharedScan(() => blocks(file)));

  const cutShort = new Set<LogFile>();
  const tailOf = memoised((file: LogFile) =>
    memoised(async (count: number): Promise<RawEntry[]> => {
      let ends: Block[] = [];
      for await (const block of blocks(file)) ends = [...ends.slice(-3), lastEntries(block, count)];
      if (ends.length > 0 && ends.at(-1)?.bytes.at(-1) !== 10) cutShort.add(file);
      return withoutSecretBlocks(ends.flatMap((block) => [...entriesIn(block, finderOf([]))]).slice(-count));
    }),
  );

  const zoneOfNode = memoised(async (node: string): Promise<number | undefined> => {
    for (const file of matching({ of: 'node', node }).filter(({ unit }) =>
      /^(containerd|journal|crio)$/.test(unit ?? ''),
    )) {
      const entries = await firstEntries(file, ENTRIES_THAT_SHOW_THE_ZONE, ['time="']);
      const offset = zoneOffsetOf(entries.map(({ lines }) => parseLogRecord(lines)));
      if (offset !== undefined) return offset;
    }
    return undefined;
  });

  return (near: number): Logs => {
    const zoneOf = memoised(async (file: LogFile): Promise<number> => {
      const stated = file.of === 'node' && file.node ? await zoneOfNode(file.node) : 0;
      if (stated !== undefined) return stated;
      const times = (await firstEntries(file, ENTRIES_THAT_SHOW_THE_ZONE)).map(
        ({ lines }) => parseLogRecord(lines).time,
      );
      return zoneOffsetByStart(
        times.find((time) => time?.local !== undefined),
        near,
      );
    });

    async function readerOf(file: LogFile): Promise<(raw: RawEntry) => LogEntry> {
      const zoneOffset = await zoneOf(file);
      return (raw) => toEntry(file, raw, near, zoneOffset);
    }

    async function searchFile(file: LogFile, { containing, from, to, where }: LogQuery): Promise<LogEntry[]> {
      const needles = [containing].flat();
      const read = await readerOf(file);
      const found: LogEntry[] = [];
      const consider = (raw: RawEntry): void => {
        const entry = read(raw);
        const isOutside = entry.at !== undefined && (entry.at < (from ?? entry.at) || entry.at > (to ?? entry.at));
        if (isOutside || where?.(entry) === false) return;
        if (found.push(entry) >= MOST_HITS) found.splice(MOST_HITS / 3, MOST_HITS / 3);
      };
      const hits = await scannerOf(file)(needles);
      if (hits) hits.forEach(consider);
      else for await (const block of blocks(file)) for (const raw of entriesIn(block, finderOf(needles))) consider(raw);
      return found;
    }

    return {
      files: matching,
      ofNode(node: string, unit: string): LogFile[] {
        const own = matching({ of: 'node', node, unit });
        return own.length > 0 ? own : matching({ of: 'node', node, unit: 'journal' });
      },
      async search(chosen: readonly LogFile[], query: LogQuery): Promise<LogEntry[]> {
        const found: LogEntry[][] = [];
        for (let start = 0; start < chosen.length; start += FILES_AT_ONCE) {
          const batch = chosen.slice(start, start + FILES_AT_ONCE);
          found.push(...(await Promise.all(batch.map((file) => searchFile(file, query)))));
        }
        // One file is already in order, including its entries that have no time.
        const inFiles = found.filter((entries) => entries.length > 0);
        return inFiles.length === 1 ? inFiles.flat() : inFiles.flat().sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
      },
      async hunt(
        chosen: readonly LogFile[],
        sought: ReadonlySet<string>,
        visit: (entry: LogEntry) => void,
      ): Promise<void> {
        for (const file of chosen) {
          if (sought.size === 0) return;
          const read = await readerOf(file);
          await eachHolding(sought, blocks(file), (raw) => visit(read(raw)));
        }
      },
      async head(file: LogFile, count: number): Promise<LogEntry[]> {
        return (await firstEntries(file, count)).map(await readerOf(file));
      },
      async isCutShort(file: LogFile): Promise<boolean> {
        await tailOf(file)(LONGEST_USUAL_TAIL);
        if (cutShort.has(file)) files.warn(file.path, 'its last line is unfinished, so it may be cut short');
        return cutShort.has(file);
      },
      async tail(file: LogFile, count: number): Promise<LogEntry[]> {
        return (await tailOf(file)(Math.max(count, LONGEST_USUAL_TAIL))).slice(-count).map(await readerOf(file));
      },
    };
  };
}
