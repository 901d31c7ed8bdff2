// A pattern that is quadratic takes a minute or so on one of these lines, and meets the time cap.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/source-files.js';
import { explained, printed } from './cli.js';
import { plantedRun } from './planted-run.js';

const LENGTH = 100_000;

// Runs of one class of character, and of what the patterns begin with.
const UNITS = [
  [' ', 'a', '0', '\\', '(', '}', '.', '/'],
  ['a-', 'a: ', 'a="', ' @ ', 'v0', '\u001b[', '12:00:00', 'a.go:', '.svc.'],
  ['https://', 'dial tcp ', 'Error: ', 'pull image "', '[FAILED] ', 'password', 'storageclass', 'Pod a/'],
  ['InUse', 'secrets (', '%3D', '- value: ', 'kind: Secret data:{', '-----END '],
];

test.each(UNITS.map((units) => [units]))(
  'explain and ingest get through long repeats of %j',
  async (units) => {
    const run = folderWith(plantedRun(units.map((unit) => `x${unit.repeat(LENGTH / unit.length)}!`)));
    const { tests, failures } = await explained(run);
    expect(tests.failed).toBe(5 * units.length);
    expect(failures.filter(({ diagnoses }) => diagnoses[0]?.code === 'container/panic')).toHaveLength(units.length);
    expect(await printed('ingest', run, '--store', join(folderWith(), 'store'))).toContain('Added 1 run');
  },
  60_000,
);

test('the run page quotes a long line of backslashes', async () => {
  const run = folderWith(plantedRun([`x${'\\'.repeat(LENGTH)}!`]));
  expect(await printed('explain', run, '-f', 'html')).toContain('"excerpt"');
}, 60_000);

// What each reader takes apart, with the text in place of every part that varies.
const LAYOUTS = {
  'ginkgo.log': (text) =>
    `Running Suite: ${text}\n${'-'.repeat(30)}\n• [FAILED] [1.0 seconds]\nA [It] b\nx.go:1\n\n  STEP: ${text}\n  [FAILED] Expected\n      <string>: ${text}\n  In [It] at: ${text}\n${text}\n`,
  'go.log': (text) =>
    `=== RUN   TestA\n    a_test.go:1: \n        Error Trace:\t${text}\n        Error:\tNot equal: \n        \texpected${text}\n--- FAIL: TestA (1.00s)\n`,
  'describe.txt': (text) =>
    `Name:  a\nNamespace:  b\nNode:  ${text}\nContainers:\n  app:\n    Ports:  ${text}\n    Liveness:  ${text}\n`,
  'events.log': (text) => `[New Event] a/b\n\tresource: ${text}\n\treason: ${text}\n\tmessage: ${text}\n`,
};

test.each(Object.keys(LAYOUTS))('explain gets through long lines in a %s', async (name) => {
  const texts = [' ', '0', 'A/c', ' @ ', ' - /'].map((unit) => `x${unit.repeat((2 * LENGTH) / unit.length)}\u2028!`);
  const files = texts.map((text, index) => [`${index}/${name}`, LAYOUTS[name](text)]);
  const { tests } = await explained(folderWith(Object.fromEntries(files)));
  expect(tests.failed > 0).toBe(['ginkgo.log', 'go.log'].includes(name));
});
