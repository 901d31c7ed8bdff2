// Checks that each run gives the same diagnosis by every form of link as from its folder, over loopback stand-ins.
//
//   node scripts/check-links.js RUNS_FOLDER        after a build; the folder has one run in each of cases/*
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { explain } from '../dist/index.js';
import { startAzure } from '../test/support/stand-ins/azure.js';
import { snowflake, startGcs } from '../test/support/stand-ins/gcs.js';
import { startGitHubActions } from '../test/support/stand-ins/github-actions.js';

if (!process.argv[2]) {
  console.error('Usage: node scripts/check-links.js RUNS_FOLDER');
  process.exit(2);
}
const cases = join(process.argv[2], 'cases');
const scratch = mkdtempSync(join(tmpdir(), 'flaketrace-links-'));
const [gcs, github, azure] = await Promise.all([startGcs({ pageSize: 50 }), startGitHubActions(), startAzure()]);

// Nothing of the caller's environment is kept, so no request can leave this machine and no real token is used.
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, gcs.env, github.env, azure.env, { FLAKETRACE_CACHE_DIR: scratch, PATH: scratch });

function publish(name, folder, failed) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path))]));
  const id = snowflake(Date.now() - 3_600_000);
  const result = failed ? 'FAILURE' : 'SUCCESS';
  const run = gcs.addRun(`logs/${name}/${id}`, { folder, result }).replace('gs://', '');
  const presubmit = `pr-logs/pull/org_repo/1/${name}/${id}`;
  gcs.add(`pr-logs/directory/${name}/${id}.txt`, gcs.addRun(presubmit, { result }));
  for (const path of paths) gcs.add(`${presubmit}/${path}`, files[path], { gzip: true });

  const { 'build-log.txt': log = '', ...rest } = files;
  const artifacts = { run: rest };
  const actions = github.addRun({ attempts: [[{ log, artifacts, conclusion: failed ? 'failure' : 'success' }]] });
  const manyRuns = {
    'job history': `https://prow.k8s.io/job-history/gs/${gcs.bucket}/logs/${name}`,
    TestGrid: gcs.addTab('dashboard', `tab-${name}`, `logs/${name}`),
  };
  return {
    'Prow page': `https://prow.k8s.io/view/gs/${run}`,
    gcsweb: `https://gcsweb.k8s.io/gcs/${run}/`,
    'deep file': `https://storage.googleapis.com/${run}/${paths.at(-1)}`,
    'gs://': `gs://${run}`,
    'gzipped presubmit': `gs://${gcs.bucket}/pr-logs/directory/${name}/${id}.txt`,
    'GitHub run': actions.url,
    'GitHub attempt': `${actions.url}/attempts/1`,
    'GitHub job': actions.jobUrls[0],
    Azure: azure.addBuild({ jobs: [{ log, artifacts, result: failed ? 'failed' : 'succeeded' }] }),
    ...(failed && manyRuns),
  };
}

/** A report without what has to differ: the folders that a host puts above the run's files. */
function diagnosisOf({ tests, failures }) {
  const cited = ({ path, line, quote }) => [path.replace(/^artifacts\/run\/|^jobs\/.*\//, ''), line, quote];
  const cause = ({ code, confidence, culprit, chain }) => [
    code,
    confidence,
    culprit,
    chain.flatMap((link) => link.evidence.map(cited)),
  ];
  return JSON.stringify([
    tests,
    failures.map(({ test, message, pace, diagnoses }) => [test, message, pace, diagnoses.map(cause)]),
  ]);
}

let checked = 0;
let different = 0;
const names = readdirSync(cases);
for (const name of names) {
  const report = await explain(join(cases, name));
  const expected = diagnosisOf(report);
  for (const [form, link] of Object.entries(publish(name, join(cases, name), report.failures.length > 0))) {
    const found = await explain(link).then(diagnosisOf, String);
    checked++;
    if (found === expected) continue;
    different++;
    const at = Math.max(0, [...expected].findIndex((character, index) => character !== found[index]) - 60);
    console.log(
      `${name}, by ${form}:\n  folder ${expected.slice(at, at + 200)}\n  link   ${found.slice(at, at + 200)}`,
    );
  }
}

for (const standIn of [gcs, github, azure]) standIn.close();
rmSync(scratch, { recursive: true, force: true });
console.log(`${checked - different} of ${checked} links to ${names.length} runs give the diagnosis of their folder.`);
process.exitCode = different > 0 || checked === 0 ? 1 : 0;
