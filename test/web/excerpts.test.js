import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { redactRows } from '../../src/redact/rows.ts';
import { readExcerpts } from '../../src/report/excerpts/excerpts.ts';
import { memorySource } from '../../src/sources/memory.ts';
import { object, yaml } from '../support/constructed-run.js';

async function excerptAt(path, text, needle, around) {
  const line = text.split('\n').findIndex((one) => one.includes(needle)) + 1;
  const citation = { path, line, quote: needle };
  return (await readExcerpts(memorySource('run', { [path]: text }), [citation], around)).get(citation);
}

const numbered = (count) => Array.from({ length: count }, (_, index) => `entry ${index + 1}.`);
const KEY = ['-----BEGIN RSA PRIVATE KEY-----', ...Array(20).fill('hunter2'), '-----END RSA PRIVATE KEY-----'];

test('gives five lines on each side, deep in a long log with Windows line ends', async () => {
  const excerpt = await excerptAt('kubelet.log', numbered(200_000).join('\r\n'), 'entry 150000.');
  expect(excerpt.map(({ line, text }) => [line, text])).toEqual(
    Array.from({ length: 11 }, (_, at) => [149_995 + at, `entry ${149_995 + at}.`]),
  );
  expect(excerpt.filter(({ cited }) => cited)).toEqual([{ line: 150_000, text: 'entry 150000.', cited: true }]);
});

test('unpacks the lines that JUnit keeps on one', async () => {
  const xml = '<?xml version="1.0"?>\n<system-err>one&#xA;STEP: &#34;two&#34;&#xA;three</system-err>';
  expect(await excerptAt('junit.xml', xml, 'two', 1)).toMatchObject([
    { line: 2 },
    { text: 'STEP: "two"', cited: true },
    { line: 2 },
  ]);
});

test('gives nothing for a file that has changed or gone', async () => {
  const citations = ['a.log', 'gone.log'].map((path) => ({ path, line: 1, quote: 'what it said' }));
  expect((await readExcerpts(memorySource('run', { 'a.log': 'something else' }), citations)).size).toBe(0);
});

test('cuts a long line around the quote', async () => {
  const [{ text }] = await excerptAt(
    'a.log',
    `${'word '.repeat(50_000)}the needle ${'word '.repeat(50_000)}`,
    'the needle',
  );
  expect(text).toContain('the needle');
  expect(text.length).toBeLessThan(2000);
});

describe('no secret is shown', () => {
  const config = object('KubeadmConfig', 'ns/a', {
    spec: { files: [{ content: 'hunter2\n\nhunter2 again', path: '/etc/marker' }] },
  });
  const secret = object('Secret', 'ns/a', { data: { tls: 'hunter2' }, type: 'marker' });
  const pod = object('Pod', 'ns/a', {
    spec: { containers: [{ env: [{ value: 'hunter2', name: 'DB_PASSWORD' }], image: 'marker' }] },
  });
  const typedList = { kind: 'SecretList', items: [{ ...secret, kind: undefined }] };
  const spellings = [
    ['a.yaml', yaml],
    ['a.txt', yaml],
    ['a.yaml', (value) => `# A comment\n---\n${yaml({ apiVersion: 'v1', items: [value], kind: 'List' })}`],
    ['a.json', (value) => JSON.stringify(value, null, 2)],
    ['a.json', JSON.stringify],
    ['watch.jsonl', (value) => `${JSON.stringify({ type: 'ADDED', object: value })}\n`.repeat(2)],
    ['a.yaml', JSON.stringify],
  ];

  test.each(
    spellings.flatMap(([path, spell]) => [config, secret, pod].map((value) => [value.kind, path, spell(value)])),
  )('from a %s in %s (%#)', async (_, path, text) => {
    const shown = JSON.stringify(await excerptAt(path, text, 'marker', 50));
    expect(shown).toMatch(/redacted/);
    expect(shown).not.toContain('hunter2');
  });

  test('from a list whose items leave their kind out', async () => {
    expect(JSON.stringify(await excerptAt('a.json', JSON.stringify(typedList, null, 1), 'marker', 50))).toMatch(
      /^(?!.*hunter2).*marker/,
    );
  });

  test('from a key that begins above the excerpt, and the lines keep their numbers', async () => {
    const excerpt = await excerptAt('a.log', [...KEY, 'the cause', 'after'].join('\n'), 'the cause');
    expect(JSON.stringify(excerpt)).not.toContain('hunter2');
    expect(excerpt.slice(-2)).toEqual([
      { line: 23, text: 'the cause', cited: true },
      { line: 24, text: 'after' },
    ]);
  });

  test('from a credential file, or from objects that cannot be parsed', async () => {
    expect(await excerptAt('machines/a/azure.json', 'marker', 'marker')).toBeUndefined();
    expect(await excerptAt('a.yaml', `${yaml(config)}  bad: [`, 'marker')).toBeUndefined();
  });

  test('wherever keys stand in a log, and other lines stay in place', () => {
    const pieces = fc.array(fc.constantFrom(KEY, ['password: |', '  hunter2', '  hunter2'], ['plain']), {
      maxLength: 12,
    });
    const holds = (chosen) => {
      const rows = chosen
        .flatMap((piece) => [...piece, 'plain'])
        .map((text, at) => ({ line: at + 1, text: text === 'plain' ? `plain ${at}.` : text }));
      const redacted = redactRows(rows);
      const plain = (all) => all.filter(({ text }) => text.startsWith('plain'));
      expect(JSON.stringify(redacted)).not.toContain('hunter2');
      expect(plain(redacted)).toEqual(plain(rows));
    };
    fc.assert(fc.property(pieces, holds), { seed: 1 });
  });
});
