import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Chunks } from './chunks.ts';
import type { Seekable } from './files.ts';
import { checkUnpackedSize } from './limits.ts';
import { readRange } from './local/disk.ts';
import type { ReadHint } from './source.ts';

/** Disk space for what arrives as a stream but is read many times: stdin, a tar's members, a download. */
export class Spool {
  #descriptors: number[] = [];
  #bytes = 0;

  /** A file that grows. It has no name on disk, so it is gone however the process ends. */
  create(): { append(chunk: Uint8Array): void; size(): number; part(from: number, to: number): Seekable } {
    const folder = mkdtempSync(join(tmpdir(), 'flaketrace-'));
    const descriptor = openSync(join(folder, 'spool'), 'w+', 0o600);
    rmSync(folder, { recursive: true, force: true });
    this.#descriptors.push(descriptor);
    let size = 0;
    return {
      append: (chunk: Uint8Array): void => {
        this.#bytes += chunk.length;
        checkUnpackedSize(this.#bytes);
        for (let at = 0; at < chunk.length; ) at += writeSync(this.#open(descriptor), chunk, at);
        size += chunk.length;
      },
      size: (): number => size,
      part: (from: number, to: number): Seekable => ({
        size: to - from,
        range: (start: number, end: number, hint?: ReadHint): Chunks =>
          readRange(this.#open(descriptor), from + start, Math.min(to, from + end), hint),
      }),
    };
  }

  async keep(chunks: Chunks): Promise<Seekable> {
    const file = this.create();
    for await (const chunk of chunks) file.append(chunk);
    return file.part(0, file.size());
  }

  close(): void {
    for (const descriptor of this.#descriptors.splice(0)) closeSync(descriptor);
  }

  // A closed descriptor's number soon belongs to another file.
  #open(descriptor: number): number {
    if (!this.#descriptors.includes(descriptor)) throw new Error('the source is closed');
    return descriptor;
  }
}
