import type { Dirent } from 'node:fs';
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import type { Files, Opening } from '../files.ts';
import { isClutter, reasonOf } from '../files.ts';
import { checkFileCount } from '../limits.ts';
import { DiskFile } from './disk.ts';

export function listFolder(folder: string, { warnings }: Opening): Files {
  const real = realpathSync(folder);
  const root = real.endsWith(sep) ? real : real + sep;
  const files: Files = new Map();
  const pending = [''];

  const entriesOf = (prefix: string): Dirent[] => {
    try {
      return readdirSync(root + prefix, { withFileTypes: true });
    } catch (error) {
      if (prefix === '') throw error;
      warnings.push({ path: prefix, message: `Could not be listed: ${reasonOf(error)}` });
      return [];
    }
  };

  // A link to a folder is never walked: what it holds is either listed under its own name or outside the source.
  const followLink = (path: string): void => {
    try {
      const target = realpathSync(root + path);
      const isInside = (target + sep).startsWith(root) && !target.slice(root.length).split(sep).some(isClutter);
      if (!isInside) warnings.push({ path, message: 'Skipped: a link that leaves the source' });
      else if (statSync(target).isFile()) files.set(path, new DiskFile(target));
    } catch (error) {
      warnings.push({ path, message: `Skipped: a broken link (${reasonOf(error)})` });
    }
  };

  for (let prefix = pending.pop(); prefix !== undefined; prefix = pending.pop()) {
    for (const entry of entriesOf(prefix)) {
      if (isClutter(entry.name)) continue;
      const path = prefix + entry.name;
      if (entry.isFile()) files.set(path, new DiskFile(root + path));
      else if (entry.isDirectory()) pending.push(`${path}/`);
      else if (entry.isSymbolicLink()) followLink(path);
      else warnings.push({ path, message: 'Skipped: not a regular file' });
    }
    checkFileCount(files.size + pending.length);
  }
  return files;
}
