// Checks that every dump, object file and log among the public files is read through the built CLI with no crash,
// no unexpected warning and only true citations.
//
//   node scripts/check-public-dumps.js PUBLIC_FILES_FOLDER        after a build
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { falseCitations } from '../test/evidence/tests/true-citations.js';

const [root] = process.argv.slice(2);
if (!root) {
  console.error('Usage: node scripts/check-public-dumps.js PUBLIC_FILES_FOLDER');
  process.exit(2);
}
const CLI = join(import.meta.dirname, '../dist/flaketrace.js');
const RUNS = ['prow', 'capi-artifacts', 'dumps', 'ci-logs', 'controller-logs'];
/** Known by SOURCES.md to be a run or log in which nothing failed. */
const HEALTHY = /ado-agentbaker-pass|agentbaker-scenario-logs/;
/** The first cause, where SOURCES.md gives one that the files prove. */
const CAUSES = { 'prow/kueue-verify-lint': 'ci/build', 'prow/kueue-webhook-after-rollout-a': 'webhook/unreachable' };

const inside = (folder) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`);
const objectFiles = readdirSync(join(root, 'capi-objects'), { recursive: true })
  .filter((path) => /\.(?:json|yaml)$/.test(path) && basename(path) !== 'health_test.yaml')
  .map((path) => `capi-objects/${path}`);

function problemsOf(name) {
  const source = join(root, name);
  const folder = statSync(source).isDirectory() ? source : dirname(source);
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, 'explain', source, '--format', 'json'], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (status !== 0) return [`exit ${status}: ${stderr.trim()}`];
  const lines = [];
  const report = JSON.parse(stdout, (_, value) => {
    if (value?.quote) lines.push({ ...value, quote: value.quote.replace(/\[redacted\]|\n/g, '…') });
    return value;
  });
  const textOf = (path) => readFileSync(join(folder, path), 'utf8');
  const files = [...new Set(lines.map(({ path }) => path))].map((path) => ({ path, text: textOf(path) }));
  const untrue = falseCitations({ tests: [], suiteFailures: [], jobLogs: [{ lines }] }, files);
  const code = report.failures[0]?.diagnoses[0]?.code;
  cited += lines.length;
  return [
    ...report.warnings.filter(({ path }) => textOf(path).trim()).map(({ path, message }) => `${path}: ${message}`),
    ...untrue.map(({ path, line }) => `untrue: ${path}:${line}`),
    ...(HEALTHY.test(name) && report.failures.length > 0 ? ['a failure was reported'] : []),
    ...(name in CAUSES && code !== CAUSES[name] ? [`the cause is ${code}, not ${CAUSES[name]}`] : []),
  ];
}

let cited = 0;
const sources = [...RUNS.flatMap(inside), ...objectFiles];
const problems = sources.flatMap((name) => problemsOf(name).map((problem) => `${name}: ${problem}`));
for (const problem of problems) console.log(problem);
console.log(`${sources.length} sources, ${cited} citations, ${problems.length} problems.`);
process.exitCode = problems.length > 0 ? 1 : 0;
