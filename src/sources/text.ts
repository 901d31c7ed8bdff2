import { StringDecoder } from 'node:string_decoder';
import type { Chunks } from './chunks.ts';
import { asBuffer, peek } from './chunks.ts';
import { DamagedError, inflate, isGzip } from './inflate.ts';
import { InputError } from './input-error.ts';
import { LimitError } from './limits.ts';
import type { Source } from './source.ts';
import { checkFileSize, wholeFileMeter } from './whole-files.ts';

const CHUNK_BYTES = 1 << 20;
const [LINE_FEED, RETURN] = [10, 13];
const MOST_BUFFERS = 16;
const spareBuffers: Buffer[] = [];
let buffersMade = 0;

/** None when thousands of files are read at once. Their source then makes chunks of just the size needed. */
function borrowBuffer(): Buffer | undefined {
  if (spareBuffers.length > 0 || buffersMade === MOST_BUFFERS) return spareBuffers.pop();
  buffersMade++;
  return Buffer.allocUnsafeSlow(CHUNK_BYTES);
}

/** A file past a limit costs only itself, unless it is all that there is. */
const refusal = ({ name, paths }: Source, reason: string): Error =>
  paths.length > 1 ? new Error(reason) : new InputError(`Cannot read ${name}: ${reason}`);

/** A file as UTF-8, in chunks that end anywhere. Each is valid only until the next is asked for. */
export function readUtf8Chunks(source: Source, path: string): AsyncIterable<Buffer> {
  return utf8Chunks(source, path);
}

export async function readText(source: Source, path: string): Promise<string> {
  const decoder = new StringDecoder();
  let text = '';
  const meter = wholeFileMeter(source, path);
  try {
    for await (const chunk of utf8Chunks(source, path)) {
      // Small files are spared the look-up of their size.
      if (text === '' && chunk.length === CHUNK_BYTES) checkFileSize(source.size?.(path) ?? 0);
      meter(chunk);
      text += decoder.write(chunk);
    }
  } catch (error) {
    throw error instanceof LimitError ? refusal(source, error.message) : error;
  }
  return text + decoder.end();
}

/** The text in a file's first `bytes` bytes of UTF-8, without a character that the cut would split. */
export async function readHead(source: Source, path: string, bytes: number): Promise<string> {
  const decoder = new StringDecoder();
  let text = '';
  let wanted = bytes;
  for await (const chunk of utf8Chunks(source, path, bytes)) {
    text += decoder.write(chunk.subarray(0, wanted));
    wanted -= chunk.length;
    if (wanted <= 0) break;
  }
  return text;
}

async function* utf8Chunks(source: Source, path: string, bytes?: number): AsyncIterable<Buffer> {
  const buffer = borrowBuffer();
  const warn = (message: string): void => {
    if (!source.warnings.some((warning) => warning.path === path)) source.warnings.push({ path, message });
  };
  let [hasLineFeed, hasReturn] = [false, false];
  try {
    const stored = await peek(source.read(path, { buffer, bytes }), 3);
    const { head, whole } = isGzip(stored.head) ? await peek(inflate(stored.whole, 'gzip'), 3) : stored;
    // Text that opens in ASCII has no byte order mark, and does not pay for loading the library.
    for await (const chunk of (head[0] ?? 0) < 0x80 ? whole : decode(head, whole)) {
      hasLineFeed ||= chunk.includes(LINE_FEED);
      hasReturn ||= !hasLineFeed && !chunk.includes(0) && chunk.subarray(0, -1).includes(RETURN);
      yield asBuffer(chunk);
    }
  } catch (error) {
    if (error instanceof LimitError) throw refusal(source, error.message);
    if (!(error instanceof DamagedError)) throw error;
    warn(`Read only in part: ${error.message}`);
  } finally {
    if (hasReturn && !hasLineFeed) warn('Its lines end in CR alone, and may be misread; save it with LF or CRLF');
    if (buffer) spareBuffers.push(buffer);
  }
}

async function* decode(head: Buffer, chunks: Chunks): Chunks {
  const { getBOMEncoding } = await import('@exodus/bytes/encoding-lite.js');
  const decoder = new TextDecoder(getBOMEncoding(head) ?? undefined);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}
