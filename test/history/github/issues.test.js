import { expect, test } from 'vitest';
import { findFiledIssues, prefilledUrl } from '../../../src/public/history.ts';
import { startIssues } from '../support/github-issues.js';
import { times } from '../support/prow-runs.js';
import { answersOf, fromRoot, historyOf } from '../support/stores.js';

const MESSAGE = 'Machine quick-start-a1b2c3-md-0 never got a Node reference';
const runsOf = (count, message = MESSAGE, name = 'creates a workload cluster') =>
  times(count, (at) => ({ hour: at * 12, tests: { [name]: at % 3 > 0 || message } }));

async function issueOf(runs) {
  const history = await historyOf(runs);
  return history.issue((await answersOf(history)).group.id);
}

async function post(runs, github, options) {
  const history = await historyOf(runs);
  return history.postIssue((await answersOf(history)).group.id, {
    github: 'acme/widgets',
    env: github.env,
    ...options,
  });
}

test('the flake form is filled in', async () => {
  const { body, title, fields } = await issueOf(runsOf(9));
  expect(title).toBe('[Flaky test] Machine <name> never got a Node reference');
  expect(body.match(/^### .*|^\/.*/gm)).toEqual([
    '### Which jobs are flaking?',
    '### Which tests are flaking?',
    '### Since when has it been flaking?',
    '### Testgrid link',
    '### Reason for failure (if possible)',
    '### Anything else we need to know?',
    '### Label(s) to be applied',
    '/kind flake',
  ]);
  expect(fields).toMatchObject({
    jobs: '- `e2e-main`: 3 of 9 runs (33%)',
    testgrid: expect.stringContaining('(https://testgrid.k8s.io/widgets-core#e2e-main)'),
  });
  const triage = new URL(/\((https:\S+k8s-triage\S+)\)/.exec(fields.additional)[1]);
  expect(MESSAGE).toMatch(new RegExp(triage.searchParams.get('text')));
});

