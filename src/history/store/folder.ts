// The store on disk: a marker with the format version, and Parquet files that never change once they have a name.
import { randomBytes } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { reasonOf } from '../../sources/files.ts';
import { InputError } from '../../sources/input-error.ts';

const FORMAT = 1;
const MARKER = 'flaketrace-store.json';
const DATA_FILE = /^runs-.*\.parquet$/;
const TEMPORARY_FILE = /^\.writing-/;
const ABANDONED_AFTER_MS = 3_600_000;

function formatOf(store: string): unknown {
  try {
    return JSON.parse(readFileSync(join(store, MARKER), 'utf8'))?.format;
  } catch (error) {
    throw new InputError(`Cannot read ${join(store, MARKER)}: ${reasonOf(error)}`);
  }
}

export function checkStore(store: string): void {
  if (!existsSync(join(store, MARKER))) {
    throw new InputError(
      `No history store at ${store}. Fill one with \`flaketrace ingest\`, or name yours with --store.`,
    );
  }
  const format = formatOf(store);
  if (format !== FORMAT) {
    throw new InputError(
      `${store} has store format ${JSON.stringify(format)}, and this release reads format ${FORMAT}. Upgrade flaketrace.`,
    );
  }
}

function syncToDisk(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Has `write` fill a temporary file, which then appears under its name whole. */
async function publish(store: string, name: string, write: (path: string) => unknown): Promise<void> {
  const temporary = join(store, `.writing-${randomBytes(8).toString('hex')}`);
  try {
    await write(temporary);
    if (process.platform !== 'win32') syncToDisk(temporary);
    renameSync(temporary, join(store, name));
    // Compaction deletes its inputs next, so the new name must survive a power cut. Windows cannot sync a folder.
    if (process.platform !== 'win32') syncToDisk(store);
  } catch (error) {
    rmSync(temporary, { force: true });
    const reason = reasonOf(error).split('\n')[0];
    throw new InputError(`Cannot write to ${store}: ${reason}. What was stored before is intact.`, { cause: error });
  }
}

export function publishData(store: string, write: (path: string) => Promise<unknown>): Promise<void> {
  return publish(store, `runs-${Date.now()}-${randomBytes(6).toString('hex')}.parquet`, write);
}

/** Makes the store if need be, and clears away what killed writers left. */
export async function prepareStore(store: string): Promise<void> {
  let names: string[];
  try {
    mkdirSync(store, { recursive: true });
    names = readdirSync(store);
  } catch (error) {
    throw new InputError(`Cannot make a store at ${store}: ${reasonOf(error)}`);
  }
  if (!existsSync(join(store, MARKER))) {
    if (names.some((name) => !name.startsWith('.') && name !== 'lost+found')) {
      throw new InputError(
        `${store} holds other files and is no history store. Name a new or empty folder with --store.`,
      );
    }
    await publish(store, MARKER, (path) => writeFileSync(path, `${JSON.stringify({ format: FORMAT })}\n`));
  }
  checkStore(store);
  for (const path of names.filter((name) => TEMPORARY_FILE.test(name)).map((name) => join(store, name))) {
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (written < Date.now() - ABANDONED_AFTER_MS) rmSync(path, { force: true });
  }
}

/** A listing made during a compaction could miss both the old files and the new one, so two must agree. */
export function listDataFiles(store: string): string[] {
  const list = (): string[] =>
    readdirSync(store)
      .filter((name) => DATA_FILE.test(name))
      .sort();
  for (let [earlier, later] = [list(), list()]; ; [earlier, later] = [later, list()]) {
    if (earlier.join() === later.join()) return later.map((name) => join(store, name));
  }
}
