// Constructed Prow runs, in the shapes that Prow and Ginkgo write. It needs no test runner.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const START = Date.UTC(2025, 9, 1);
export const HOUR = 3_600_000;

/** Numbers from 0 to 1, the same for the same seed. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x85ebca6b) >>> 0;
  return () => {
    state = (state + 0x9e3779b9) >>> 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const more = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((more ^ (more >>> 15)) >>> 0) / 2 ** 32;
  };
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const escaped = (text) => text.replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
const ginkgoTime = (time) => new Date(time).toISOString().replace(/^..(..)-(..)-(..)T(.*)Z$/, '$2/$3/$1 $4');

/** `test` is a failure's message, `true` for a pass, or `{ message, steps: { text: seconds }, skipped }`. */
function testCase(name, test, startedAt) {
  const { message, steps = {}, skipped } = typeof test === 'string' ? { message: test } : test;
  const open = `<testcase name="[It] ${escaped(name)}" classname="capi-e2e"`;
  if (skipped) return `${open} status="skipped" time="0"><skipped message="skipped"/></testcase>`;
  let at = startedAt;
  const timeline = [`> Enter [It] ${name} - /src/test/e2e/spec.go:10 @ ${ginkgoTime(at)}`];
  for (const [text, seconds] of Object.entries(steps)) {
    timeline.push(`STEP: ${text} - /src/test/e2e/spec.go:20 @ ${ginkgoTime(at)}`);
    at += Math.round(seconds * 1000);
  }
  const detail = message && `[FAILED] ${message}\nIn [It] at: /src/test/framework/helpers.go:60 @ ${ginkgoTime(at)}\n`;
  timeline.push(...(detail ? [detail] : []), `< Exit [It] ${name} - /src/test/e2e/spec.go:10 @ ${ginkgoTime(at)} (1s)`);
  const failure = message ? `<failure message="${escaped(message)}" type="failed">${escaped(detail)}</failure>` : '';
  return `${open} status="${message ? 'failed' : 'passed'}" time="${(at - startedAt) / 1000}">${failure}<system-err>${escaped(timeline.join('\n'))}</system-err></testcase>`;
}

export function junitOf(tests, startedAt = START) {
  const cases = Object.entries(tests).map(([name, test]) => testCase(name, test, startedAt));
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites><testsuite name="capi-e2e">\n${cases.join('\n')}\n</testsuite></testsuites>\n`;
}

/** A run that starts `hour` hours after START. `artifacts` is a folder to copy in place of `tests`. */
export function filesOfRun({
  hour,
  job = 'e2e-main',
  branch = 'main',
  commit,
  pull,
  image = 'kubekins:v1',
  tests,
  artifacts,
  files,
}) {
  const startedAt = START + hour * HOUR;
  const id = String(1_000_000 + Math.round(hour * 100));
  const passed =
    tests !== undefined &&
    Object.values(tests).every((test) => test === true || (test.message === undefined && typeof test !== 'string'));
  const pulls = pull && [{ number: pull, sha: 'f'.repeat(40) }];
  const refs = { org: 'acme', repo: 'widgets', base_ref: branch, base_sha: commit, pulls };
  const prowJob = {
    kind: 'ProwJob',
    metadata: { annotations: { 'testgrid-dashboards': 'widgets-core, other', 'testgrid-tab-name': job } },
    spec: {
      type: pull ? 'presubmit' : 'postsubmit',
      job,
      cluster: 'build',
      refs,
      pod_spec: { containers: [{ image }] },
    },
    status: {
      state: passed ? 'success' : 'failure',
      build_id: id,
      url: `https://prow.k8s.io/view/gs/ci/logs/${job}/${id}`,
    },
  };
  return {
    path: `logs/${job}/${id}`,
    artifacts,
    files: {
      'prowjob.json': JSON.stringify(prowJob),
      'started.json': JSON.stringify({ timestamp: startedAt / 1000, 'repo-commit': commit }),
      'finished.json': JSON.stringify({
        timestamp: (startedAt + HOUR / 2) / 1000,
        passed,
        result: passed ? 'SUCCESS' : 'FAILURE',
      }),
      ...(tests && { 'artifacts/junit.e2e_suite.1.xml': junitOf(tests, startedAt) }),
      ...files,
    },
  };
}

/** Writes runs under `folder` as a bucket holds them, and gives the folder of each. */
export function writeRuns(folder, runs) {
  return runs.map(filesOfRun).map(({ path, artifacts, files }) => {
    if (artifacts) cpSync(artifacts, join(folder, path, 'artifacts'), { recursive: true });
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(join(folder, path, name, '..'), { recursive: true });
      writeFileSync(join(folder, path, name), content);
    }
    return join(folder, path);
  });
}
