import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseGoCmp } from '../../../src/formats/tests/go-cmp.ts';
import { parseStabilityFailure } from '../../../src/formats/tests/stability.ts';

// Constructed in the shapes that go-cmp 0.7 and Cluster API's check print.
const cited = (text) => text.split('\n').map((quote, index) => ({ path: 'log', line: index + 1, quote }));

const CHUNKS = `  strings.Join({
  \t... // 600 identical bytes
  \t"  name: web\\n  ",
  \t\`resourceVersion: "1\`,
- \t"05",
+ \t"20",
  \t"\\"\\n",
  }, "")`;
const BLOCK = `  (
  \t"""
  \t... // 20 identical lines
  \tconditions:
  \t- type: Ready
- \t  status: "True"
+ \t  status: "False"
  \t"""
  )`;
const map = (...rows) =>
  `Expected object to be comparable, diff:   map[string]string{\n${rows.map(([sign, key, version]) => `${sign} \t"${key}":   "${version}",`).join('\n')}\n  \t... // 7 identical entries\n  }`;

describe('go-cmp', () => {
  test.each([
    ['as printed', CHUNKS],
    ['with U+00A0', CHUNKS.replace(/^(.) /gm, (_, sign) => `${sign === ' ' ? '\u00a0' : sign}\u00a0`)],
    ['without indentation', CHUNKS.replace(/^\s+/gm, '').replaceAll('\t', '')],
    ['before other text', `${CHUNKS}\n- not part of it`],
  ])('chunks %s', (_, text) => {
    expect(parseGoCmp(cited(text))).toMatchObject({
      minus: '…\n  name: web\n  resourceVersion: "105"',
      plus: '…\n  name: web\n  resourceVersion: "120"',
      removed: [{ line: 5 }],
      added: [{ line: 6 }],
    });
  });

  test.each([
    ['as printed', BLOCK],
    ['without indentation', BLOCK.replace(/^\s+/gm, '')],
    ['with tabs as blanks', BLOCK.replaceAll('\t', '    ')],
  ])('a list item in a block %s is no removed line', (_, text) => {
    expect(parseGoCmp(cited(text))).toMatchObject({
      plus: '…\nconditions:\n- type: Ready\n  status: "False"',
      removed: [{ line: 6 }],
    });
  });

  test('a map', () => {
    expect(parseGoCmp(cited(map(['-', 'a', 1], ['+', 'a', 2]))).plus).toBe('map[string]string{\n"a":   "2",\n…\n}');
  });

  test('both sides are rebuilt wherever the chunks split', () => {
    const chunks = fc.array(
      fc.tuple(fc.constantFrom(' ', '-', '+'), fc.string({ unit: fc.constantFrom(...'a {}()"\\\n\t,-é') })),
    );
    fc.assert(
      fc.property(chunks, (all) => {
        const rows = [[' ', '<'], ...all, [' ', '>']];
        const text = `  strings.Join({\n${rows.map(([sign, chunk]) => `${sign} \t${JSON.stringify(chunk)},`).join('\n')}\n  }, "")`;
        const without = (other) => rows.map(([sign, chunk]) => (sign === other ? '' : chunk)).join('');
        expect(parseGoCmp(cited(text))).toMatchObject({ minus: without('+'), plus: without('-') });
      }),
      { seed: 1 },
    );
  });
});

describe('the stability check', () => {
  const parse = (text) => parseStabilityFailure(cited(text));

  test('text pasted twice gives each object once', () => {
    const text = `Resource versions didn't stay stable\nObject with changed resourceVersion Machine/shop/web:\n${CHUNKS}\n\nNew object Secret/shop/key:\nkind: Secret\n${map(['-', 'Machine/shop/web', 120], ['+', 'Machine/shop/web', 105], ['-', 'Secret/shop/key', 121], ['+', 'Node//old', 7])}`;
    expect(parse(`${text}\n failed [FAILED] ${text}`)).toMatchObject({
      neverStable: false,
      objects: [
        {
          ref: { kind: 'Machine', namespace: 'shop', name: 'web' },
          change: 'changed',
          resourceVersions: { before: '105', after: '120' },
          diff: { after: expect.stringContaining('"120"'), added: [{ line: 8 }] },
          citation: { line: 2 },
        },
        { ref: { kind: 'Secret' }, change: 'created' },
        { ref: { kind: 'Node', name: 'old' }, change: 'deleted' },
      ],
    });
  });

  test.each([
    ["Resource versions didn't stay stable", 'created'],
    ["resourceVersions didn't stay stable", 'deleted'],
    ['resourceVersions never became stable', 'created'],
  ])('after "%s" a key only on the minus side was %s', (verdict, change) => {
    expect(parse(`${verdict}\n${map(['-', 'Machine/shop/web', 5])}`)).toMatchObject({
      neverStable: verdict.includes('never'),
      objects: [{ change }],
    });
  });

  test('the larger number is the later, on either side', () => {
    fc.assert(
      fc.property(fc.bigInt(1n, 2n ** 63n), fc.bigInt(1n, 1000n), fc.boolean(), (before, step, flipped) => {
        const [minus, plus] = flipped ? [before + step, before] : [before, before + step];
        const { objects } = parse(
          `resourceVersions didn't stay stable\n${map(['-', 'A/b/c', minus], ['+', 'A/b/c', plus])}`,
        );
        expect(objects[0].resourceVersions).toEqual({ before: `${before}`, after: `${before + step}` });
      }),
      { seed: 1 },
    );
  });

  test('a first poll compared with nothing shows no object as created', () => {
    const text =
      'resourceVersions never became stable\nExpected object to be comparable, diff:   map[string]string(\n- \t{\n- \t\t"A/b/c": "5",\n- \t},\n+ \tnil,\n  )';
    expect(parse(text)).toEqual({ neverStable: true, objects: [] });
  });

  test('another diff is not this check', () => expect(parse(map(['-', 'A/b/c', 1]))).toBeUndefined());
});
