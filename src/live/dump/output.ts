import { appendFileSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../sources/input-error.ts';

/** Where a dump or a recording goes. Nothing is buffered, so what was written outlives a kill. */
export type Output = {
  append(path: string, text: string): void;
  replace(path: string, text: string): void;
};

export const indented = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A name from a cluster as one step of a path that every file system and artifact store takes. */
export const pathSegment = (name: string): string =>
  name
    .replace(/[^\w.-]/g, '_')
    .replace(/^\.|^$/, '_')
    .slice(0, 200);

/** Mixing two runs in one folder would mislead `explain`, and overwriting would lose the first. */
export function folderOutput(folder: string): Output {
  const failing = (error: unknown): InputError =>
    new InputError(`Cannot write to ${folder}: ${(error as Error).message}`);
  let entries: string[];
  try {
    mkdirSync(folder, { recursive: true });
    entries = readdirSync(folder);
  } catch (error) {
    throw failing(error);
  }
  if (entries.length > 0) throw new InputError(`${folder} is not empty. Name a new or empty folder.`);

  const made = new Set<string>();
  function write(path: string, how: (file: string) => void): void {
    const file = join(folder, path);
    try {
      if (!made.has(dirname(file))) mkdirSync(dirname(file), { recursive: true });
      made.add(dirname(file));
      how(file);
    } catch (error) {
      throw failing(error);
    }
  }
  return {
    append: (path, text) => write(path, (file) => appendFileSync(file, text)),
    replace: (path, text) =>
      write(path, (file) => {
        writeFileSync(`${file}.part`, text);
        renameSync(`${file}.part`, file);
      }),
  };
}

export function memoryOutput(files: Record<string, string>): Output {
  return {
    append(path, text): void {
      files[path] = (files[path] ?? '') + text;
    },
    replace(path, text): void {
      files[path] = text;
    },
  };
}

/** Gives each cluster a folder of its own, even where two have one name. */
export function clusterFolders(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let segment = pathSegment(name);
    for (let copy = 2; taken.has(segment); copy++) segment = `${pathSegment(name)}-${copy}`;
    taken.add(segment);
    return `clusters/${segment}`;
  };
}
