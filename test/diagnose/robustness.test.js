// Properties of the whole engine, on the trimmed real runs in examples/.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EXAMPLE_CAUSES, filesIn } from '../support/example-runs.js';
import { diagnose } from '../support/explain-files.js';
import { CLOCK_SHIFTS, harmed, harmsTo, renamed, shiftedInTime } from '../support/mutations.js';

describe.each(Object.entries(EXAMPLE_CAUSES))('%s', (name, cause) => {
  const files = filesIn(`examples/${name}`);

  test('is proven', async () => {
    expect(await diagnose(files)).toMatchObject({ cause, confidence: 'proven' });
  });

  test('never gets a false citation or a confident wrong cause from cut or deleted files', async () => {
    const cited = (await diagnose(files)).chain.flatMap(({ evidence }) => evidence.map(({ path }) => path));
    const property = fc.asyncProperty(harmsTo(files, [cited]), async (harms) => {
      const left = harmed(files, harms);
      const found = await diagnose(left);
      // With none of its host's logs, it is the run of a suite that collects none, and all that is known is proven.
      const hasHostLogs = Object.keys(left).some((path) => path.includes('/machines/'));
      if (found.cause === 'node/never-joined' && !hasHostLogs) expect(found.missing.join()).toContain('kubelet.log');
      else expect([cause, undefined]).toContain(found.cause);
    });
    await fc.assert(property, { seed: 11, numRuns: 60, endOnFailure: true });
  });

  test('keeps its cause under other names, and so another order of files', async () => {
    for (const step of [1, 2, 3]) expect((await diagnose(renamed(files, step))).cause).toBe(cause);
  });

  test("keeps its cause at any time, across New Year, and in any runner's or node's zone", async () => {
    const property = fc.asyncProperty(CLOCK_SHIFTS, async (shift) => {
      expect((await diagnose(shiftedInTime(files, shift))).cause).toBe(cause);
    });
    await fc.assert(property, { seed: 12, numRuns: 20, endOnFailure: true });
  });

  test('keeps its cause with CRLF line ends', async () => {
    const converted = Object.entries(files).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')]);
    expect((await diagnose(Object.fromEntries(converted))).cause).toBe(cause);
  });
});

test.each(['slow-cni-pull', 'runtime-down', 'stuck-deletion'])(
  '%s is explained from renamed files in one flat folder',
  async (name) => {
    const flat = Object.values(filesIn(`examples/${name}`)).map((text, index) => [`download (${index})`, text]);
    expect((await diagnose(Object.fromEntries(flat))).cause).toBe(EXAMPLE_CAUSES[name]);
  },
);