test('a test that always fails gets the failing-test form, with the cited chain as its reason', async () => {
  const issue = await issueOf(times(3, (hour) => ({ hour, artifacts: fromRoot('examples/slow-cni-pull/artifacts') })));
  expect(issue.body).toMatch(/^### Which jobs are failing\?.*\/kind failing-test\n$/s);
  expect(issue.fields.reason).toMatch(/^\*\*image\/slow-pull\*\* \(proven\).*containerd\.log:\d+`/s);
  const url = new URL(prefilledUrl(issue, 'https://github.com/acme/widgets'));
  expect([url.searchParams.get('template'), url.searchParams.get('jobs')]).toEqual([
    'failing-test.yaml',
    issue.fields.jobs,
  ]);
});

test("it tells a job's branches apart, and holds no advice that was meant for its author", async () => {
  const runs = ['main', 'release-1'].flatMap((branch, nth) =>
    times(16, (hour) => ({
      hour: hour * 2 + nth,
      job: 'e2e',
      branch,
      commit: String(hour).padStart(40, 'a'),
      tests: { a: hour < 10 - 8 * nth || MESSAGE },
    })),
  );
  const history = await historyOf(runs);
  const { group, suspects } = await answersOf(history);
  const { fields, body } = await history.issue(group.id);
  expect(fields.jobs).toBe('- `e2e on release-1`: 14 of 16 runs (88%)\n- `e2e on main`: 6 of 16 runs (38%)');
  expect(fields.additional).toMatch(/^- Failing: the last 6 runs of e2e all failed/);
  expect(suspects.text).toContain('--repo');
  expect(body).not.toContain('repo ');
});

test('quoted logs stay text', async () => {
  const { body, title } = await issueOf(runsOf(3, 'ping @everyone\n```\n/close\n<img src=x>', 'a `test` by @someone'));
  expect(title).not.toMatch(/@\w/);
  expect(body.match(/^\/.*/gm)).toEqual(['/kind flake']);
  const outsideCode = body.replace(/^(`{4,})text\n.*?\n\1$/ms, '').replace(/(`+)(?!`).*?[^`]\1(?!`)/g, '');
  expect(outsideCode).not.toMatch(/@\w|<img|```/);
});

test('a prefilled address fits, and leaves no fence open', async () => {
  const url = prefilledUrl(
    await issueOf(runsOf(3, times(300, (line) => `行 ${line} が失敗しました`).join('\n'))),
    'https://github.com/acme/widgets',
  );
  expect(url.length).toBeLessThanOrEqual(8000);
  expect(new URL(url).searchParams.get('reason')).not.toContain('```');
});

test('one issue is kept up to date, around what people added', async () => {
  const github = await startIssues(times(120, (at) => ({ title: `Other ${at}` })));
  expect(await post(runsOf(6), github)).toMatchObject({ action: 'created', number: 121 });
  const issue = github.issues.at(-1);
  issue.body = `My note\n\n${issue.body}/area testing`.replaceAll('\n', '\r\n');
  expect((await post(runsOf(6), github)).action).toBe('unchanged');
  expect((await post(runsOf(9), github)).action).toBe('updated');
  expect(issue.body).toMatch(/^My note\n.*3 of 9 runs.*\/area testing$/s);
  expect(github.writes()).toHaveLength(2);
});

test('posts at the same moment leave one issue open, and all name it', async () => {
  const github = await startIssues();
  const history = await historyOf(runsOf(6));
  const { id } = (await answersOf(history)).group;
  // Each of the three lists, for each post, is read before any has filed.
  github.faults.push({ match: 'state=all', times: 9, reply: { json: [] } });
  const posts = await Promise.all(times(3, () => history.postIssue(id, { github: 'acme/widgets', env: github.env })));
  expect(posts.map(({ action, number }) => `${action} ${number}`).sort()).toEqual([
    'created 1',
    'withdrawn 1',
    'withdrawn 1',
  ]);
  const closed = { state: 'closed', state_reason: 'duplicate', body: expect.stringMatching(/^Duplicate of #1,/) };
  expect(github.issues).toMatchObject([{ state: 'open' }, closed, closed]);

  for (const issue of github.issues) Object.assign(issue, { state: 'closed', closed_at: '2025-10-04T00:00:00Z' });
  expect(await post(runsOf(15), github)).toMatchObject({ action: 'reopened', number: 1 });
});

test('a twin is found though no list shows it yet, past a deleted issue', async () => {
  const { body } = await issueOf(runsOf(6));
  const github = await startIssues([{ unlisted: true, gone: true }, { unlisted: true, body }, { unlisted: true }]);
  expect(await post(runsOf(6), github)).toMatchObject({ action: 'withdrawn', number: 2 });
  expect(github.issues.map(({ state }) => state)).toEqual(['open', 'open', 'open', 'closed']);
});

test('the next post closes a twin that was left open, but not an issue that was filed days later', async () => {
  const { body } = await issueOf(runsOf(6));
  const github = await startIssues([{ body }, { body: `My note\n\n${body}` }]);
  expect(await post(runsOf(6), github)).toMatchObject({ action: 'unchanged', number: 1 });
  expect(github.issues[1]).toMatchObject({ state: 'closed', body: expect.stringContaining('My note') });

  const apart = await startIssues([{ body }, { body, created_at: '2025-10-11T00:00:00Z' }]);
  await post(runsOf(6), apart);
  expect(apart.writes()).toEqual([]);
});

test('a closed issue is reopened only if the failure came back', async () => {
  const github = await startIssues();
  await post(runsOf(6), github);
  Object.assign(github.issues[0], { state: 'closed', closed_at: '2025-10-04T00:00:00Z' });
  expect((await post(runsOf(6), github)).action).toBe('unchanged');
  expect((await post(runsOf(15), github)).action).toBe('reopened');
  expect(github.issues).toMatchObject([
    { state: 'open', comments: [expect.stringContaining('failed again on 2025-10-07')] },
  ]);
});

test("someone else's issue is a duplicate, and is never edited", async () => {
  const github = await startIssues([{ body: 'I saw\n\n    Machine md-scale-x9y8z7-md-1 never got a Node reference' }]);
  expect(await post(runsOf(6), github)).toMatchObject({ action: 'duplicate', number: 1 });
  expect(github.writes()).toEqual([]);
  expect(await post(runsOf(6), github, { force: true })).toMatchObject({ action: 'created', number: 2 });
});

test('groups are filed, untracked or closed but recurring, and looking writes nothing', async () => {
  const messages = [
    'the webhook refused every connection',
    'the etcd cluster never elected a leader',
    'the quota of the project is used up',
  ];
  const github = await startIssues([
    { body: messages[0] },
    { body: messages[1], state: 'closed', closed_at: '2025-09-01T00:00:00Z' },
    { body: messages[2], pull_request: {} },
    { title: 'creates a workload cluster is slow' },
  ]);
  const { groups } = await (
    await historyOf(messages.map((message, hour) => ({ hour, tests: { 'creates a workload cluster': message } })))
  ).groups();
  const tracking = await findFiledIssues(groups, 'acme/widgets', github.env);
  expect(messages.map((message) => tracking[groups.find(({ title }) => title === message).id].state)).toEqual([
    'filed',
    'recurs',
    'untracked',
  ]);
  expect(github.writes()).toEqual([]);
});

test('a refusal says what to do', async () => {
  const github = await startIssues();
  await expect(post(runsOf(3), github, { env: { ...github.env, GITHUB_TOKEN: '' } })).rejects.toThrow(
    'Posting needs a token',
  );
  await expect(post(runsOf(3), github, { env: { ...github.env, GITHUB_TOKEN: 'stale' } })).rejects.toThrow(
    'Cannot write to the issues of acme/widgets: GitHub refused the token',
  );
});
