import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Chunks } from '../chunks.ts';
import { collect } from '../chunks.ts';
import type { Opening, Seekable } from '../files.ts';
import { checkUnpackedSize } from '../limits.ts';
import { DiskFile } from '../local/disk.ts';

const DEFAULT_MEGABYTES = 2000;
/** Written when a run is closed. A folder without it is in use, or was left by a process that was killed. */
const SIZE_FILE = 'size';
const ABANDONED_AFTER = 6 * 3_600_000;

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);
const remove = (path: string): void => fs.rmSync(path, { recursive: true, force: true });

function cacheFolder(env: NodeJS.ProcessEnv): string {
  if (env.FLAKETRACE_CACHE_DIR) return env.FLAKETRACE_CACHE_DIR;
  const usual = join(env.HOME || homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || usual, 'flaketrace');
}

/**
 * What has been downloaded of one run. An entry appears, by a rename, only once it is whole. A key names content that
 * never changes. Where the cache is off or cannot be written, a temporary folder stands in.
 */
export class RunCache {
  readonly #root: string | undefined;
  readonly #folder: string;
  readonly #cap: number;
  readonly #pending = new Map<string, Promise<Seekable>>();
  #grown = false;

  constructor(run: string, env: NodeJS.ProcessEnv = process.env) {
    const megabytes = Number.parseFloat(env.FLAKETRACE_CACHE_MB ?? '');
    this.#cap = (Number.isNaN(megabytes) ? DEFAULT_MEGABYTES : megabytes) * 1e6;
    const root = join(cacheFolder(env), 'runs-v1');
    const usable = this.#cap > 0 && claim(join(root, hashOf(run)));
    this.#root = usable ? root : undefined;
    this.#folder = usable ? join(root, hashOf(run)) : fs.mkdtempSync(join(tmpdir(), 'flaketrace-'));
  }

  has(key: string): boolean {
    return fs.existsSync(join(this.#folder, hashOf(key)));
  }

  #get(key: string): Promise<Seekable> | undefined {
    return this.has(key) ? new DiskFile(join(this.#folder, hashOf(key))).seekable() : undefined;
  }

  async put(key: string, chunks: Chunks | Uint8Array[]): Promise<Seekable> {
    const path = join(this.#folder, hashOf(key));
    const partial = `${path}.${randomUUID()}`;
    // Another process may have evicted the folder.
    fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const descriptor = fs.openSync(partial, 'wx', 0o600);
    try {
      let size = 0;
      for await (const chunk of chunks) {
        size += chunk.length;
        checkUnpackedSize(size);
        fs.writeFileSync(descriptor, chunk);
      }
      fs.renameSync(partial, path);
    } catch (error) {
      remove(partial);
      throw error;
    } finally {
      fs.closeSync(descriptor);
    }
    this.#grown = true;
    return new DiskFile(path).seekable();
  }

  /** The entry, downloaded once however many ask for it at the same time. `download` has to `put` it. */
  once(key: string, download: () => Promise<Seekable>): Promise<Seekable> {
    const known = this.#pending.get(key) ?? this.#get(key);
    if (known) return known;
    const started = download().finally(() => this.#pending.delete(key));
    this.#pending.set(key, started);
    return started;
  }

  async getJson<T>(key: string): Promise<T | undefined> {
    const entry = await this.#get(key);
    try {
      return entry && JSON.parse((await collect(entry.range(0, entry.size))).toString());
    } catch {
      return undefined;
    }
  }

  async putJson(key: string, value: unknown): Promise<void> {
    await this.put(key, [Buffer.from(JSON.stringify(value))]);
  }

  /** The source's requests have been aborted by now, so the wait is short. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#pending.values());
    if (!this.#root) return remove(this.#folder);
    try {
      fs.writeFileSync(join(this.#folder, SIZE_FILE), String(sizeOf(this.#folder)), { mode: 0o600 });
      if (this.#grown) evict(this.#root, this.#cap);
    } catch {
      // Another process is evicting too, and the run has been read all the same.
    }
  }
}

function claim(folder: string): boolean {
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.accessSync(folder, fs.constants.W_OK);
    remove(join(folder, SIZE_FILE));
    return true;
  } catch {
    return false;
  }
}

const sizeOf = (folder: string): number =>
  fs.readdirSync(folder).reduce((total, name) => total + (new DiskFile(join(folder, name)).size() ?? 0), 0);

/** Removes the runs that were used longest ago, until the rest fit. */
function evict(root: string, cap: number): void {
  const runs = fs.readdirSync(root, { withFileTypes: true }).flatMap((entry) => {
    const folder = join(root, entry.name);
    if (!entry.isDirectory()) return [];
    const closedAt = fs.statSync(join(folder, SIZE_FILE), { throwIfNoEntry: false })?.mtimeMs;
    if (closedAt) return [{ folder, usedAt: closedAt, size: Number(fs.readFileSync(join(folder, SIZE_FILE))) }];
    const usedAt = fs.statSync(folder).mtimeMs;
    return Date.now() - usedAt > ABANDONED_AFTER ? [{ folder, usedAt, size: sizeOf(folder) }] : [];
  });
  let total = 0;
  for (const { folder, size } of runs.sort((a, b) => b.usedAt - a.usedAt)) {
    // A run that could never fit does not push the others out.
    if (size <= cap) total += size;
    if (size > cap || total > cap) remove(folder);
  }
}

export function openRunCache(run: string, opening: Opening): RunCache {
  const cache = new RunCache(run, opening.env);
  opening.cleanups.push(() => cache.close());
  return cache;
}
