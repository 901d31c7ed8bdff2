// `explain` on ordinary runs and on very large ones, and `--help`.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { explain } from '../dist/index.js';
import { atTwoSizes, explaining, measure } from './growth.js';
import { bigList, bigLog, manyFailures } from './large-runs.js';
import { CLI, dataSet, median, report, scratchFolder, shared, timeCommands } from './measure.js';

const node = (...args) => [process.execPath, ...args];
const ms = (time) => `${time.toFixed(0)} ms`;

const runs = dataSet('runs');
const ordinary = [
  'capi-parallel-two-failures',
  'capi-upgrade-slow-cni-pull',
  'capi-provider-not-leader',
  'node-pause-image-missing',
];

const commands = [
  node('-e', '0'),
  node(CLI, '--help'),
  node(CLI, 'causes'),
  ...ordinary.map((id) => node(...explaining(join(runs, 'cases', id)))),
];
const [start, help, causes, ...times] = timeCommands(commands, 15);
const againstStart = (name, time, target) => ({
  name,
  measured: ms(time),
  baseline: `node -e 0: ${ms(start)}`,
  ratio: time / start,
  target,
});
report([
  againstStart('--help', help, 'at most 3×'),
  againstStart('causes', causes),
  ...times.map((time, index) => againstStart(`explain ${ordinary[index]}`, time, 'under 8×')),
]);

async function throughLibrary(source, rounds) {
  const times = [];
  while (times.length < rounds) {
    const started = performance.now();
    await explain(source);
    times.push(performance.now() - started);
  }
  return median(times);
}
const warm = await throughLibrary(join(runs, 'cases', ordinary[0]), 15);
report([againstStart('the first of those through the library, warm', warm)]);

function inflated(copies) {
  const folder = scratchFolder();
  execFileSync(process.execPath, [shared('eval/inflate-run.mjs'), runs, folder, String(copies)]);
  return folder;
}

const caused = (code) => ({ answers: ({ failures }) => failures[0]?.diagnoses[0]?.code === code });
const slowPull = caused('image/slow-pull');
const large = atTwoSizes('a 1 GB run', inflated, 500, { ...slowPull, target: 'at most 2×, under 250 MB' });
report([againstStart('  through the library, warm', await throughLibrary(large, 5))]);
const LIST = `(function list(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) if (entry.isDirectory()) list(folder + '/' + entry.name);
})(process.argv[1])`;
measure('  against its listing', large, {
  ...slowPull,
  against: { name: 'only listing it', command: (folder) => node('-e', LIST, folder) },
});
measure('  with a baseline of that size', large, { ...slowPull, options: ['--baseline', large] });

const archive = join(scratchFolder(), 'run.tar.gz');
execFileSync('tar', ['--create', '--use-compress-program', 'gzip -1', '--file', archive, '--directory', large, '.']);
const listing = { name: 'tar --list', command: (file) => ['tar', '--list', '--file', file] };
measure('  as a .tar.gz', archive, { ...slowPull, against: listing });

atTwoSizes('one 2 GB controller log', bigLog, 2e9, caused('controller/down'));
atTwoSizes('200 failed specs', manyFailures, 200, caused('controller/down'));

const PARSERS = { json: 'JSON.parse', yaml: "require('js-yaml').load" };
for (const [format, parse] of Object.entries(PARSERS)) {
  const command = (folder) =>
    node('-e', `${parse}(fs.readFileSync(process.argv[1], 'utf8'))`, join(folder, `pods.${format}`));
  atTwoSizes(`50,000 objects in one ${format.toUpperCase()} List`, (count) => bigList(count, format), 50_000, {
    ...caused('image/not-found'),
    against: { name: 'only parsing it', command },
  });
}
