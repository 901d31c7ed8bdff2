import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocksOf, entriesIn, finderOf } from '../../../src/evidence/logs/scan.ts';
import { loadRun } from '../../../src/evidence/run.ts';
import { memorySource } from '../../../src/sources/memory.ts';
import { containerd, journal, klog, lines, time } from '../../support/constructed-run.js';

/** Reuses one buffer, as a file's reader does. */
async function* chunked(text, size) {
  const [bytes, buffer] = [Buffer.from(text), Buffer.alloc(size)];
  for (let at = 0; at < bytes.length; at += size) yield buffer.subarray(0, bytes.copy(buffer, 0, at, at + size));
}

test('the entries found do not depend on where the chunks end', async () => {
  const word = fc.constantFrom('needle', 'hay', 'héy', 'pin');
  const entry = fc
    .tuple(word, fc.array(word, { maxLength: 3 }))
    .map(([first, rest]) => [`I ${first}`, ...rest.map((one) => `\t${one}`)]);
  const property = fc.asyncProperty(
    fc.array(entry, { maxLength: 30 }),
    fc.integer({ min: 1, max: 90 }),
    fc.boolean(),
    async (entries, size, endsLine) => {
      const found = [];
      for await (const block of blocksOf(chunked(entries.flat().join('\n') + (endsLine ? '\n' : ''), size))) {
        found.push(...entriesIn(block, finderOf(['needle', 'pin', ...(size % 2 ? 'qrstuvw' : '')])));
      }
      const all = entries.map((held, index) => ({ line: entries.slice(0, index).flat().length + 1, lines: held }));
      expect(found).toEqual(all.filter((one) => /needle|pin/.test(one.lines.join())));
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 400 });
});

const logsOf = async (files, near) => (await loadRun(memorySource('run', files))).at(Date.parse(near)).logs;
const timesOf = (entries) => entries.map(({ at }) => new Date(at).toISOString());

test('a time with no year takes the one nearest to the failure', async () => {
  const logs = await logsOf(
    { 'a.log': 'I1231 23:59:59.000000 1 a.go:1] x\nI0101 00:00:01.000000 1 a.go:1] x\n' },
    '2027-01-01T00:05:00Z',
  );
  expect(timesOf(await logs.search(logs.files(), { containing: 'x' }))).toEqual([
    '2026-12-31T23:59:59.000Z',
    '2027-01-01T00:00:01.000Z',
  ]);
});

test("a node's zone comes from its runtime's full times, and holds for its other logs", async () => {
  const local = (line) => line.replace('Mar 10 12:', 'Mar 10 04:');
  const files = {
    'clusters/c/machines/n/containerd.log': lines(local(containerd('n', 0, 'up'))),
    'clusters/c/machines/n/kubelet.log': lines(local(journal('n', 'kubelet', 7, 'hello'))),
  };
  const logs = await logsOf(files, time(300));
  expect(timesOf(await logs.tail(logs.ofNode('n', 'kubelet')[0], 5))).toEqual(['2026-03-10T12:00:07.000Z']);
});

test('of a flood of matches, the first and the last are kept', async () => {
  const logs = await logsOf({ 'a.log': lines(Array.from({ length: 20_000 }, () => klog('I', 0, 'again'))) }, time(0));
  const found = await logs.search(logs.files(), { containing: 'again' });
  expect([found[0].line, found.at(-1).line, found.length <= 6000]).toEqual([1, 20_000, true]);
});
