// Properties of the whole engine, on the trimmed real runs in examples/.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EXAMPLE_CAUSES, filesIn } from '../support/example-runs.js';
import { diagnose } from '../support/explain-files.js';
import { damaged, renamed, shiftedInTime } from '../support/mutations.js';

/** What is still true, and all that can be said, once the log that held the deeper cause is gone. */
const SHALLOWER = { 'runtime-down': 'node/never-joined', 'stuck-deletion': 'deletion/finalizer' };
const HOUR = 3600;

describe.each(Object.entries(EXAMPLE_CAUSES))('%s', (name, cause) => {
  const files = filesIn(`examples/${name}`);

  test('is proven', async () => {
    expect(await diagnose(files)).toMatchObject({ cause, confidence: 'proven' });
  });

  test('never gets a false citation or a confident wrong cause from cut or deleted files', async () => {
    const property = fc.asyncProperty(damaged(files), async (run) => {
      expect([cause, SHALLOWER[name], undefined]).toContain((await diagnose(run.files)).cause);
    });
    await fc.assert(property, { seed: 11, numRuns: 60, endOnFailure: true });
  });

  test('keeps its cause under other names, and so another order of files', async () => {
    for (const step of [1, 2, 3]) expect((await diagnose(renamed(files, step))).cause).toBe(cause);
  });

  test("keeps its cause at any time, across New Year, and in any runner's or node's zone", async () => {
    const zone = fc.constantFrom(0, -8 * HOUR, 2 * HOUR, 5.5 * HOUR, 13 * HOUR);
    const overNewYear = -(35 * HOUR + 15 * 60);
    const property = fc.asyncProperty(
      fc.oneof(fc.constant(overNewYear), fc.integer({ min: -3e7, max: 3e7 })),
      zone,
      zone,
      async (seconds, runnerZone, nodeZone) => {
        expect((await diagnose(shiftedInTime(files, 2027, seconds, { runnerZone, nodeZone }))).cause).toBe(cause);
      },
    );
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
