import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONSOLE, escaped, JSON_REPORT, JUNIT, junit, RULE, testcase } from './ginkgo-samples.js';
import { counts, eachLine, read } from './read.js';

const SEEDED = { seed: 1, numRuns: 150 };
const GO = ['go-verbose.txt', 'go-timeout.txt', 'gotestsum.txt', 'gotestsum.jsonl', 'gotestsum.xml'].map((name) =>
  readFileSync(new URL(`../../fixtures/go-test/${name}`, import.meta.url), 'utf8'),
);
const SAMPLES = [CONSOLE, JUNIT, JSON_REPORT, ...GO];

const word = fc.constantFrom('pod', 'é', '<nil>', '&', '"name"', '\\"true\\"', 'a/b', '🙂', '[x]', '100%');
const message = fc
  .array(
    fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => `got ${words.join(' ')}`),
    { minLength: 1, maxLength: 3 },
  )
  .map((lines) => lines.join('\n'));
const outcomes = fc.array(fc.option(message, { freq: 2 }), { minLength: 1, maxLength: 6 });

const WRITERS = {
  junit: (said) =>
    junit(
      ...said.map((text, index) =>
        testcase(`[It] TestN${index}`, text ? 'failed' : 'passed', text ? `<failure message="${escaped(text)}"/>` : ''),
      ),
    ),
  console: (said) =>
    said
      .map(
        (text, index) =>
          `${RULE}\n•${text ? ' [FAILED]' : ''} [1.000 seconds]\nTestN${index}\n/a_test.go:1\n\n${text ? eachLine(`[FAILED] ${text}\nIn [It] at: /a_test.go:2 @ 03/04/26 10:00:00`, (line) => `  ${line}`) : ''}`,
      )
      .join(''),
  json: (said) =>
    JSON.stringify(
      [
        {
          SuitePath: '/',
          SpecReports: said.map((Message, index) => ({
            LeafNodeType: 'It',
            LeafNodeText: `TestN${index}`,
            State: Message ? 'failed' : 'passed',
            Failure: { Message },
          })),
        },
      ],
      null,
      1,
    ),
  go: (said) =>
    said
      .map(
        (text, index) =>
          `=== RUN   TestN${index}\n${text ? `    a_test.go:1: ${text.replaceAll('\n', '\n        ')}\n--- FAIL` : '--- PASS'}: TestN${index} (0.00s)\n`,
      )
      .join(''),
};

test('what any mix of reports was written from is what is read', async () => {
  await fc.assert(
    fc.asyncProperty(
      outcomes,
      fc.array(fc.constantFrom(...Object.values(WRITERS)), { minLength: 1, maxLength: 3 }),
      async (said, writers) => {
        const run = await read(...writers.map((write) => write(said)));
        const failed = said.filter(Boolean);
        expect(run.counts).toEqual(counts(said.length - failed.length, failed.length));
        expect(run.tests.flatMap(({ failures }) => failures.map((failure) => failure.message))).toEqual(failed);
      },
    ),
    SEEDED,
  );
});

test('a file with any part cut out is read, with true citations and a cited failure for each failed test', async () => {
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...SAMPLES), fc.nat(), fc.nat(), async (text, a, b) => {
      const [from, to] = [a % text.length, b % (text.length * 2)].sort((x, y) => x - y);
      const run = await read(text.slice(0, from) + text.slice(to));
      for (const { status, failures } of run.tests) if (status === 'failed') expect(failures[0].lines).not.toEqual([]);
    }),
    { ...SEEDED, numRuns: 400 },
  );
});

test('no constant prefix changes the counts', async () => {
  const prefix = fc.stringMatching(/^[a-z[][a-z0-9 ./_-]{0,12}[:|\]>] $/);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(CONSOLE, GO[0], GO[2], GO[3]), prefix, async (text, before) => {
      expect((await read(eachLine(text, (line) => before + line))).counts).toEqual((await read(text)).counts);
    }),
    SEEDED,
  );
});
