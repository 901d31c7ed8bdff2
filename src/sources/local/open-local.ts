import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { unpackOrKeep } from '../archives/unpack.ts';
import type { Files, Opening } from '../files.ts';
import { wholeOf } from '../files.ts';
import { InputError } from '../input-error.ts';
import { DiskFile } from './disk.ts';
import { listFolder } from './folder.ts';

export async function listLocal(name: string, opening: Opening): Promise<Files> {
  if (name === '-') {
    if (process.stdin.isTTY) opening.onProgress?.('Paste the text, then press Ctrl-D');
    return unpackOrKeep('-', wholeOf(await opening.spool.keep(process.stdin)), opening);
  }
  const stats = statSync(name);
  if (stats.isDirectory()) return listFolder(name, opening);
  if (stats.isFile()) return unpackOrKeep(basename(name), new DiskFile(name), opening);
  throw new InputError('it is neither a file nor a folder; to read a stream, pipe it to `-`');
}
