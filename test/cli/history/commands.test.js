import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { startIssues } from '../../history/support/github-issues.js';
import { times, writeRuns } from '../../history/support/prow-runs.js';
import { CLI, flaketrace, ingestInto, newStore, opened, storeOf } from '../../history/support/stores.js';
import { folderWith } from '../../support/source-files.js';

const LEADER = 'the etcd cluster never elected a leader';
const RUNS = times(40, (at) => ({
  hour: at * 8,
  tests: { scale: at % 4 > 0 || LEADER, upgrade: at !== 37 || 'the quota is used up' },
}));

describe('ingest', () => {
  const answers = async (store) => {
    const history = await opened(store);
    return [await history.groups(), await history.grid()];
  };
  async function setUp() {
    const folder = folderWith();
    const folders = writeRuns(folder, RUNS);
    const [single, store] = [newStore(), newStore()];
    await ingestInto(single, [folder]);
    return {
      folders,
      store,
      args: ['ingest', folder, '--store', store, '--workers', '2'],
      expected: await answers(single),
    };
  }

  test('run twice at once, it doubles nothing', async () => {
    const { store, args, expected } = await setUp();
    expect((await Promise.all([flaketrace(args), flaketrace(args)])).map(({ code }) => code)).toEqual([0, 0]);
    expect(await answers(store)).toEqual(expected);
    expect((await flaketrace(args)).stdout).toBe(`Added 0 runs to ${store}; 40 unchanged.\n`);
  });

  test('the shards of an Indexed Job fill one store', async () => {
    const { store, args, expected } = await setUp();
    const shards = await Promise.all(
      times(4, (index) =>
        flaketrace([...args, '--shard', '4', '-f', 'json'], { env: { JOB_COMPLETION_INDEX: String(index) } }),
      ),
    );
    expect(shards.reduce((sum, { stdout }) => sum + JSON.parse(stdout).added, 0)).toBe(40);
    expect(await answers(store)).toEqual(expected);
  });

  test('killed while it writes and while it compacts, it loses nothing', async () => {
    const { folders, store, args, expected } = await setUp();
    for (const folder of folders.slice(0, 12)) await ingestInto(store, [folder]);
    for (const isTime of [
      (name) => name.startsWith('.writing'),
      (name) => name.startsWith('runs-'),
      (name) => name.startsWith('.writing'),
    ]) {
      const [before, running] = [readdirSync(store), flaketrace(args)];
      while (
        running.child.exitCode === null &&
        !readdirSync(store).some((name) => !before.includes(name) && isTime(name))
      )
        await sleep(1);
      running.child.kill('SIGKILL');
      await running;
      expect([12, 40]).toContain((await answers(store))[0].total.runs);
    }
    await flaketrace(args);
    expect(await answers(store)).toEqual(expected);
  });

  test.skipIf(process.platform === 'win32')(
    'with no room to write, it says so and leaves the store as it was',
    async () => {
      const { folders, store, args, expected } = await setUp();
      await ingestInto(store, folders.slice(0, 5));
      const before = readdirSync(store);
      const { code, stderr } = await flaketrace(args, {
        command: ['sh', '-c', 'trap "" XFSZ; ulimit -f 4; exec "$@"', 'sh', process.execPath, CLI],
      });
      expect([code, readdirSync(store)]).toEqual([2, before]);
      expect(stderr).toMatch(/^[^\n]*Cannot write to .* What was stored before is intact\.\n$/);
      await flaketrace(args);
      expect(await answers(store)).toEqual(expected);
    },
  );

  test('a path that is not there exits with 2, and makes no store', async () => {
    const cwd = folderWith();
    expect((await flaketrace(['ingest', 'absent'], { cwd })).code).toBe(2);
    expect(readdirSync(cwd)).toEqual([]);
  });
});

