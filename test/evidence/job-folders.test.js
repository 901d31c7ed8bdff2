// The example runs, laid side by side as the jobs of a CI matrix are.
import { expect, test } from 'vitest';
import { renderText } from '../../src/report/formats/text.ts';
import { resources } from '../support/constructed-run.js';
import { looping, pod, waiting } from '../support/constructed-workloads.js';
import { EXAMPLE_CAUSES, filesIn } from '../support/example-runs.js';
import { explainFiles } from '../support/explain-files.js';
import { shiftedInTime } from '../support/mutations.js';

const example = (name) => filesIn(`examples/${name}`);
const only = (files, pattern) => Object.fromEntries(Object.entries(files).filter(([path]) => pattern.test(path)));
const sideBySide = (jobs) =>
  Object.fromEntries(
    Object.entries(jobs).flatMap(([job, files]) =>
      Object.entries(files).map(([path, text]) => [`${job}/${path}`, text]),
    ),
  );
const causesOf = ({ failures }) => failures.map(({ folder, diagnoses }) => `${folder} ${diagnoses[0]?.code}`).sort();

test('each job keeps its own cause, though two fail the same test and another passes one', async () => {
  const names = [...Object.keys(EXAMPLE_CAUSES), 'passing'];
  const report = await explainFiles(sideBySide(Object.fromEntries(names.map((name) => [name, example(name)]))));
  expect(causesOf(report)).toEqual(
    Object.entries(EXAMPLE_CAUSES)
      .map(([name, code]) => `${name}/ ${code}`)
      .sort(),
  );
  expect(report.tests).toMatchObject({ failed: 3, flaked: 0 });
  expect(renderText(report).replace(/\s+/g, ' ')).toContain('replica count (in runtime-down/)');
});

test("a job's logs do not explain another's failure, though their objects have the same names", async () => {
  const files = example('runtime-down');
  const withoutHostLogs = shiftedInTime(only(files, /^(?!.*\/machines\/)/), { seconds: 70 });
  const report = await explainFiles(sideBySide({ amd64: files, arm64: withoutHostLogs }));
  expect(causesOf(report)).toEqual(['amd64/ node/runtime-down', 'arm64/ node/never-joined']);
});

test('a later pass of that one test in another job is no retry', async () => {
  const failed = example('runtime-down');
  const [[path, junit]] = Object.entries(only(shiftedInTime(failed, { seconds: 3600 }), /junit/));
  const passed = junit.replace('status="failed"', 'status="passed"').replace(/<failure.*?<\/failure>/s, '');
  const other = { ...only(failed, /\/Node\//), [path]: passed.replace(/<system-err>.*?<\/system-err>/gs, '') };
  const report = await explainFiles(sideBySide({ amd64: failed, arm64: other }));
  expect(causesOf(report)).toEqual(['amd64/ node/runtime-down']);
  expect(report).toMatchObject({ outcome: 'failed', tests: { failed: 1, flaked: 0 } });
});

test('reports outside the folders join the failure that they repeat, or else stand by themselves', async () => {
  const [first, second] = [example('runtime-down'), example('provider-not-leader')];
  const report = await explainFiles(
    sideBySide({
      'artifacts/a': first,
      'artifacts/b': second,
      'jobs/a': only(first, /junit/),
      'jobs/c': shiftedInTime(only(second, /junit/), { seconds: 200 }),
    }),
  );
  expect(report.failures.map(({ folder }) => folder).sort()).toEqual([
    'artifacts/a/',
    'artifacts/b/',
    'jobs/c/artifacts/',
  ]);
});

test("a job that died before its dump is not explained from another's", async () => {
  const [broken, passing] = [example('runtime-down'), only(example('passing'), /junit/)];
  const report = await explainFiles(
    sideBySide({ a: only(broken, /junit/), b: { ...only(broken, /clusters/), ...passing } }),
  );
  expect(causesOf(report)).toEqual(['a/ undefined']);
});

test('jobs that fail alike with no clock to tell them apart are no copies', async () => {
  const job = (state) => ({
    'build-log.txt':
      '=== RUN   TestWeb\n    a_test.go:1: timed out waiting for Pod shop/web-5d9c-x7k2p\n--- FAIL: TestWeb (300.00s)\n',
    ...resources('e2e', [pod('web', { state })]),
  });
  const jobs = {
    a: job(looping(137, { reason: 'OOMKilled' })),
    b: job(waiting('ErrImagePull', 'failed to pull image "web:1": not found')),
  };
  expect(causesOf(await explainFiles(sideBySide(jobs)))).toEqual(['a/ container/oom-killed', 'b/ image/not-found']);
});

test('a log outside the folders that fails at the same time in other words is another failure', async () => {
  const [first, second] = [example('runtime-down'), example('provider-not-leader')];
  const [[path, junit]] = Object.entries(only(first, /junit/));
  const reworded = { [path]: junit.replaceAll('Timed out waiting for Machine Deployment', 'No DNS record for') };
  const { failures } = await explainFiles(sideBySide({ a: first, b: second, c: reworded }));
  expect(failures.map(({ headline }) => headline)).toContainEqual(expect.stringContaining('No DNS record'));
});

test('a copy of a job is the same job, and the two make up for what either lacks', async () => {
  const files = example('runtime-down');
  const report = await explainFiles(sideBySide({ partial: only(files, /^(?!.*\/machines\/)/), whole: files }));
  expect(causesOf(report)).toEqual(['undefined node/runtime-down']);
});
