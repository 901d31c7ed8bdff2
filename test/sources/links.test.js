import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/sources/input-error.ts';
import { parseLink, shownLink } from '../../src/sources/links.ts';
import { namesManyRuns } from '../../src/sources/list-runs.ts';

const ID = '1976359094839152641';
const RUN = `logs/e2e-main/${ID}`;
const run = { kind: 'prow-run', bucket: 'b', path: RUN, job: 'e2e-main', id: ID };
const job = { kind: 'prow-job', bucket: 'b', job: 'e2e' };
const github = { host: 'github.com', owner: 'o', repo: 'r' };

const LINKS = [
  [`https://prow.k8s.io/view/gs/b/${RUN}#1:build-log.txt%3A5`, { ...run, deck: 'https://prow.k8s.io' }],
  [`https://prow.example.com/view/gcs/b/${RUN}/`, { ...run, deck: 'https://prow.example.com' }],
  [`https://gcsweb.example.com/gcs/b/${RUN}/artifacts/`, run],
  [`https://storage.googleapis.com/b/${RUN}/artifacts/logs/a/12/x.log`, run],
  [`https://b.storage.googleapis.com/${RUN}/build-log.txt`, run],
  [`https://console.cloud.google.com/storage/browser/b/${RUN};tab=objects`, run],
  [`gs://b/${RUN}`, run],
  [
    'gs://b/pr-logs/pull/o_r/12/e2e/34/artifacts/5/6',
    { path: 'pr-logs/pull/o_r/12/e2e/34', pullRequest: '12', id: '34' },
  ],
  ['gs://b/pr-logs/pull/12/e2e/34/a/5', { path: 'pr-logs/pull/12/e2e/34', pullRequest: '12', job: 'e2e' }],
  ['gs://b/pr-logs/pull/batch/e2e/34', { pullRequest: undefined, job: 'e2e', id: '34' }],
  ['gs://b/pr-logs/directory/e2e/34.txt', { kind: 'prow-pointer' }],
  ['https://prow.k8s.io/job-history/gs/b/logs/e2e?buildId=5', { ...job, path: 'logs/e2e' }],
  ['https://prow.k8s.io/job-history/b/pr-logs/directory/e2e', job],
  ['gs://b/logs/e2e/latest-build.txt', job],
  ['gs://b/dumps/today', { kind: 'bucket-folder', path: 'dumps/today' }],
  ['https://testgrid.k8s.io/board#my%20tab&width=20', { kind: 'testgrid-tab', dashboard: 'board', tab: 'my tab' }],
  ['https://github.com/o/r/actions/runs/1?pr=2', { kind: 'github-run', ...github, run: '1' }],
  ['https://github.com/o/r/actions/runs/1/job/2#step:3:4', { run: '1', job: '2' }],
  ['https://github.com/o/r/actions/runs/1/attempts/3', { run: '1', attempt: 3 }],
  ['https://github.com/o/r/runs/2', { job: '2' }],
  [
    'https://github.com/gcs/r/actions/workflows/e.yml?query=branch%3Amain',
    { workflow: 'e.yml', filters: { branch: 'main' } },
  ],
  [
    'https://dev.azure.com/o/p/_build/results?buildId=7&view=logs&j=a',
    { project: 'https://dev.azure.com/o/p', job: 'a' },
  ],
  ['https://o.visualstudio.com/p/_build/results?buildId=7', { kind: 'azure-build', id: '7' }],
];

test.each(LINKS)('%s', (link, expected) => expect(parseLink(link)).toMatchObject(expected));

test.each([
  ['https://testgrid.k8s.io/board', 'no TestGrid tab'],
  ['https://storage.googleapis.com/k8s-triage/index.html?job=a', 'a triage page'],
  ['https://prow.example.com/view/s3/b/logs/e2e/1', 'only Google Cloud Storage'],
  ['https://github.com/o/r/pull/1', 'no link to Prow'],
])('%s is refused with the reason', (link, reason) => expect(() => parseLink(link)).toThrow(reason));

test('only histories, tabs and workflows name many runs', () => {
  const names = ['gs://b/logs/e2e', 'https://testgrid.k8s.io/a#b', 'https://github.com/o/r/actions', `gs://b/${RUN}`];
  expect([...names, 'logs/e2e', 'https://example.com'].map(namesManyRuns)).toEqual([
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
});

test('a link is shown without its credentials', () => {
  expect(shownLink('https://me:pw@host/a?b=1&access_token=x#c')).toBe('https://host/a?b=1&access_token=[redacted]#c');
});

test('a mangled link is parsed or refused', () => {
  const check = ([link], at, length, text) => {
    try {
      expect(parseLink(link.slice(0, at) + text + link.slice(at + length)).kind).toMatch(/^\w+-\w+$/);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  };
  fc.assert(fc.property(fc.constantFrom(...LINKS), fc.nat(80), fc.nat(20), fc.string(), check), {
    seed: 1,
    numRuns: 1000,
  });
});
