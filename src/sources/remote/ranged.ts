import type { Chunks } from '../chunks.ts';
import { slice } from '../chunks.ts';
import type { Seekable } from '../files.ts';
import type { Http, Reply } from '../http/http.ts';
import { decodedBody, expectSuccess } from '../http/http.ts';
import { HttpError } from '../http/retry.ts';
import type { ReadHint } from '../source.ts';
import type { RunCache } from './cache.ts';

const HEAD_BYTES = 64 * 1024;
const PIECE_BYTES = 4 << 20;
const PIECES_AHEAD = 8;

/** One file on a server. `key` names its content, which never changes. */
export type RemoteFile = {
  key: string;
  cache: RunCache;
  get<T>(headers: Record<string, string>, consume: (reply: Reply) => Promise<T>): Promise<T>;
};

export const remoteFile = (send: Http['send'], url: string, cache: RunCache, key: string = url): RemoteFile => ({
  key,
  cache,
  get: (headers, consume) => send(url, { headers }, consume),
});

const AS_STORED = { 'accept-encoding': 'identity' };
const rangeHeader = (start: number, end: number): Record<string, string> => ({
  ...AS_STORED,
  range: `bytes=${start}-${end - 1}`,
});

async function* exactly(length: number, chunks: Chunks): Chunks {
  let seen = 0;
  for await (const chunk of chunks) {
    seen += chunk.length;
    yield chunk;
  }
  if (seen !== length) throw new HttpError(`the server sent ${seen} bytes where ${length} were listed`);
}

/** A file of known size, fetched in pieces: several at a time when it is long, and one small one for its head. */
export function rangedBytes({ key, cache, get }: RemoteFile, size: number): Seekable {
  const piece = (start: number, end: number): Promise<Seekable> => {
    const pieceKey = `${key} ${start}-${end}`;
    const isWhole = start === 0 && end === size;
    return cache.once(pieceKey, () =>
      get(isWhole ? AS_STORED : rangeHeader(start, end), (reply) => {
        expectSuccess(reply);
        const body = reply.status === 206 || isWhole ? reply.body : slice(reply.body, start, end);
        return cache.put(pieceKey, exactly(end - start, body));
      }),
    );
  };

  async function* range(start: number, end: number, hint?: ReadHint): Chunks {
    let skip = 0;
    const headBytes = Math.max(HEAD_BYTES, hint?.bytes ?? 0);
    if (hint?.bytes && end - start > 2 * headBytes) {
      yield* (await piece(start, start + headBytes)).range(0, headBytes, hint);
      skip = headBytes;
    }
    const ahead: Promise<Seekable>[] = [];
    for (let next = start; next < end || ahead.length > 0; ) {
      for (; next < end && ahead.length < PIECES_AHEAD; next += PIECE_BYTES) {
        ahead.push(piece(next, Math.min(end, next + PIECE_BYTES)));
        // The reader may stop before it gets this far.
        ahead.at(-1)?.catch(() => {});
      }
      const bytes = await (ahead.shift() as Promise<Seekable>);
      yield* bytes.range(Math.min(skip, bytes.size), bytes.size, hint);
      skip = Math.max(0, skip - bytes.size);
    }
  }
  return { size, range };
}

export function downloadWhole({ key, cache, get }: RemoteFile): Promise<Seekable> {
  return cache.once(key, () =>
    get({}, (reply) => {
      expectSuccess(reply);
      return cache.put(key, decodedBody(reply));
    }),
  );
}

/** A file of about this size, by ranges if it is large and its host allows them, and else downloaded once. */
export async function rangedOrWhole(file: RemoteFile, roughSize: number, beforeWhole: () => void): Promise<Seekable> {
  const { key, cache, get } = file;
  if (roughSize <= PIECE_BYTES || cache.has(key)) return downloadWhole(file);
  const knownSize = await cache.getJson<number>(`${key} size`);
  if (knownSize) return rangedBytes(file, knownSize);
  return get(rangeHeader(0, HEAD_BYTES), async (reply) => {
    expectSuccess(reply);
    if (reply.status === 200) {
      beforeWhole();
      return cache.put(key, decodedBody(reply));
    }
    const size = Number(reply.headers['content-range']?.split('/')[1]);
    if (!size) throw new HttpError(`${reply.url.host} sent a range without the file's size`);
    await cache.put(`${key} 0-${Math.min(size, HEAD_BYTES)}`, reply.body);
    await cache.putJson(`${key} size`, size);
    return rangedBytes(file, size);
  });
}
