import { describe, expect, onTestFinished, test } from 'vitest';
import { findFix } from '../../../src/history/repository/find-fix.ts';
import { revertedBy } from '../../../src/history/repository/reverts.ts';
import { serve } from '../../support/stand-ins/serve.js';
import { times } from '../support/prow-runs.js';
import { answersOf, historyOf, newRepository } from '../support/stores.js';

/** Pull request #42 has two commits. Afterwards a neighbouring line changes, so no later patch is its exact opposite. */
function fixedRepository() {
  const repository = newRepository();
  const { git, commit } = repository;
  const merged = (number, branch, work) => {
    git('checkout', '-b', branch);
    work();
    git('checkout', 'main');
    git('merge', '--no-ff', branch, '-m', `Merge pull request #${number} from acme/${branch}`);
    return git('rev-parse', 'HEAD');
  };
  const broken = commit('Start', { 'wait.go': 'one\n\n\nend\n' });
  let first;
  const merge = merged(42, 'fix', () => {
    first = commit('Wait for the webhook', { 'wait.go': 'two\n\n\nend\n' });
    commit('Test it', { 'wait_test.go': 'test\n' });
  });
  const fixed = commit('Later work', { 'wait.go': 'two\n\n\nthe end\n' });
  const revert = (...args) => {
    git('revert', '--no-edit', ...args);
    return git('rev-parse', 'HEAD');
  };
  const undo = (message) => commit(message, { 'wait.go': 'one\n\n\nthe end\n' });
  const presence = async (fix, ...tested) => [...(await findFix(repository.path, fix, tested)).values()];
  return { ...repository, broken, first, merge, fixed, merged, revert, undo, presence };
}

describe('with a clone', () => {
  test.each([
    ['git revert of the merge', ({ revert, merge }) => revert('-m1', merge)],
    ['git revert of the commit', ({ revert, first }) => revert(first)],
    ["GitHub's button, merged", ({ merged, undo }) => merged(50, 'revert-42-fix', () => undo('Revert "Wait"'))],
    ["GitHub's button, squashed", ({ undo }) => undo('Revert "Wait" (#50)\n\nReverts acme/widgets#42')],
    ['a subject alone', ({ undo }) => undo('Revert "Wait (#42)" (#50)')],
  ])('%s takes the fix out', async (_, reverted) => {
    const made = fixedRepository();
    const tested = [made.broken, made.fixed, reverted(made), made.commit('More', { 'a.go': '' })];
    for (const fix of [{ pullRequest: '42' }, { commit: made.first }])
      expect(await made.presence(fix, ...tested)).toEqual(['absent', 'present', 'reverted', 'reverted']);
  });

  test('so does the opposite patch, whatever its message, but not a like edit elsewhere', async () => {
    const { path, commit } = newRepository();
    const file = (a, b) => ({ 'wait.go': `func a\n${a}\n${'.\n'.repeat(9)}func b\n${b}\n` });
    commit('Start', file('short', 'long'));
    const fix = commit('Wait longer in a', file('long', 'long'));
    const tested = [commit('Wait less in b', file('long', 'short')), commit('Tidy', file('short', 'short'))];
    expect([...(await findFix(path, { commit: fix }, tested)).values()]).toEqual(['present', 'reverted']);
  });

  test('a revert of the revert brings it back, and can be named as a fix itself', async () => {
    const { undo, commit, presence } = fixedRepository();
    const out = undo('Revert "Wait (#42)" (#50)');
    const back = commit('Revert "Revert "Wait (#42)" (#50)" (#51)', { 'wait.go': 'two again\n' });
    expect(await presence({ pullRequest: '42' }, out, back)).toEqual(['reverted', 'present']);
    expect(await presence({ pullRequest: '51' }, out, back)).toEqual(['absent', 'present']);
  });

  test('a backport keeps the fix until the revert is backported too', async () => {
    const { git, commit, broken, first, revert, presence } = fixedRepository();
    const out = revert(first);
    git('checkout', '-b', 'release-1', broken);
    git('cherry-pick', '-x', first);
    const picked = commit('Release work', { 'wait.go': 'two\n\n\nlast\n' });
    git('cherry-pick', out);
    const tested = [out, picked, git('rev-parse', 'HEAD')];
    expect(await presence({ commit: first }, ...tested)).toEqual(['reverted', 'present', 'reverted']);
  });
});

