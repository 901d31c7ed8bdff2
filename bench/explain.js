// `explain` on ordinary runs and on very large ones, and `--help`.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { explain } from '../dist/index.js';
import { bigList, bigLog, manyFailures } from './large-runs.js';
import { CLI, dataSet, median, peakMemory, report, scratchFolder, shared, timeCommands } from './measure.js';

const node = (...args) => [process.execPath, ...args];
const explaining = (source) => [CLI, 'explain', source, '--format', 'json'];
const ms = (time) => `${time.toFixed(0)} ms`;
const ripgrep = (folder) => ['rg', '--count', '--no-ignore', 'Pull|Ready', folder];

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
  ...ordinary.map((id) => node(...explaining(join(runs, 'cases', id)))),
];
const [start, help, ...times] = timeCommands(commands, 15);
const againstStart = (name, time, target) => ({
  name,
  measured: ms(time),
  baseline: `node -e 0: ${ms(start)}`,
  ratio: time / start,
  target,
});
report([
  againstStart('--help', help, 'at most 3×'),
  ...times.map((time, index) => againstStart(`explain ${ordinary[index]}`, time, 'under 8×')),
]);

const inProcess = [];
for (let round = 0; round < 15; round++) {
  const started = performance.now();
  await explain(join(runs, 'cases', ordinary[0]));
  inProcess.push(performance.now() - started);
}
report([againstStart('the first of those through the library, warm', median(inProcess))]);

/** Times a large run against one ripgrep pass over it, and checks that its size has not changed the answer. */
function measure(name, folder, code, target) {
  const [time, pass] = timeCommands([node(...explaining(folder)), ripgrep(folder)], 3);
  const { stdout, megabytes } = peakMemory(explaining(folder));
  const found = JSON.parse(stdout).failures[0]?.diagnoses[0]?.code;
  if (found !== code) throw new Error(`${name}: expected ${code}, and got ${found}`);
  report([
    {
      name,
      measured: `${ms(time)}, ${megabytes.toFixed(0)} MB`,
      baseline: `rg -c: ${ms(pass)}`,
      ratio: time / pass,
      target,
    },
  ]);
  return { time, megabytes };
}

function inflated(copies) {
  const folder = scratchFolder();
  execFileSync(process.execPath, [shared('eval/inflate-run.mjs'), runs, folder, String(copies)]);
  return folder;
}

function atTwoSizes(name, make, size, code, target) {
  const tenth = measure(`${name}, a tenth`, make(size / 10), code);
  const whole = measure(name, make(size), code, target);
  const measured = `memory ${(whole.megabytes / tenth.megabytes).toFixed(1)}×`;
  report([
    { name: '  growth for ten times the input', measured, ratio: whole.time / tenth.time, target: 'at most 10×' },
  ]);
}

atTwoSizes('a 1 GB run', inflated, 500, 'image/slow-pull', 'at most 2×, under 250 MB');
atTwoSizes('one 2 GB controller log', bigLog, 2e9, 'controller/down');
atTwoSizes('200 failed specs', manyFailures, 200, 'controller/down');
atTwoSizes('50,000 objects in one JSON List', (count) => bigList(count, 'json'), 50_000, 'image/not-found');
atTwoSizes('50,000 objects in one YAML List', (count) => bigList(count, 'yaml'), 50_000, 'image/not-found');
