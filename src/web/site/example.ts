// A constructed month of CI. Which run failed how is made up; each run is a copy of a real one, and is really ingested.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ingest } from '../../history/ingest/ingest.ts';
import { hashOf } from '../../history/signature/signature.ts';
import { packagedFile } from '../../report/formats/page.ts';

const EXAMPLES: Record<string, string> = {
  '.': 'passing',
  P: 'slow-cni-pull',
  R: 'runtime-down',
  L: 'provider-not-leader',
  D: 'stuck-deletion',
};

/** Two runs a day, the oldest first: a steady flake, a rare one, one that was fixed, and one that has just broken main. */
const BRANCHES = {
  main: '.L.P.LL.P.L..LP.L.L.PL.LL.P..L.LL.P..D.P..P....P.RRRRRRR',
  'release-1.13': 'P...P..D..P....P..P...P...D.P...P....P..P...P.D..P...P..',
};
const LAST_RUN = Date.UTC(2027, 0, 2, 11);
const HOUR = 3_600_000;

function writeRun(folder: string, branch: string, example: string, startedAt: number, id: string): void {
  const job = `example-e2e-${branch.replace('.', '-')}`;
  const run = join(folder, job, id);
  cpSync(packagedFile(`examples/${example}`), run, { recursive: true });
  const commit = hashOf(`${branch} ${Math.floor(startedAt / (24 * HOUR))}`).repeat(2);
  const passed = example === 'passing';
  const files = {
    'started.json': { timestamp: startedAt / 1000, 'repo-commit': commit },
    'finished.json': { timestamp: (startedAt + HOUR / 2) / 1000, passed, result: passed ? 'SUCCESS' : 'FAILURE' },
    'prowjob.json': { spec: { job }, status: { build_id: id } },
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(run, name), JSON.stringify(content));
}

/** Writes the runs and their store into an empty folder, and gives the store's path. */
export async function ingestExample(folder: string): Promise<string> {
  const [runs, store] = [join(folder, 'runs'), join(folder, 'store')];
  Object.entries(BRANCHES).forEach(([branch, outcomes], job) => {
    [...outcomes].forEach((outcome, index) => {
      const startedAt = LAST_RUN - (outcomes.length - 1 - index) * 12 * HOUR - job * 6 * HOUR;
      writeRun(runs, branch, EXAMPLES[outcome] ?? 'passing', startedAt, String(1000 * (job + 1) + index));
    });
  });
  await ingest([runs], { store, workers: 1 });
  return store;
}
