// Scores `triage`'s groups against labelled failures.
//   node scripts/check-groups.js <data folder> [seed…]
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI, scratchFolder } from '../bench/measure.js';

const [data, ...seeds] = process.argv.slice(2);
if (!data) {
  console.error('Usage: node scripts/check-groups.js <data folder> [seed…]');
  process.exit(2);
}

const node = (...args) => execFileSync(process.execPath, args, { encoding: 'utf8', stdio: 'pipe' });

function check(name, corpus, leastF1) {
  const output = join(scratchFolder(), 'failure_data.json');
  node(CLI, 'triage', '--builds', join(corpus, 'builds.json'), '--output', output, join(corpus, 'tests.ndjson'));
  const { bcubed, twinPairsMerged } = JSON.parse(node(join(data, 'eval/score-groups.mjs'), corpus, output));
  const [merged, twins] = twinPairsMerged.split('/').map(Number);
  const passed = bcubed.f1 >= leastF1 && merged <= 0.03 * twins;
  console.log(
    `${passed ? 'ok  ' : 'FAIL'} ${name}: B-cubed F1 ${bcubed.f1} (at least ${leastF1}), twin pairs merged ${twinPairsMerged}`,
  );
  if (!passed) process.exitCode = 1;
}

check(
  'capz-failures',
  execFileSync('bash', [join(data, 'data/unpack'), 'capz-failures'], { encoding: 'utf8' }).trim(),
  0.95,
);
for (const seed of seeds.length > 0 ? seeds : ['4242']) {
  const corpus = scratchFolder();
  node(join(data, 'eval/gen-failures.mjs'), '--n', '100000', '--seed', seed, '--out', corpus);
  check(`100,000 generated, seed ${seed}`, corpus, 0.97);
}
