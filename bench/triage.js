// `triage` against a script that only reads and parses its input. Pass --large to add a million failures.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { triage as triageInLibrary } from '../dist/history.js';
import {
  against,
  CLI,
  growth,
  growthOf,
  peakMemory,
  report,
  scratchFolder,
  shared,
  timeCall,
  timeCommands,
  timeOnce,
} from './measure.js';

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
  const [builds, tests, output] = ['builds.json', 'tests.ndjson', 'out.json'].map((name) => join(folder, name));
  const triage = [CLI, 'triage', '--builds', builds, '--output', output, tests];
  return {
    parse: ['-e', READ_AND_PARSE, tests],
    triage,
    sliced: [...triage, '--output_slices', join(folder, 'slices/failure_data_PREFIX.json')],
    ingest: [CLI, 'ingest', builds, tests, '--store', scratchFolder()],
    options: { builds, tests: [tests], output },
  };
}

const node = (args) => [process.execPath, ...args];
const [tenth, usual] = [corpus(10_000), corpus(100_000)];
const [parse, plain, sliced, parseTenth, plainTenth] = timeCommands(
  [usual.parse, usual.triage, usual.sliced, tenth.parse, tenth.triage].map(node),
  3,
);
const againstParse = (name, ms, target) => against(name, ms, 'read and parse', parse, target);
const ingests = [tenth, usual].map(({ ingest }) => timeOnce(ingest));
report([
  against('triage, 10,000 failures', plainTenth, 'read and parse', parseTenth),
  againstParse('triage, 100,000 failures', plain, 'at most 5×'),
  growth(
    [plainTenth, plain],
    [tenth, usual].map(({ triage }) => peakMemory(triage).megabytes),
  ),
  againstParse('triage, 100,000 failures, with 257 slices', sliced, 'at most 5×'),
  againstParse('library: triage, 100,000 failures', await timeCall(() => triageInLibrary(usual.options), 1)),
  againstParse('ingest, the same 100,000 failures', ingests[1].ms),
  growthOf(ingests),
]);

if (process.argv.includes('--large')) {
  const runs = [usual, corpus(1_000_000)].map(({ triage }) => timeOnce(triage));
  report([against('triage, 1,000,000 failures', runs[1].ms, '100,000', runs[0].ms, 'at most 12×')]);
}
