import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { load } from 'js-yaml';
import { InputError } from '../sources/input-error.ts';
import { openSource } from '../sources/open.ts';
import { readText } from '../sources/text.ts';

/** A `flaketrace.yaml`. Each feature checks its own key. */
export type Config = { path: string; data: Record<string, unknown> };

const DEFAULT_PATH = 'flaketrace.yaml';

/** Reads the file that the user named, or else the one in the working folder, if there is one. */
export async function readConfigFile(path?: string): Promise<Config | undefined> {
  if (path === undefined) return existsSync(DEFAULT_PATH) ? readConfigFile(DEFAULT_PATH) : undefined;
  const source = await openSource(path);
  try {
    const text = await readText(source, basename(path));
    const data = /^\s*[^\s#]/m.test(text) ? (load(text, { maxAliases: 100 }) ?? {}) : {};
    if (typeof data !== 'object' || Array.isArray(data)) throw new Error('it must be a map, with keys such as `known`');
    return { path, data: data as Record<string, unknown> };
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${(error as Error).message.split('\n')[0]}`);
  } finally {
    await source.close();
  }
}
