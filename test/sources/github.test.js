import { randomBytes } from 'node:crypto';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createGitHubClient } from '../../src/sources/github/client.ts';
import { listRuns } from '../../src/sources/list-runs.ts';
import { openSource } from '../../src/sources/open.ts';
import { readText } from '../../src/sources/text.ts';
import { contentsOf, opened } from '../support/source-files.js';
import { forTest } from '../support/stand-ins/for-test.js';
import { startGitHubActions } from '../support/stand-ins/github-actions.js';
import { zipOf } from '../support/zip.js';

const job = (name, conclusion, text) => ({
  name: `e2e (${name})`,
  conclusion,
  log: text,
  artifacts: { [`dump-${name}`]: { 'pods.yaml': text } },
});
const filesOf = (name, text) => ({
  [`artifacts/dump-${name}/pods.yaml`]: text,
  [`jobs/e2e (${name})/build-log.txt`]: text,
});
const FLAKY = [[job('aws', 'failure', 'first'), job('gcp', 'success', 'fine')], [job('aws', 'success', 'second')]];
const ONE_JOB = { attempts: [[job('aws', 'failure', 'x')]] };

test('a run, an attempt and a job each give their own logs and artifacts', async () => {
  const { addRun, env } = await forTest(startGitHubActions({ pageSize: 1 }));
  const { id, url, jobUrls } = addRun({ attempts: FLAKY });
  const [latest, first, one] = await Promise.all(
    [url, `${url}/attempts/1`, jobUrls[1]].map((it) => opened(it, { env })),
  );
  expect(await contentsOf(latest)).toEqual(filesOf('aws', 'second'));
  expect(await contentsOf(first)).toEqual(filesOf('aws', 'first'));
  expect(await contentsOf(one)).toEqual(filesOf('gcp', 'fine'));
  const facts = { system: 'github', id, repository: 'example/project', branch: 'main', commit: 'a'.repeat(40) };
  expect(latest.run).toMatchObject({ ...facts, job: 'e2e', attempt: 2, result: 'passed' });
  expect(first.run).toMatchObject({ attempt: 1, result: 'failed', url: `${url}/attempts/1` });
  expect(one.run).toMatchObject({ job: 'e2e / e2e (gcp)', attempt: 1, result: 'passed', url: jobUrls[1] });
  expect(first.link('artifacts/dump-aws/pods.yaml', 1)).toMatch(/\/runs\/\d+\/artifacts\/\d+$/);
});

test('a line of a log links to its step', async () => {
  const { addRun, env } = await forTest(startGitHubActions());
  const lines = [
    '00 Set up',
    '05 ##[group]Run make',
    '05 ##[endgroup]',
    '06 ##[group]Run inner',
    '30 ##[group]Run upload',
  ];
  const log = lines.map((line) => `2025-01-03T10:00:${line.replace(' ', '.1234567Z ')}\n`).join('');
  const steps = ['00', '05', '05', '30'].map((second, index) => ({
    number: index + 1,
    conclusion: index === 1 ? 'skipped' : 'success',
    started_at: `2025-01-03T10:00:${second}Z`,
  }));
  const [url] = addRun({ attempts: [[{ log, steps }]] }).jobUrls;
  const source = await opened(url, { env });
  expect([1, 4, 5].map((line) => source.link(source.paths[0], line))).toEqual(
    ['1:1', '3:2', '4:1'].map((anchor) => `${url}#step:${anchor}`),
  );
});

test.each([true, false])('a large artifact is read once, by ranges if the host has them (%s)', async (ranges) => {
  const github = await forTest(startGitHubActions({ ranges }));
  const zip = zipOf({ a: 'a', big: randomBytes(6e6), b: 'b' }, { level: 0 });
  const { url } = github.addRun({ attempts: [[{ log: '', artifacts: { dump: zip } }]] });
  const read = async (source) => [
    await readText(source, 'artifacts/dump/a'),
    await readText(source, 'artifacts/dump/b'),
  ];
  const source = await opened(url, github);
  github.expireSignatures();
  expect(await read(source)).toEqual(['a', 'b']);
  expect(github.storage.bytesSent()).toBeLessThan(ranges ? 200_000 : zip.length + 1);

  github.requests.length = github.storage.requests.length = 0;
  expect(await read(await opened(url, github))).toEqual(['a', 'b']);
  expect([github.requests.length, github.storage.requests.length]).toEqual([1, 0]);
});

