import { randomBytes } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { memorySource } from '../../src/sources/memory.ts';
import { readHead, readText, readUtf8Chunks } from '../../src/sources/text.ts';
import { folderWith, opened } from '../support/source-files.js';

const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
];

/** Yields a few bytes at a time in one buffer, as a source is allowed to. */
const trickling = (bytes, step) => ({
  warnings: [],
  async *read(_, { buffer = Buffer.alloc(step) }) {
    for (let at = 0; at < bytes.length; at += step) yield buffer.subarray(0, bytes.copy(buffer, 0, at, at + step));
  },
});

test('any text is the same in every encoding, gzipped or not, however it is chunked', async () => {
  const inputs = [fc.string({ unit: 'grapheme' }), fc.constantFrom(...ENCODINGS), fc.boolean(), fc.nat(8)];
  const check = async (text, encode, gzipped, step) => {
    const source = trickling(gzipped ? gzipSync(encode(text)) : encode(text), step + 1);
    expect(await readText(source, 'a')).toBe(text);
    expect(source.warnings).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(...inputs, check), { seed: 1, numRuns: 200 });
});

test('large files that are read at once do not share a buffer', async () => {
  const text = () => `${randomBytes(1_200_000).toString('hex')}é`;
  const texts = [text(), text()];
  const source = await opened(folderWith({ a: texts[0], b: gzipSync(texts[1]) }));
  const gather = async (path) => {
    const copies = [];
    for await (const chunk of readUtf8Chunks(source, path)) copies.push(Buffer.from(chunk));
    return Buffer.concat(copies).toString();
  };
  const read = await Promise.all([gather('a'), gather('b'), readText(source, 'a'), readText(source, 'b')]);
  expect(read.map((found, index) => found === texts[index % 2])).toEqual([true, true, true, true]);
});

test('a head splits no character', async () => {
  const source = memorySource('run', { a: 'aé€b', b: gzipSync('aé€b') });
  expect(await Promise.all([readHead(source, 'a', 5), readHead(source, 'b', 6), readHead(source, 'a', 99)])).toEqual([
    'aé',
    'aé€',
    'aé€b',
  ]);
});

test('a gzip file that was cut short gives its start and one warning', async () => {
  const text = randomBytes(200_000).toString('hex');
  const source = memorySource('run', { a: gzipSync(text).subarray(0, 100_000) });
  await readText(source, 'a');
  const start = await readText(source, 'a');
  expect(start.length).toBeGreaterThan(150_000);
  expect(text.startsWith(start)).toBe(true);
  expect(source.warnings).toEqual([{ path: 'a', message: expect.stringContaining('cut short') }]);
});

test('a file past the limit is refused whole, but its head can be read', async () => {
  const folder = folderWith({ huge: 'start' });
  truncateSync(join(folder, 'huge'), 3e9);
  const source = await opened(folder);
  await expect(readText(source, 'huge')).rejects.toThrow('limit of 500 MB');
  expect(await readHead(source, 'huge', 5)).toBe('start');
});

test('a gzip bomb is refused', async () => {
  const source = memorySource('run', { a: Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(5e6)))) });
  await expect(readText(source, 'a')).rejects.toThrow('limit of 500 times its size');
});

test('a file whose lines end in CR alone is named, and a progress bar is not', async () => {
  const source = memorySource('run', { old: 'a\rb\r', bar: '1%\r2%\ndone\n', crlf: 'a\r\nb', one: 'a\r' });
  for (const path of source.paths) await readText(source, path);
  expect(source.warnings).toEqual([{ path: 'old', message: expect.stringContaining('CR alone') }]);
});
