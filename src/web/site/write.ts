import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { reasonOf } from '../../sources/files.ts';
import { InputError } from '../../sources/input-error.ts';
import type { Pages } from './site.ts';
import { INDEX_PAGE, RUN_PAGE } from './site.ts';

const PAGES_AT_ONCE = 4;

const isOurs = (file: string): boolean => readFileSync(file, 'utf8').includes('name="generator" content="flaketrace"');

/** Replaces an earlier dashboard in the folder, and touches no other file. */
export async function writeSite(pages: Pages, folder: string): Promise<void> {
  const write = async ([path, render]: [string, () => Promise<string>]): Promise<void> =>
    writeFileSync(join(folder, path), await render());
  try {
    const index = join(folder, INDEX_PAGE);
    if (existsSync(index) && !isOurs(index)) throw new Error(`it has an ${INDEX_PAGE} that flaketrace did not write`);
    mkdirSync(join(folder, 'runs'), { recursive: true });
    await pLimit(PAGES_AT_ONCE).map(pages, write);
    const earlier = readdirSync(join(folder, 'runs')).map((name) => `runs/${name}`);
    const stale = earlier.filter((path) => RUN_PAGE.test(path) && !pages.has(path)).map((path) => join(folder, path));
    for (const file of stale.filter(isOurs)) rmSync(file);
  } catch (error) {
    throw new InputError(`Cannot write the dashboard to ${folder}: ${reasonOf(error)}`, { cause: error });
  }
}