test('what has expired is a warning, and an artifact need not be a zip', async () => {
  const { addRun, env } = await forTest(startGitHubActions());
  const { url } = addRun({ attempts: [[{ artifacts: { old: null, 'junit.xml': Buffer.from('<a/>') } }]] });
  const source = await opened(url, { env });
  expect(await contentsOf(source)).toEqual({ 'artifacts/junit.xml': '<a/>' });
  expect(source.warnings.map(({ path }) => path).sort()).toEqual(['artifacts/old', 'jobs/test/build-log.txt']);
  await expect(openSource(addRun({ attempts: [[{}]] }).url, { env })).rejects.toThrow('have expired');
});

test('each failure gets one line that says what to do', async () => {
  const { addRun, env, faults } = await forTest(startGitHubActions());
  const { url } = addRun(ONE_JOB);
  const failure = (link, more) => expect(openSource(link, { env: { ...env, ...more } })).rejects;
  await failure(url, { GITHUB_TOKEN: '' }).toThrow(
    /^Cannot read .*even public ones; set GITHUB_TOKEN or run `gh auth login`$/,
  );
  await failure(url, { GITHUB_TOKEN: 'stale' }).toThrow(/GitHub refused the token; renew it$/);
  await failure(`${url}0`).toThrow(/check the link$/);
  await failure(addRun({ ...ONE_JOB, attempts: [[{}]], status: 'in_progress' }).url).toThrow('until a job ends');
  faults.push({ reply: { status: 403, json: { message: 'You have exceeded a secondary rate limit.' } } });
  await failure(url).toThrow(/try again later$/);
  const reset = String(Math.floor(Date.now() / 1000) + 1770);
  faults.push({ reply: { status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset } } });
  await failure(url).toThrow(/rate limit .* is used up; try again in 30 min$/);
});

test('an id past 2^53 keeps its digits', async () => {
  const { addRun, env, faults } = await forTest(startGitHubActions());
  const { url } = addRun(ONE_JOB);
  const body =
    '{"total_count":1,"jobs":[{"id":9007199254740993,"run_id":9007199254740995,"name":"a","status":"completed"}]}';
  faults.push({ match: '/jobs?', reply: { body, headers: { 'content-type': 'application/json' } } });
  faults.push({ match: '/jobs/9007199254740993/logs', reply: { body: 'log' } });
  expect(await readText(await opened(url, { env }), 'jobs/a/build-log.txt')).toBe('log');
});

test('a token goes only to its own host', async () => {
  const { env, origin } = await forTest(startGitHubActions());
  // Like the real one, this gh hands its enterprise token to any host.
  const gh = `#!/bin/sh\n[ "$4" = ${new URL(origin).host} ] && echo stored || echo "$GH_ENTERPRISE_TOKEN"`;
  writeFileSync(join(env.PATH, 'gh'), gh);
  chmodSync(join(env.PATH, 'gh'), 0o755);
  const hasToken = async (host, more) => (await createGitHubClient({ host, env: { ...env, ...more } })).hasToken;
  expect(await hasToken('github.com', { GITHUB_TOKEN: '' })).toBe(true);
  expect(await hasToken('other.invalid', { GH_ENTERPRISE_TOKEN: 'x' })).toBe(false);
  expect(await hasToken('other.invalid', { GH_ENTERPRISE_TOKEN: 'x', GH_HOST: 'other.invalid' })).toBe(true);
});

test('a workflow lists every attempt, and opens as the latest that failed', async () => {
  const { addRun, env, workflowUrl } = await forTest(startGitHubActions({ pageSize: 1 }));
  const old = addRun({ ...ONE_JOB, startedAt: 1e12, branch: 'release' });
  const flaky = addRun({ attempts: FLAKY });
  const urlsOf = async (link, options) => (await listRuns(link, { env, ...options })).map(({ url }) => url);
  const all = [`${flaky.url}/attempts/2`, `${flaky.url}/attempts/1`, `${old.url}/attempts/1`];
  expect(await urlsOf(workflowUrl)).toEqual(all);
  expect(await urlsOf(workflowUrl, { since: 1.1e12 })).toEqual(all.slice(0, 2));
  expect(await urlsOf(workflowUrl, { last: 1 })).toEqual(all.slice(0, 1));
  expect(await urlsOf(`${workflowUrl}?query=branch%3Arelease`)).toEqual(all.slice(2));
  expect(await urlsOf(old.jobUrls[0])).toEqual(old.jobUrls);
  expect((await opened(workflowUrl, { env })).run.url).toBe(all[1]);
});
