// What maintainers asked across several runs in five public failure reports. The runs are constructed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findFiledIssues } from '../../../src/public/history.ts';
import { startIssues } from '../support/github-issues.js';
import { HOUR, START, times } from '../support/prow-runs.js';
import { answersOf, fromRoot, historyOf, newRepository } from '../support/stores.js';

const dateOf = (hour) => new Date(START + hour * HOUR).toISOString();

describe('a slow image pull behind a common timeout', () => {
  const artifacts = fromRoot('examples/slow-cni-pull/artifacts');
  const UPGRADE =
    'When upgrading a workload cluster using ClusterClass with a HA control plane [ClusterClass] Should create and upgrade a workload cluster';
  const slowPull = (hour) => ({ hour, artifacts });
  const sameMessage = (hour) => ({
    hour,
    files: { 'artifacts/junit.e2e_suite.1.xml': readFileSync(join(artifacts, 'junit.e2e_suite.1.xml')) },
  });
  const pass = (hour) => ({ hour, tests: { [UPGRADE]: true } });
  const before = times(10, (hour) => (hour % 2 ? slowPull : hour === 4 ? sameMessage : pass)(hour));
  const judge = async (after) =>
    (await answersOf(await historyOf([...before, ...after]), { fixedBy: dateOf(10) }, 'slow-pull')).fix;

  test('runs with this cause are counted apart from others with the same message', async () => {
    const { group, messages, example } = await answersOf(await historyOf(before), {}, 'slow-pull');
    expect(group).toMatchObject({ cause: { code: 'image/slow-pull' }, rate: { failed: 5, runs: 10 } });
    expect(messages).toMatchObject([{ failures: 5, alsoIn: [{ failures: 1, cause: undefined }] }]);
    expect(example.diagnosis.chain.at(-1).evidence[0].path).toMatch(/containerd\.log$/);
  });

  test('the fix held, though the test still fails in another way', async () => {
    const fix = await judge([
      ...times(14, (at) => pass(10 + at)),
      { hour: 30, tests: { [UPGRADE]: 'etcd has no leader' } },
    ]);
    expect(fix).toMatchObject({ verdict: 'fixed', after: { failed: 0, runs: 14 } });
    expect(fix.notes).toEqual(['Not counted: 1 run with the fix in which the test failed in another way.']);
  });

  test('too few clean runs ask for more', async () => {
    expect((await judge([pass(10), pass(11)])).text).toBe(
      '8 more clean runs needed. So far 2 clean runs with the fix, against 5 of 10 runs (50%) without it.',
    );
  });

  test('the same cause again is still failing, and the same message with no diagnosis is not a fix', async () => {
    const clean = times(14, (at) => pass(10 + at));
    expect((await judge([...clean, slowPull(30)])).verdict).toBe('still-failing');
    expect((await judge([...clean, sameMessage(30)])).text).toMatch(
      /^Cannot tell: 1 run with the fix failed with the same message/,
    );
  });
});

describe('one message in four jobs on three branches', () => {
  const JOBS = {
    'e2e-mink8s-main': 'main',
    'e2e-mink8s-release-1-11': 'release-1.11',
    'e2e-release-1-10': 'release-1.10',
    'e2e-mink8s-release-1-10': 'release-1.10',
  };
  const upgrade = (from) => `When testing clusterctl upgrades (${from}=>current) Should upgrade all the providers`;
  const message = (suffix) =>
    `Timed out after 300.001s.\nTimed out waiting for Machine Deployment clusterctl-upgrade/clusterctl-upgrade-workload-${suffix}-md-0-btv77 to have 2 replicas\nMachine count does not match existing nodes count`;
  const runsWith = (rounds, fails) =>
    Object.entries(JOBS).flatMap(([job, branch], nth) =>
      times(rounds, (round) => {
        const tests = Object.fromEntries(['v1.8', 'v1.9', 'v1.10', 'v1.11'].map((from) => [upgrade(from), true]));
        if (fails(round)) tests[upgrade(nth % 2 ? 'v1.8' : 'v1.9')] = message(`kd${nth}ch${round % 10}`);
        return { hour: round * 4 + nth, job, branch, tests };
      }),
    );

  test('is one group with no cause, and all of it upgrades from old versions', async () => {
    const history = await historyOf(runsWith(9, (round) => round % 3 === 0));
    expect((await history.groups()).groups).toHaveLength(1);
    const { group, traits } = await answersOf(history);
    expect(group.cause).toBeUndefined();
    expect(group.jobs.filter(({ failed }) => failed > 0)).toHaveLength(4);
    expect(traits.map(({ text }) => text)).toEqual([
      'When the version upgraded from is v1.9 or older: 12 of 72 runs (17%). Otherwise: 0 of 72 runs (0%).',
    ]);
  });

  test('four failures give the same lead, marked as weak', async () => {
    const { traits } = await answersOf(await historyOf(runsWith(5, (round) => round === 2)));
    expect(traits).toMatchObject([{ trait: 'the version upgraded from is v1.9 or older', strength: 'hint' }]);
  });
});

