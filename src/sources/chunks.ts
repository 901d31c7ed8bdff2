export type Chunks = AsyncIterable<Uint8Array>;

export const asBuffer = (bytes: Uint8Array): Buffer =>
  Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** At least the first `length` bytes of a stream that has so many, and the whole stream still to be read. */
export async function peek(chunks: Chunks, length: number): Promise<{ head: Buffer; whole: Chunks }> {
  const rest = chunks[Symbol.asyncIterator]();
  const first = await rest.next();
  let head = first.done ? Buffer.alloc(0) : asBuffer(first.value);
  while (head.length < length) {
    // The next read may overwrite the chunk in hand.
    head = Buffer.from(head);
    const next = await rest.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  let replayed = head.length === 0;
  const whole: AsyncIterator<Uint8Array> = {
    next(): Promise<IteratorResult<Uint8Array>> {
      if (replayed) return rest.next();
      replayed = true;
      return Promise.resolve({ value: head });
    },
    return: async () => (await rest.return?.()) ?? { done: true, value: undefined },
  };
  return { head, whole: { [Symbol.asyncIterator]: () => whole } };
}

/** The bytes from `start` up to `end`. Nothing past them is asked for. */
export async function* slice(chunks: Chunks, start: number, end: number): Chunks {
  let position = 0;
  for await (const chunk of chunks) {
    const part = chunk.subarray(Math.max(0, start - position), end - position);
    if (part.length > 0) yield part;
    position += chunk.length;
    if (position >= end) return;
  }
}

export async function collect(chunks: Chunks): Promise<Buffer> {
  const copies: Buffer[] = [];
  for await (const chunk of chunks) copies.push(Buffer.from(chunk));
  return copies.length === 1 && copies[0] ? copies[0] : Buffer.concat(copies);
}
