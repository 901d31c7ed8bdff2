import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { Chunks } from '../chunks.ts';
import type { Seekable, StoredFile } from '../files.ts';
import type { ReadHint } from '../source.ts';

const CHUNK_BYTES = 1 << 20;
let scratch: Buffer | undefined;

/** Reads a path or a descriptor synchronously, which for cached files is several times faster than a stream. */
export async function* readRange(file: string | number, start: number, end: number, hint?: ReadHint): Chunks {
  scratch ??= Buffer.allocUnsafeSlow(CHUNK_BYTES);
  const buffer = hint?.buffer ?? scratch;
  for (let at = start; at < end; ) {
    const length = Math.min(end - at, buffer.length, (at === start && hint?.bytes) || buffer.length);
    const chunk = buffer.subarray(0, fill(file, buffer, length, at));
    if (chunk.length > 0) yield buffer === scratch ? Buffer.from(chunk) : chunk;
    if (chunk.length < length) return;
    at += length;
  }
}

// Thousands of reads may be under way at once, so none holds a descriptor between its chunks.
function fill(file: string | number, buffer: Buffer, length: number, position: number): number {
  const descriptor = typeof file === 'number' ? file : openSync(file, 'r');
  try {
    let filled = 0;
    while (filled < length) {
      const count = readSync(descriptor, buffer, filled, length - filled, position + filled);
      if (count === 0) break;
      filled += count;
    }
    return filled;
  } finally {
    if (descriptor !== file) closeSync(descriptor);
  }
}

/** A class, because a folder makes one for each of its files. */
export class DiskFile implements StoredFile {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  read(hint?: ReadHint): Chunks {
    return readRange(this.#path, 0, Number.POSITIVE_INFINITY, hint);
  }

  size(): number | undefined {
    return statSync(this.#path, { throwIfNoEntry: false })?.size;
  }

  async seekable(): Promise<Seekable> {
    return {
      size: statSync(this.#path).size,
      range: (start: number, end: number, hint?: ReadHint): Chunks => readRange(this.#path, start, end, hint),
    };
  }
}
