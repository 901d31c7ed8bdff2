import { expect, test } from 'vitest';
import { ownsAzureToken } from '../../src/sources/azure/builds.ts';
import { listRuns } from '../../src/sources/list-runs.ts';
import { openSource } from '../../src/sources/open.ts';
import { contentsOf, opened } from '../support/source-files.js';
import { startAzure } from '../support/stand-ins/azure.js';
import { forTest } from '../support/stand-ins/for-test.js';

const LOG = 'jobs/test/03 Run tests/build-log.txt';
const JOBS = [
  { log: 'FAIL', artifacts: { logs: { 'node/kubelet.log': 'k' } } },
  { name: 'image', result: 'succeeded', artifacts: { image: { disk: 'large' } } },
];
const FILES = { 'artifacts/logs/node/kubelet.log': 'k', [LOG]: 'FAIL' };

test('a build gives the logs and artifacts of its failed jobs, and downloads them once', async () => {
  const { addBuild, env, requests } = await forTest(startAzure());
  const url = addBuild({ jobs: JOBS });
  const source = await opened(`${url}&view=results`, { env });
  expect(await contentsOf(source)).toEqual(FILES);
  expect(source.run).toMatchObject({ system: 'azure', job: 'e2e', id: '100', url, branch: 'main', result: 'failed' });
  expect(source.link(LOG, 7)).toBe(`${url}&view=logs&j=job-101&t=task-102&l=7`);
  requests.length = 0;
  expect(await contentsOf(await opened(url, { env }))).toEqual(FILES);
  expect(requests).toHaveLength(1);
  expect(await listRuns(url, { env })).toMatchObject([{ url, id: '100', job: 'e2e', result: 'failed' }]);
});

test('a job that passed when run again points at its failed attempt', async () => {
  const { addBuild, env } = await forTest(startAzure());
  const url = addBuild({ jobs: [{ result: 'succeeded', log: 'PASS', earlier: JOBS[0] }] });
  expect((await opened(url, { env })).warnings[0].message).toContain('add &attempt=1');
  const first = await opened(`${url}&attempt=1`, { env });
  expect(await contentsOf(first)).toEqual(FILES);
  expect(first.run).toMatchObject({ attempt: 1, result: 'failed' });
});

test('a private project needs a token, which goes to no other host', async () => {
  const { addBuild, env, requests } = await forTest(startAzure({ token: 'word' }));
  const url = addBuild({ jobs: JOBS });
  const signedIn = { ...env, AZURE_DEVOPS_EXT_PAT: 'word' };
  const elsewhere = { ...signedIn, SYSTEM_COLLECTIONURI: undefined };
  await expect(openSource(url, { env: elsewhere })).rejects.toThrow('set AZURE_DEVOPS_EXT_PAT');
  expect(requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  expect(await contentsOf(await opened(url, { env: signedIn }))).toEqual(FILES);
});

test.each([
  ['https://dev.azure.com/o', true],
  ['https://artprod.artifacts.visualstudio.com/a', true],
  ['http://dev.azure.com/o', false],
  ['https://dev.azure.com.example.com/o', false],
  ['https://notvisualstudio.com/o', false],
])('the token belongs to %s: %s', (url, expected) => expect(ownsAzureToken(new URL(url), {})).toBe(expected));
