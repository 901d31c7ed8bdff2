import type { ReadEntry } from 'tar';
import { Parser } from 'tar/parse';
import type { Chunks } from '../chunks.ts';
import { asBuffer } from '../chunks.ts';
import type { Files, Opening } from '../files.ts';
import { wholeOf } from '../files.ts';
import { DamagedError } from '../inflate.ts';
import type { ExpansionMeter } from '../limits.ts';
import { checkFileCount } from '../limits.ts';
import { memberPath } from './member-path.ts';

const REGULAR_TYPES = ['File', 'OldFile', 'ContiguousFile'];

/** A tar has no directory, so one pass copies its members into the spool. Of a damaged one, the start is kept. */
export async function listTar(
  chunks: Chunks,
  name: string,
  prefix: string,
  opening: Opening,
  meter: ExpansionMeter,
): Promise<Files> {
  const spooled = opening.spool.create();
  const files: Files = new Map();
  const arrived: Buffer[] = [];
  let [size, entries] = [0, 0];
  let damage: string | undefined;
  let ended = false;

  const onReadEntry = (entry: ReadEntry): void => {
    if (entry.type !== 'Directory') entries++;
    const path = entry.type === 'Directory' ? undefined : memberPath(prefix, entry.path, opening);
    const linked = entry.type === 'Link' && files.get(memberPath(prefix, entry.linkpath ?? '', opening) ?? '');
    if (path !== undefined && linked) {
      meter(linked.size() ?? 0);
      files.set(path, linked);
    }
    if (path !== undefined && REGULAR_TYPES.includes(entry.type)) {
      meter(entry.size);
      files.set(path, { ...wholeOf(spooled.part(size, size + entry.size)), meter });
      entry.on('data', (chunk: Buffer) => {
        arrived.push(chunk);
        size += chunk.length;
      });
    }
    entry.resume();
  };
  const parser = new Parser({ onReadEntry, onwarn: (_: string, message: string) => (damage ??= message) });
  parser.on('error', (error: Error) => (damage ??= error.message)).on('eof', () => (ended = true));
  const flush = (): void => spooled.append(Buffer.concat(arrived.splice(0)));

  try {
    for await (const chunk of chunks) {
      opening.signal?.throwIfAborted();
      if (ended) break;
      parser.write(asBuffer(chunk));
      flush();
      checkFileCount(entries);
    }
  } catch (error) {
    if (!(error instanceof DamagedError)) throw error;
    damage = error.message;
  }
  parser.end();
  flush();
  if (!ended) damage ??= 'it is cut short';
  if (damage !== undefined) opening.warnings.push({ path: name, message: `Read only in part: ${damage}` });
  return files;
}