describe('a stuck deletion that a provider release fixes', () => {
  const message =
    'Timed out after 1800.000s.\nwaiting for cluster deletion timed out\nExpected\n    <bool>: false\nto be true';
  const deployment = (version) =>
    JSON.stringify({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'capg', namespace: 'capg-system' },
      spec: {
        template: {
          spec: { containers: [{ name: 'manager', image: `registry.example/cluster-api-gcp-controller:${version}` }] },
        },
      },
    });
  const run = (hour, version, fails) => ({
    hour,
    tests: { 'imports a GKE cluster': !fails || message },
    files: { 'artifacts/clusters/bootstrap/resources/capg-system/Deployment/capg.yaml': deployment(version) },
  });
  const old = times(12, (hour) => run(hour, 'v1.8.0', hour % 2 === 0));

  test('only runs with the fixed version count', async () => {
    const question = { fixedBy: 'gcp-controller=v1.8.1' };
    expect((await answersOf(await historyOf([...old, run(12, 'v1.8.1-rc.0', false)]), question)).fix).toMatchObject({
      verdict: 'more-runs-needed',
      after: { runs: 0 },
    });
    const { fix } = await answersOf(
      await historyOf([...old, ...times(12, (at) => run(12 + at, 'v1.10.0', false)), run(30, 'v1.8.0', true)]),
      question,
    );
    expect(fix).toMatchObject({
      verdict: 'fixed',
      after: { runs: 12 },
      notes: ['It has since failed 1 run without the fix, on main.'],
    });
  });

  test('the duplicate is found from the log that someone pasted', async () => {
    const github = await startIssues([
      { title: 'Docs are out of date' },
      { title: 'Flaky import job', body: `\`\`\`\n  [FAILED] ${message.replace('1800.000', '900.002')}\n\`\`\`` },
    ]);
    const { groups } = await (await historyOf(old)).groups();
    expect(await findFiledIssues(groups, 'acme/widgets', github.env)).toMatchObject({
      [groups[0].id]: { state: 'filed', issues: [{ number: 2, match: 'message' }] },
    });
  });
});

describe('resource versions that change on several branches', () => {
  const runsAt = (mainFails, releaseFails) =>
    ['main', 'release-1.9', 'release-1.10'].flatMap((branch, nth) =>
      times(30, (round) => ({
        hour: round * 3 + nth,
        job: `e2e-${branch}`,
        branch,
        tests: {
          'quick start': !(nth === 0 ? mainFails : releaseFails)(round) || "Resource versions didn't stay stable",
        },
      })),
    );

  test('it is worse on main', async () => {
    const { branches } = await answersOf(
      await historyOf(
        runsAt(
          (round) => round % 3 === 0,
          (round) => round === 7,
        ),
      ),
    );
    expect(branches.main.text).toBe(
      'Worse on main: 10 of 30 runs (33%) against 2 of 60 runs (3%) on other branches, p < 0.001.',
    );
  });

  test('a small difference is not called one', async () => {
    const { branches, since } = await answersOf(
      await historyOf(
        runsAt(
          (round) => round % 10 === 0,
          (round) => round % 15 === 3,
        ),
      ),
    );
    expect(branches.main.verdict).toBe('no-clear-difference');
    expect(since.text).toMatch(/^Before our data begins on 2025-10-01/);
  });
});

test('deleting the test is no fix', async () => {
  const runs = times(40, (hour) => ({
    hour,
    tests: { other: true, ...(hour < 10 && { flaky: hour % 2 === 0 || 'etcd has no leader' }) },
  }));
  const { fix, dropped } = await answersOf(await historyOf(runs), { fixedBy: dateOf(10) });
  expect(fix).toMatchObject({ verdict: 'more-runs-needed', after: { runs: 0 } });
  expect(dropped).toMatch(/^Its tests have not run since 2025-10-01, though its jobs have passed 30 times/);
});

test('the commit where green turned red is named', async () => {
  const { path, commit } = newRepository();
  const green = commit('Start', { 'images.json': '{"pause": "3.10.1"}\n' });
  commit('Reword the docs on the pause image', { 'README.md': 'pause 3.10.2\n' });
  const bump = commit('Update images', { 'images.json': '{"pause": "3.10.2"}\n' });
  const red = commit('Add a flag', { 'cmd/main.go': 'package main\n' });
  const message = 'failed to pull image "registry.example/pause:3.10.2-windows-amd64": not found';
  const history = await historyOf(
    times(16, (hour) => ({ hour, commit: hour < 10 ? green : red, tests: { windows: hour < 10 || message } })),
  );
  const { group, since, suspects } = await answersOf(history, { repo: path });
  expect(group.state).toBe('failing');
  expect(since.text).toMatch(
    /^Began between 2025-10-01 09:00 UTC and 2025-10-01 10:00 UTC: 0 of 10 runs \(0%\) before, 6 of 6 runs \(100%\) since/,
  );
  expect(suspects.text).toBe(
    `Of the 3 commits in that window, ${bump.slice(0, 10)} "Update images" touches the failure most.`,
  );
  expect(suspects.ranges[0].commits[0].reasons).toEqual(['edits "3.10.2" in images.json']);
  expect(suspects.ranges[0].compareUrl).toBe(`https://github.com/acme/widgets/compare/${green}...${red}`);
});
