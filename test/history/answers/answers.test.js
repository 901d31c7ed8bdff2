import { describe, expect, onTestFinished, test } from 'vitest';
import { compareVersions } from '../../../src/history/answers/versions.ts';
import { serve } from '../../support/stand-ins/serve.js';
import { times } from '../support/prow-runs.js';
import { answersOf, historyOf, newRepository } from '../support/stores.js';

const BOOM = 'the webhook refused the connection';
const sha = (number) => String(number).padStart(40, 'a');

test('the rate is over the runs in which the test ran', async () => {
  const tests = (hour) => ({
    other: true,
    ...(hour < 4 && { flaky: hour > 0 || BOOM }),
    ...(hour === 4 && { flaky: { skipped: true } }),
  });
  const { group } = await answersOf(await historyOf(times(10, (hour) => ({ hour, tests: tests(hour) }))));
  expect(group).toMatchObject({ state: 'once', rate: { failed: 1, runs: 4 }, lostMs: 1_800_000 });
});

test('a job that dies before any test is counted over all runs of that job', async () => {
  const runs = times(8, (hour) => ({
    hour,
    ...(hour % 4
      ? { tests: { a: true } }
      : { files: { 'build-log.txt': '+ make e2e\nmake: *** [Makefile:9: e2e] Error 2\n' } }),
  }));
  const { group } = await answersOf(await historyOf([...runs, { hour: 9, job: 'lint', tests: { a: true } }]));
  expect(group).toMatchObject({ tests: [], rate: { failed: 2, runs: 8 } });
});

test('a step on several branches at once points at the runner, and away from commits', async () => {
  const runs = ['main', 'release-1.9', 'release-1.10'].flatMap((branch, nth) =>
    times(20, (round) => ({
      hour: round * 3 + nth,
      job: `e2e-${branch}`,
      branch,
      commit: sha(nth * 100 + round),
      image: round < 12 ? 'kubekins:v1' : 'kubekins:v2',
      tests: { a: round < 12 || round === 15 || BOOM },
    })),
  );
  const { suspects, traits } = await answersOf(await historyOf(runs));
  expect(suspects.text).toMatch(
    /^It began on main, release-1.10 and release-1.9 at once, which points away from any commit/,
  );
  expect(suspects.changes).toEqual([{ type: 'runner', name: 'runner image', from: 'kubekins:v1', to: 'kubekins:v2' }]);
  expect(traits[0].trait).toBe('runner image is kubekins:v2');
});

test('a step with no new commit says so', async () => {
  const { suspects } = await answersOf(
    await historyOf(times(16, (hour) => ({ hour, commit: sha(1), tests: { a: hour < 10 || BOOM } }))),
  );
  expect(suspects.text).toMatch(/^No commit landed in that window/);
});

test("a pull request's own failures make neither an onset nor a failing test", async () => {
  const runs = times(30, (hour) =>
    hour < 24 ? { hour, tests: { a: hour % 8 !== 1 || BOOM } } : { hour, job: 'pull-e2e', pull: 7, tests: { a: BOOM } },
  );
  const { group, since } = await answersOf(await historyOf(runs));
  expect([group.state, since.type]).toEqual(['flaky', 'before-data']);
});

