// `triage` against a script that only reads and parses its input. Pass --large to add a million failures.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI, peakMemory, report, scratchFolder, shared, timeCommands } from './measure.js';

const READ_AND_PARSE = `
  const lines = require('node:readline').createInterface({ input: require('node:fs').createReadStream(process.argv[1]) });
  lines.on('line', (line) => JSON.parse(line));`;

function corpus(failures) {
  const folder = scratchFolder();
  execFileSync(process.execPath, [
    shared('eval/gen-failures.mjs'),
    '--n',
    String(failures),
    '--seed',
    '77',
    '--out',
    folder,
  ]);
  const tests = join(folder, 'tests.ndjson');
  const triage = [CLI, 'triage', '--builds', join(folder, 'builds.json'), '--output', join(folder, 'out.json'), tests];
  return { tests, triage, sliced: [...triage, '--output_slices', join(folder, 'slices/failure_data_PREFIX.json')] };
}

const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;
const node = (args) => [process.execPath, ...args];
const usual = corpus(100_000);
const [parse, plain, sliced] = timeCommands(
  [['-e', READ_AND_PARSE, usual.tests], usual.triage, usual.sliced].map(node),
  3,
);
const againstParse = (name, ms) => ({
  name,
  measured: seconds(ms),
  baseline: `read and parse: ${seconds(parse)}`,
  ratio: ms / parse,
  target: 'at most 5×',
});
report([
  againstParse('triage, 100,000 failures', plain),
  againstParse('triage, 100,000 failures, with 257 slices', sliced),
  {
    name: 'triage, 100,000 failures: memory',
    measured: `${peakMemory(usual.sliced).megabytes.toFixed(0)} MB`,
    target: 'under 500 MB',
  },
]);

if (process.argv.includes('--large')) {
  const [small, large] = timeCommands([usual.triage, corpus(1_000_000).triage].map(node), 1);
  report([
    {
      name: 'triage, 1,000,000 failures',
      measured: seconds(large),
      baseline: `100,000: ${seconds(small)}`,
      ratio: large / small,
      target: 'at most 12×',
    },
  ]);
}