test('a mention is no revert', () => {
  expect(revertedBy('Wait longer\n\nThis way we need not revert #42, as #43 proposed.')).toEqual([]);
  expect(revertedBy(':seedling: Wait less\n\nThis reverts https://github.com/acme/widgets/pull/42')).toEqual(['42']);
});

describe('the answer', () => {
  /** Twelve runs of each commit, of which every other fails unless the commit is among the `good`. */
  const runsOf = (commits, good, branch = 'main') =>
    times(12 * commits.length, (hour) => {
      const commit = commits[Math.floor(hour / 12)];
      const tests = { a: good.includes(commit) || hour % 2 === 0 || 'the webhook refused the connection' };
      return { hour, job: `e2e-${branch}`, branch, commit, tests };
    });
  const fixOf = async (runs, where) => (await answersOf(await historyOf(runs), { fixedBy: '#42', ...where })).fix;

  test('is never "fixed" once no branch has the fix', async () => {
    const { path: repo, broken, fixed, undo } = fixedRepository();
    const out = undo('Revert #42');
    expect(await fixOf(runsOf([broken, fixed, out], [fixed]), { repo })).toMatchObject({
      verdict: 'still-failing',
      after: { failed: 0, runs: 12 },
      text: 'Still failing: the fix was reverted on main, and 6 of 12 runs (50%) have failed this way since.',
      notes: ['While the fix was in, 0 of 12 runs (0%) did.'],
    });
    expect((await fixOf(runsOf([broken, fixed, out], [fixed, out]), { repo })).verdict).toBe('cannot-tell');
    const { verdict, notes } = await fixOf(
      [...runsOf([broken, fixed, out], [fixed]), ...runsOf([broken, fixed], [fixed], 'release-1')],
      { repo },
    );
    expect([verdict, notes[0]]).toEqual(['fixed', 'The fix was reverted on main. Those runs count as without it.']);
  });

  test('is the same from a clone and from GitHub, where the revert ends a long timeline', async () => {
    const { path: repo, git, broken, merge, fixed, undo, revert } = fixedRepository();
    const out = undo('Revert "Wait (#42)" (#50)');
    const back = revert(out);
    const pulls = {
      42: { title: 'Wait', merge_commit_sha: merge },
      50: { title: 'Revert "Wait"', body: 'See #42', merge_commit_sha: out },
      51: { title: 'Wait again', body: 'Reverts acme/widgets#50, and so restores #42', merge_commit_sha: back },
    };
    const mention = (number) => ({
      source: {
        issue: { ...pulls[number], number, pull_request: {}, html_url: 'https://github.com/acme/widgets/pull/1' },
      },
    });
    const timelines = { 42: [...times(130, () => ({})), mention(50), mention(51)], 50: [mention(51)], 51: [] };
    const server = await serve(({ url }) => {
      const [kind, name] = url.pathname.split('/').slice(4);
      const page = url.searchParams.get('page');
      if (kind === 'issues') return { json: timelines[name].slice((page - 1) * 100, page * 100) };
      if (kind === 'pulls')
        return { json: { ...pulls[name], number: Number(name), merged_at: `2025-10-02T00:${name}:00Z` } };
      const [base, head] = name.split('...');
      return { json: { status: git('merge-base', base, head) === base ? 'ahead' : 'behind' } };
    });
    onTestFinished(() => server.close());
    const runs = runsOf([broken, fixed, out, back], [fixed, back]);
    const fromClone = await fixOf(runs, { repo });
    expect(fromClone).toMatchObject({ verdict: 'fixed', before: { runs: 24 }, after: { failed: 0, runs: 24 } });
    expect(fromClone.notes[0]).toBe('The fix was reverted on main for a time. Those runs count as without it.');
    const env = { GITHUB_API_URL: server.origin, GITHUB_TOKEN: 'test-token' };
    expect(await fixOf(runs, { github: 'acme/widgets', env })).toEqual(fromClone);
  });
});
