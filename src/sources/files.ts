import type { Chunks } from './chunks.ts';
import type { ExpansionMeter } from './limits.ts';
import type { OpenOptions, ReadHint, Source } from './source.ts';
import type { Spool } from './spool.ts';

/** Bytes that can be read from any offset, as a zip needs. */
export type Seekable = { size: number; range(start: number, end: number, hint?: ReadHint): Chunks };

export type StoredFile = {
  read(hint?: ReadHint): Chunks;
  size(): number | undefined;
  /** Where a part can be read without all that comes before it. */
  seekable?(): Promise<Seekable>;
  /** Of the outermost archive that holds the file. */
  meter?: ExpansionMeter;
};

/** A source's files, by path. */
export type Files = Map<string, StoredFile>;

/** What the steps of opening one source share. */
export type Opening = OpenOptions & {
  warnings: Source['warnings'];
  spool: Spool;
  /** Run when the source is closed, or fails to open. */
  cleanups: (() => Promise<void> | void)[];
  /** How many more bytes may be downloaded only to see what an archive holds. No limit for local files. */
  unpackBudget?: number;
};

export async function cleanUp({ cleanups }: Opening): Promise<void> {
  for (const cleanup of cleanups.splice(0)) await cleanup();
}

export const wholeOf = (bytes: Seekable): StoredFile => ({
  read: (hint?: ReadHint): Chunks => bytes.range(0, bytes.size, hint),
  size: (): number => bytes.size,
  seekable: async (): Promise<Seekable> => bytes,
});

/** What version control, package managers and macOS leave beside the files. */
export const isClutter = (name: string): boolean =>
  name === '.git' || name === 'node_modules' || name === '__MACOSX' || name === '.DS_Store' || name.startsWith('._');

export const reasonOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).replace(/^E[A-Z]+: ([^,]+),.*/s, '$1');

export function sourceOf(name: string, files: Files, opening: Opening): Source {
  return {
    name,
    paths: [...files.keys()].sort(),
    read(path: string, hint?: ReadHint): Chunks {
      opening.signal?.throwIfAborted();
      const file = files.get(path);
      if (!file) throw new Error(`${path} is not in ${name}`);
      return file.read(hint);
    },
    size: (path: string): number | undefined => files.get(path)?.size(),
    warnings: opening.warnings,
    close: (): Promise<void> => cleanUp(opening),
  };
}