describe('--fixed-by with a clone', () => {
  async function backported(pickArguments) {
    const { path, git, commit } = newRepository();
    const broken = commit('Start', { 'wait.go': 'one\n' });
    git('branch', 'release-1');
    git('branch', 'release-2');
    git('checkout', '-b', 'fix');
    const fix = commit('Wait for the webhook', { 'wait.go': 'two\n' });
    git('checkout', 'main');
    git('merge', '--no-ff', 'fix', '-m', 'Merge pull request #42 from acme/fix');
    const merge = git('rev-parse', 'HEAD');
    const onMain = commit('Later work', { 'a.go': '' });
    git('checkout', 'release-1');
    commit('Release work', { 'b.go': '' });
    git('cherry-pick', ...pickArguments, fix);
    const picked = git('rev-parse', 'HEAD');
    const runs = Object.entries({ main: onMain, 'release-1': picked, 'release-2': broken }).flatMap(
      ([branch, later], nth) =>
        times(16, (round) => {
          const tested = round < 8 ? broken : later;
          return {
            hour: round * 3 + nth,
            job: `e2e-${branch}`,
            branch,
            commit: tested,
            tests: { a: tested !== broken || round % 2 === 0 || BOOM },
          };
        }),
    );
    return { history: await historyOf(runs), repo: path, git, fix, merge, picked };
  }

  test.each([[['-x']], [[]]])(
    'counts a cherry-pick made with %j, and not a branch that lacks the fix',
    async (pickArguments) => {
      const { history, repo, fix } = await backported(pickArguments);
      for (const fixedBy of ['#42', 'https://github.com/acme/widgets/pull/42', fix.slice(0, 12)]) {
        expect((await answersOf(history, { repo, fixedBy })).fix).toMatchObject({
          verdict: 'fixed',
          after: { failed: 0, runs: 16 },
          notes: ['It has since failed 4 runs without the fix, on release-2.'],
        });
      }
    },
  );

  test('with no clone, GitHub gives the same answer', async () => {
    const { history, git, merge, picked } = await backported([]);
    const pick = {
      number: 43,
      title: '[release-1] Wait',
      body: 'This is an automated cherry-pick of #42',
      pull_request: {},
    };
    const mention = { ...pick, number: 44, body: 'Like #42' };
    const events = [
      {},
      ...[pick, mention].map((issue) => ({
        source: { issue: { ...issue, html_url: 'https://github.com/acme/widgets/pull/1' } },
      })),
    ];
    const replies = {
      'pulls/42': { number: 42, title: 'Wait', merged_at: '2025-10-02T00:00:00Z', merge_commit_sha: merge },
      'pulls/43': { number: 43, title: 'Wait', merged_at: '2025-10-02T00:00:00Z', merge_commit_sha: picked },
      'pulls/45': { number: 45, title: 'Wait', merged_at: null, merge_commit_sha: merge },
      'issues/42/timeline': events,
      'issues/43/timeline': [],
    };
    const server = await serve(({ url }) => {
      const path = url.pathname.replace('/repos/acme/widgets/', '');
      const [, base, head] = /^compare\/(\w+)\.\.\.(\w+)$/.exec(path) ?? [];
      if (base) return { json: { status: git('merge-base', base, head) === base ? 'ahead' : 'diverged' } };
      return replies[path] && { json: replies[path] };
    });
    onTestFinished(() => server.close());
    const where = { github: 'acme/widgets', env: { GITHUB_API_URL: server.origin, GITHUB_TOKEN: 'test-token' } };
    expect((await answersOf(history, { ...where, fixedBy: '#42' })).fix).toMatchObject({
      verdict: 'fixed',
      after: { runs: 16 },
    });
    await expect(answersOf(history, { ...where, fixedBy: '#45' })).rejects.toThrow('#45 has not been merged');
  });

  test('says what it needs when it cannot find the fix', async () => {
    const { history, repo } = await backported([]);
    await expect(answersOf(history, { repo, fixedBy: '#4' })).rejects.toThrow('has no merge of pull request #4');
    await expect(answersOf(history, { fixedBy: '#42' })).rejects.toThrow('Give --repo <clone>');
    await expect(answersOf(history, { fixedBy: '--all' })).rejects.toThrow('Cannot tell what "--all" is');
    await expect(answersOf(history, { fixedBy: 'nothing=v1.0' })).rejects.toThrow(
      'No stored run records a version of "nothing"',
    );
  });
});

test('with no clone, a commit that a run tested is enough', async () => {
  const history = await historyOf(
    times(24, (hour) => ({ hour, commit: sha(hour), tests: { a: hour >= 12 || hour % 2 === 1 || BOOM } })),
  );
  expect((await answersOf(history, { fixedBy: sha(12) })).fix).toMatchObject({ verdict: 'fixed', after: { runs: 12 } });
});

describe('waits', () => {
  const waitsOf = async (step, secondsAt, extra = []) =>
    (
      await historyOf([
        ...times(20, (hour) => ({ hour, tests: { a: { steps: { [step]: secondsAt(hour), Done: 1 } } } })),
        ...extra,
      ])
    ).waits();

  test('one that names its timeout is reported before it ever fails', async () => {
    expect((await waitsOf('Waiting up to 5m0s for the Pod', (hour) => 145 + 5 * hour)).map(({ text }) => text)).toEqual(
      [
        'Up from 2m25s to 4m00s over 20 passing runs, which is 80% of its 5m00s timeout. At this pace it gets there in 12 runs.',
      ],
    );
  });

  test('the timeout is learnt from a run in which the same step timed out', async () => {
    const timedOut = {
      hour: 0,
      job: 'other',
      tests: {
        b: { steps: { 'Waiting for Cluster scale-a1b2c3': 300 }, message: 'Timed out after 300.001s.\nnot ready' },
      },
    };
    expect(await waitsOf('Waiting for Cluster quick-x9y8z7', (hour) => 145 + 5 * hour, [timedOut])).toMatchObject([
      { timeoutMs: 300_000, runsLeft: 12 },
    ]);
  });

  test('one that is steady, or far from its timeout, is not', async () => {
    expect(await waitsOf('Waiting up to 5m0s for the Pod', (hour) => 250 + ((hour * 7) % 20))).toEqual([]);
    expect(await waitsOf('Waiting up to 5m0s for the Pod', (hour) => 10 + hour)).toEqual([]);
  });
});

test('versions sort as releases do', () => {
  const sorted = ['v1.8', 'v1.8.1-beta.2', 'v1.8.1-beta.10', 'v1.8.1-rc.0', '1.8.1', 'v1.10.0'];
  expect(sorted.toReversed().sort(compareVersions)).toEqual(sorted);
});
