import type { Chunks } from './chunks.ts';
import { checkExpansion } from './limits.ts';

// Deflate expands at most 1,032 times, so this bounds the output that is held at once.
const INPUT_STEP = 64 * 1024;

/** Packed data that is cut short or corrupt. All that came before the damage has been yielded. */
export class DamagedError extends Error {
  override name = 'DamagedError';
}

export const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

/** Not a stream pipeline, which would drop its buffered output at an error and read ahead into a reused buffer. */
export async function* inflate(chunks: Chunks, format: 'gzip' | 'deflate'): Chunks {
  const { createGunzip, createInflateRaw } = await import('node:zlib');
  const stream = (format === 'gzip' ? createGunzip : createInflateRaw)({ chunkSize: 256 * 1024 });
  const output: Buffer[] = [];
  let packed = 0;
  let expanded = 0;
  let stepDone = (): void => {};
  stream.on('data', (chunk: Buffer) => {
    output.push(chunk);
    expanded += chunk.length;
  });
  const closed = new Promise<void>((resolve) => stream.on('close', resolve));
  stream.on('error', () => {}).on('close', () => stepDone());
  try {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length && !stream.destroyed; at += INPUT_STEP) {
        const input = chunk.subarray(at, at + INPUT_STEP);
        const step = new Promise<void>((resolve) => {
          stepDone = resolve;
          stream.write(input, () => resolve());
        });
        // zlib works on another thread while the caller takes the last step's output.
        yield* output.splice(0);
        await step;
        packed += input.length;
        checkExpansion(packed, expanded);
      }
      if (stream.destroyed) break;
      yield* output.splice(0);
    }
    stream.end();
    await closed;
    yield* output;
    if (stream.errored) throw new DamagedError(`it is cut short or corrupt (${stream.errored.message})`);
  } finally {
    stream.destroy();
  }
}
