import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/sources/input-error.ts';
import { openSource } from '../../src/sources/open.ts';
import { readText } from '../../src/sources/text.ts';
import { contentsOf, folderWith, opened, tarOf } from '../support/source-files.js';
import { zipOf } from '../support/zip.js';

const RUN = {
  'artifacts/big.log': randomBytes(1_500_000).toString('hex'),
  'artifacts/empty.log': '',
  'artifacts/größe.yaml': 'kind: Pod\n',
  'build-log.txt': 'FAIL\n',
};
const PACKERS = {
  zip: zipOf,
  'stored zip': (files) => zipOf(files, { level: 0 }),
  tar: tarOf,
  'tar.gz': (files) => gzipSync(tarOf(files)),
};
const fileWith = (content, name = 'download') => join(folderWith({ [name]: content }), name);

describe('a folder', () => {
  test('lists its files in order, without clutter', async () => {
    const source = await opened(folderWith({ ...RUN, '.git/HEAD': 'x', 'artifacts/._big.log': 'x' }));
    expect(source.paths).toEqual(Object.keys(RUN));
    expect(await contentsOf(source)).toEqual(RUN);
    expect(source.size('build-log.txt')).toBe(5);
  });

  test('follows no link out of itself, ends loops, and opens no FIFO', async () => {
    const parent = folderWith({ 'run/a.log': 'a', 'run-other/private': 'x', 'run/.git/config': 'x' });
    const links = {
      inside: 'a.log',
      outside: '../run-other/private',
      up: '..',
      here: '.',
      self: 'self',
      git: '.git/config',
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(parent, 'run', name));
    execFileSync('mkfifo', [join(parent, 'run/pipe')]);
    const source = await opened(join(parent, 'run'));
    expect(await contentsOf(source)).toEqual({ 'a.log': 'a', inside: 'a' });
    expect(source.warnings.map(({ path }) => path).sort()).toEqual(['git', 'outside', 'pipe', 'self', 'up']);
    await expect(readText(source, '../run-other/private')).rejects.toThrow('is not in');
    await expect(openSource(join(parent, 'run/pipe'))).rejects.toThrow('pipe it to `-`');
  });

  test('shows the members of the archives in it, and warns of a broken one', async () => {
    const inner = zipOf({ 'kubelet.log': 'k', 'more.tgz': gzipSync(tarOf({ 'deep.log': 'd' })) });
    const source = await opened(
      folderWith({ 'e2e.zip': zipOf({ 'node/logs.zip': inner }), 'cut.zip': inner.subarray(0, 50), 'text.zip': 't' }),
    );
    expect(await contentsOf(source)).toEqual({
      'e2e.zip/node/logs.zip/kubelet.log': 'k',
      'e2e.zip/node/logs.zip/more.tgz/deep.log': 'd',
      'text.zip': 't',
    });
    expect(source.warnings).toEqual([{ path: 'cut.zip', message: expect.stringContaining('truncated') }]);
  });
});

describe.each(Object.entries(PACKERS))('a %s', (_, pack) => {
  test('is known by its content', async () => {
    const source = await opened(fileWith(pack(RUN)));
    expect(await contentsOf(source)).toEqual(RUN);
    expect(source.warnings).toEqual([]);
  });

  test('has no path that leaves it', async () => {
    const source = await opened(fileWith(pack({ '../up': 'x', 'a\\..\\..\\b': 'x', '/etc/a': 'a', './b//c': 'c' })));
    expect(await contentsOf(source)).toEqual({ 'b/c': 'c', 'etc/a': 'a' });
    expect(source.warnings).toHaveLength(2);
  });

  test('that is damaged anywhere is read or refused, and never hangs or crashes', async () => {
    const packed = pack({ a: 'first '.repeat(200), b: 'second' });
    const damage = fc.tuple(fc.nat(packed.length - 1), fc.nat(255), fc.boolean());
    const check = async ([at, byte, cut]) => {
      const bytes = Buffer.from(packed).fill(byte, at, at + 1);
      await opened(fileWith(cut ? bytes.subarray(0, at) : bytes)).then(contentsOf, (error) =>
        expect(error).toBeInstanceOf(InputError),
      );
    };
    await fc.assert(fc.asyncProperty(damage, check), { seed: 1, numRuns: 60 });
  });
});

test('a tar keeps hard links to its members and drops symbolic links', async () => {
  const tar = tarOf({
    a: 'a',
    b: { type: 'Link', linkpath: 'a' },
    c: { type: 'SymbolicLink', linkpath: '/etc/hosts' },
  });
  expect(await contentsOf(await opened(fileWith(tar)))).toEqual({ a: 'a', b: 'a' });
});

test('a tar.gz that was cut short gives what came before the cut', async () => {
  const packed = gzipSync(tarOf({ first: 'whole', ...RUN }));
  const source = await opened(fileWith(packed.subarray(0, packed.length / 2), 'run.tgz'));
  expect(await readText(source, 'first')).toBe('whole');
  expect(source.warnings).toEqual([{ path: 'run.tgz', message: expect.stringContaining('cut short') }]);
});

test('a single file, gzipped or not, goes by its base name', async () => {
  expect(await contentsOf(await opened(fileWith('x', 'junit.xml')))).toEqual({ 'junit.xml': 'x' });
  expect(await contentsOf(await opened(fileWith(gzipSync('x'), 'a.log.gz')))).toEqual({ 'a.log.gz': 'x' });
});

describe('refusals', () => {
  test('a missing path', async () => {
    const path = join(folderWith(), 'nope');
    await expect(openSource(path)).rejects.toEqual(new InputError(`Cannot read ${path}: no such file or directory`));
  });

  test('a format that is not read', async () => {
    await expect(openSource(fileWith(Buffer.from('fd377a585a0000', 'hex')))).rejects.toThrow('xz; unpack it first');
  });

  test('a zip that declares a huge expansion', async () => {
    const zip = zipOf({ a: 'a'.repeat(1000) });
    zip.writeUInt32LE(4e9, zip.indexOf('PK\x01\x02') + 24);
    await expect(openSource(fileWith(zip))).rejects.toThrow('limit of 500 times its size');
  });

  test('a tar that declares a huge member', async () => {
    await expect(openSource(fileWith(tarOf({ a: { size: 40e9 } })))).rejects.toThrow('limit of 32 GB');
  });

  test('archives nested without end', async () => {
    let zip = zipOf({ a: 'a' });
    for (let depth = 0; depth < 6; depth++) zip = zipOf({ 'z.zip': zip });
    const { warnings } = await opened(fileWith(zip));
    expect(warnings).toEqual([{ path: 'z.zip/z.zip/z.zip/z.zip', message: expect.stringContaining('limit of 3') }]);
  });
});
