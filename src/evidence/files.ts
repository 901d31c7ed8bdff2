import { InputError } from '../sources/input-error.ts';
import type { Source } from '../sources/source.ts';
import { readHead, readText, readUtf8Chunks } from '../sources/text.ts';

export type Warning = { path: string; message: string };

/** A source's files, where one that cannot be read costs a warning and not the run. */
export type Files = {
  text(path: string): Promise<string | undefined>;
  head(path: string, bytes: number): Promise<string | undefined>;
  chunks(path: string): AsyncIterable<Buffer>;
  warn(path: string, message: string): void;
  warnings(): Warning[];
};

export function filesOf(source: Source): Files {
  const warnings = new Map<string, string>();
  const warn = (path: string, message: string): void => {
    if (!warnings.has(path)) warnings.set(path, message);
  };
  const warnUnreadable = (path: string, error: unknown): undefined => {
    // A lost connection or a refused token is no fault of this file, and would make the whole answer unsound.
    if (error instanceof InputError || (error as Error).name === 'AbortError') throw error;
    warn(path, (error as Error).message);
  };
  return {
    text: (path) => readText(source, path).catch((error) => warnUnreadable(path, error)),
    head: (path, bytes) => readHead(source, path, bytes).catch((error) => warnUnreadable(path, error)),
    async *chunks(path: string): AsyncGenerator<Buffer> {
      try {
        yield* readUtf8Chunks(source, path);
      } catch (error) {
        warnUnreadable(path, error);
      }
    },
    warn,
    warnings: () =>
      [...new Map([...warnings, ...source.warnings.map(({ path, message }) => [path, message] as const)])]
        .map(([path, message]) => ({ path, message }))
        .sort((a, b) => (a.path < b.path ? -1 : 1)),
  };
}
