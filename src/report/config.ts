import { existsSync, realpathSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { load } from 'js-yaml';
import { checkAliasExpansion } from '../formats/objects/yaml-documents.ts';
import { InputError } from '../sources/input-error.ts';
import { openSource } from '../sources/open.ts';
import { readText } from '../sources/text.ts';

/** A `flaketrace.yaml`. Each feature checks its own key. */
export type Config = { path: string; data: Record<string, unknown> };

const DEFAULT_PATH = 'flaketrace.yaml';

/** Whether the working folder is the run's folder or lies within it, so that its files came with the artifacts. */
function isWorkingIn(source: string): boolean {
  return existsSync(source) && relative(realpathSync(source), realpathSync('.')).split(sep)[0] !== '..';
}

/** Reads the file that the user named, or else the working folder's, unless that folder is part of one of `sources`. */
export async function readConfigFile(path?: string, sources: readonly string[] = []): Promise<Config | undefined> {
  if (path === undefined)
    return existsSync(DEFAULT_PATH) && !sources.some(isWorkingIn) ? readConfigFile(DEFAULT_PATH) : undefined;
  const source = await openSource(path);
  try {
    const text = await readText(source, basename(path));
    const data = /^[ \t]*[^\s#]/m.test(text) ? (load(text, { maxAliases: 100 }) ?? {}) : {};
    if (typeof data !== 'object' || Array.isArray(data)) throw new Error('it must be a map, with keys such as `known`');
    checkAliasExpansion(data, text.length + 1);
    return { path, data: data as Record<string, unknown> };
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${(error as Error).message.split('\n')[0]}`);
  } finally {
    await source.close();
  }
}