describe('flakes', () => {
  test('lists groups, and tells the story of one', async () => {
    const store = await storeOf(RUNS);
    const list = (await flaketrace(['flakes', '--store', store])).stdout;
    expect(list).toMatchInlineSnapshot(`
      "2 groups of failures in 40 runs from 2025-10-01 to 2025-10-14, of which 11 failed.

      ID          STATE   RUNS  RATE    LOST  LAST SEEN   WHAT
      3b6783d3c5  flaky  10/40   25%   5h00m  2025-10-13  the etcd cluster never elected a leader
                                                          e2e-main · scale
      dd8bd45917  once    1/40    3%  30m00s  2025-10-13  the quota is used up
                                                          e2e-main · upgrade

      For one group's story: flaketrace flakes 3b6783d3c5
      "
    `);
    const story = await flaketrace(
      ['flakes', /flakes (\w+)$/m.exec(list)[1], '--store', store, '--fixed-by', '2025-10-13T01:00'],
      { env: { TZ: 'Asia/Tokyo' } },
    );
    expect(story.stdout).toMatchInlineSnapshot(`
      "3b6783d3c5  the etcd cluster never elected a leader

        Fixed?    11 more clean runs needed. So far 3 clean runs with the fix, against 10 of 37 runs (27%) without it.
        State     Flaky: it comes and goes.
        Rate      10 of 40 runs (25%); the 95% interval is 13% to 41%. It has cost 5h00m of CI time.
        Cause     Not known. These failures share only their message.
        Tests     scale
        Jobs      10/40  25%  (13% to 41%)  e2e-main
        Since     Before our data begins on 2025-10-01. It was first seen on 2025-10-01, and its rate shows no step up.
        Latest    2025-10-13 00:00 UTC https://prow.k8s.io/view/gs/ci/logs/e2e-main/1028800
      "
    `);
  });

  test('the digest says what is new, and what has an issue', async () => {
    const github = await startIssues([{ body: LEADER, state: 'closed', closed_at: '2025-09-01T00:00:00Z' }]);
    const { stdout } = await flaketrace(
      ['flakes', '--store', await storeOf(RUNS), '-f', 'markdown', '--github', 'acme/widgets'],
      { env: github.env },
    );
    expect(stdout).toMatchInlineSnapshot(`
      "# Flake digest

      21 runs from 2025-10-07 to 2025-10-14, of which 6 failed: 29%, against 26% in the period before.

      ## The costliest groups

      | Group | State | Runs failed | Period before | Time lost | Where | Issue |
      | --- | --- | --- | --- | --- | --- | --- |
      | \`3b6783d3c5\` the etcd cluster never elected a leader | flaky | 5 of 21 (24%) | 5 | 2h30m | e2e-main · scale | [#1](https://github.com/acme/widgets/issues/1) was closed, but it recurs |
      | \`dd8bd45917\` the quota is used up | once | 1 of 21 (5%) | **new** | 30m00s | e2e-main · upgrade | untracked |

      ## Closed, but recurring

      - \`3b6783d3c5\` the etcd cluster never elected a leader: [#1](https://github.com/acme/widgets/issues/1) was closed, but it recurs
      "
    `);
  });

  test('reads groups from the flaketrace.yaml in the working folder', async () => {
    const cwd = folderWith({ 'flaketrace.yaml': 'groups:\n  - name: Cloud quota\n    match: { text: quota }\n' });
    expect((await flaketrace(['flakes', '--store', await storeOf(RUNS)], { cwd })).stdout).toContain('Cloud quota');
  });

  test.each([
    [['zzz'], 'is no group id'],
    [['0000'], 'has no group 0000'],
    [['--since', 'june'], '--since takes a date'],
    [['--fixed-by', '#1'], 'needs a group'],
  ])('%j is refused in one line', async (args, message) => {
    const { code, stderr } = await flaketrace(['flakes', '--store', await storeOf(RUNS.slice(0, 1)), ...args]);
    expect([code, stderr.split('\n')]).toEqual([2, [expect.stringContaining(message), '']]);
  });
});

test('issue writes to GitHub only with --post', async () => {
  const [github, store] = [await startIssues(), await storeOf(RUNS)];
  const [{ id }] = (await (await opened(store)).groups()).groups;
  const issue = (...args) => flaketrace(['issue', id, '--store', store, ...args], { env: github.env });
  expect((await issue('--github', 'acme/widgets')).stdout).toMatch(/^### Which jobs are flaking\?/);
  expect((await issue('-f', 'url')).stdout).toMatch(
    /^https:\/\/github.com\/acme\/widgets\/issues\/new\?template=flaking-test.yaml&/,
  );
  expect((await issue('--post')).stderr).toContain('--post needs --github');
  expect(github.requests).toEqual([]);
  expect((await issue('--post', '--github', 'acme/widgets')).stdout).toBe(
    'Filed https://github.com/acme/widgets/issues/1\n',
  );
});

test("triage takes the other program's flags", async () => {
  const cwd = folderWith({ 'builds.json': '[]', 'tests.json': '{"build":"b","name":"t","failure_text":"x"}' });
  const { code, stderr } = await flaketrace(
    [
      'triage',
      '--builds',
      'builds.json',
      '--output_slices',
      'slices/failure_data_PREFIX.json',
      '--num_workers=3',
      '--memoize',
      'tests.json',
    ],
    { cwd },
  );
  expect([code, readdirSync(join(cwd, 'slices')).length]).toEqual([0, 257]);
  expect(stderr).toContain('1 failure of 0 builds in 1 cluster: failure_data.json');
});
