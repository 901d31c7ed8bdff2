// Reading test output at two sizes, to show how the cost grows.
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { CONSOLE, escaped, junit, TIMELINE, testcase } from '../test/evidence/tests/ginkgo-samples.js';
import { median, report, scratchFolder } from './measure.js';

const outfile = join(scratchFolder(), 'read-tests.mjs');
const entry = fileURLToPath(new URL('../src/evidence/tests/read-tests.ts', import.meta.url));
await build({ entryPoints: [entry], outfile, bundle: true, format: 'esm', platform: 'node' });
const { readTests } = await import(pathToFileURL(outfile));

const times = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join('');
const goTest = (index) => [
  `=== RUN   TestN${index}`,
  ...Array(20).fill('    a_test.go:1: waiting for Pod shop/web'),
  `--- ${index % 50 ? 'PASS' : 'FAIL'}: TestN${index} (0.10s)`,
];
const event = (index, Action, Output) =>
  `${JSON.stringify({ Time: '2026-03-04T10:00:00.1Z', Action, Package: 'p', Test: `TestN${index}`, Output })}\n`;
const spec = CONSOLE.slice(CONSOLE.indexOf('• [FAILED]'), CONSOLE.indexOf('Summarizing'));

const INPUTS = {
  'Ginkgo console': (count) => times(count, (index) => spec.replace('serves', `serves ${index}`)),
  'Ginkgo JUnit': (count) =>
    junit(
      times(count, (index) => testcase(`[It] ${index}`, 'failed', `<system-err>${escaped(TIMELINE)}</system-err>`)),
    ),
  'go test -v': (count) => times(count, (index) => `${goTest(index).join('\n')}\n`),
  'go test -json': (count) =>
    times(
      count,
      (index) =>
        event(index, 'run') +
        goTest(index)
          .map((line) => event(index, 'output', `${line}\n`))
          .join('') +
        event(index, 'pass'),
    ),
};

async function cpuMs(work) {
  const rounds = [];
  for (let round = 0; round < 3; round++) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    rounds.push((user + system) / 1000);
  }
  return median(rounds);
}

const rows = [];
for (const [name, write] of Object.entries(INPUTS)) {
  const [small, large] = [write(2000), write(8000)];
  const read = (text) => cpuMs(() => readTests([{ path: 'log', text }], console.error));
  const [largeMs, smallMs] = [await read(large), await read(small)];
  const measured = `${(large.length / 1000 / largeMs).toFixed(0)} MB/s`;
  rows.push({
    name: `${name}, ${(large.length / 1e6).toFixed(0)} MB`,
    measured,
    baseline: 'a quarter of that input',
    ratio: largeMs / smallMs,
    target: 'about 4×',
  });
}
report(rows);
