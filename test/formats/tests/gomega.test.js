import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { headline, parseGomega } from '../../../src/formats/tests/gomega.ts';

const ERROR = `    <*fmt.wrapError | 0xc0001>: 
    get web: not found
    {
        msg: "get web: not found",
        err: <*errors.errorString | 0xc0002>{s: "not found"},
    }`;
const MISMATCH = 'Expected\n    <int>: 1\nto equal\n    <int>: 2';
const VALUES = { actual: '1', matcher: 'to equal', expected: '2' };

const CASES = [
  [
    `Timed out after 300.001s.\nToo few replicas\n${MISMATCH}`,
    { preamble: 'timed-out', waitedMs: 300_001, description: 'Too few replicas', ...VALUES },
  ],
  [
    'Failed after 1.5s.\nExpected\n    <bool>: false\nto be true',
    { preamble: 'consistently', waitedMs: 1500, actual: 'false', matcher: 'to be true' },
  ],
  [
    'Told to stop trying after 1.000s.\nPod is gone',
    { preamble: 'stopped', waitedMs: 1000, description: 'Pod is gone' },
  ],
  ['Context was cancelled (cause: spec timeout) after 2.000s.', { preamble: 'cancelled', waitedMs: 2000 }],
  ['No future change is possible.  Bailing out early after 2.000s.', { preamble: 'gave-up', waitedMs: 2000 }],
  [`Cannot read\nUnexpected error:\n${ERROR}\noccurred`, { description: 'Cannot read', error: 'get web: not found' }],
  [`Expected success, but got an error:\n${ERROR}`, { error: 'get web: not found' }],
  [
    'Unexpected error:\n    <*errors.errorString | 0xc1>: {\n        s: "EOF",\n    }\n    EOF\noccurred',
    { error: 'EOF' },
  ],
  [
    'Unexpected error:\n    <*errors.errorString | 0xc1>: \n    bad reply\n    {\n      "code": 429\n    }\n    {s: "bad reply"}\noccurred',
    { error: 'bad reply\n{\n"code": 429\n}' },
  ],
  ['The function passed to Eventually returned the following error:\n    no nodes', { error: 'no nodes' }],
  [
    `The function passed to Eventually failed at /a.go:7 with:\nInner words\n${MISMATCH}`,
    { innerLocation: '/a.go:7', description: 'Inner words', ...VALUES },
  ],
  [
    `The function passed to Eventually returned the following error:\n${ERROR}\nAt one point, however, the function did return successfully.\nYet, Eventually failed because the matcher was not satisfied:\n${MISMATCH}`,
    { error: 'get web: not found', ...VALUES, valuesAreFromEarlierPoll: true },
  ],
];

describe.each([
  ['as printed', (text) => text],
  ['without indentation', (text) => text.replace(/^ +/gm, '')],
])('%s', (_, change) => {
  test.each(CASES)('message %#', (message, parts) => {
    expect(parseGomega(change(message))).toEqual({ valuesAreFromEarlierPoll: false, ...parts });
  });
});

test.each([
  [`Timed out after 1.000s.\nToo few replicas\n${MISMATCH}`, 'Too few replicas'],
  [`Timed out after 1.000s.\n${MISMATCH}`, 'Expected 1 to equal 2'],
  [`Timed out after 1.000s.\n{\n  "metadata": {}\n}\n${MISMATCH}`, 'Expected 1 to equal 2'],
  [`Cannot read\nUnexpected error:\n${ERROR}\noccurred`, 'Cannot read: get web: not found'],
  [
    'Unexpected error:\n    <*azcore.ResponseError | 0xc1>: \n    PUT https://example.com/a\n    ---\n    ERROR CODE: QuotaExceeded\noccurred',
    'ERROR CODE: QuotaExceeded',
  ],
  ['Test Panicked\nassignment to entry in nil map', 'assignment to entry in nil map'],
  ['Not equal:\nexpected: 2\nactual  : 1', 'Not equal: expected: 2, actual: 1'],
  ['Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1', 'KeyError: 1'],
  [`failed to run: Get ${'x'.repeat(400)} connection refused`, 'failed to run: Get … connection refused'],
])('headline %#', (message, expected) => expect(headline(message)).toBe(expected));

test('any mix of message lines has a short headline of one line', () => {
  const line = fc.oneof(
    fc.constantFrom(...CASES.flatMap(([message]) => message.split('\n'))),
    fc.string({ maxLength: 400 }),
  );
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      expect(headline(lines.join('\n'))).toMatch(/^.{0,303}$/);
    }),
    { seed: 1, numRuns: 300 },
  );
});
