// Which commits contain a fix, whether as it was merged or as a cherry-pick, and which have it reverted.
import { InputError } from '../../sources/input-error.ts';
import { git, isCommitId, linesOf, resolveCommits } from './git.ts';
import type { Change, Presence } from './reverts.ts';
import { presenceAfter, revertedBy } from './reverts.ts';

export type Fix = { commit: string } | { pullRequest: string };

type Commit = { id: string; parents: string[]; message: string };

const search = async (repository: string, pattern: string): Promise<string[]> =>
  linesOf(
    await git(repository, [
      'log',
      '--all',
      '--format=%H',
      '--extended-regexp',
      '--regexp-ignore-case',
      `--grep=${pattern}`,
      '--',
    ]),
  );

/** GitHub names a pull request in the subject of its merge, and the cherry-pick robots name it in their branches. */
async function commitsOfPullRequest(repository: string, number: string): Promise<string[]> {
  const subject = new RegExp(
    `^Merge pull request #${number} |\\(#${number}\\)( \\(#\\d+\\))*$|^Merge .*cherry-pick-(of-)?(#\\d+-)*#?${number}-`,
  );
  const log = await git(repository, ['log', '--all', '--format=%H %s', '--fixed-strings', `--grep=${number}`, '--']);
  // A revert quotes the number of what it undoes, and ends with its own.
  const commits = linesOf(log).filter((line) =>
    /^\S+ Revert /.test(line) ? line.endsWith(` (#${number})`) : subject.test(line.slice(line.indexOf(' ') + 1)),
  );
  if (commits.length === 0)
    throw new InputError(`${repository} has no merge of pull request #${number}. Fetch, or name the fix's commit.`);
  return commits.map((line) => line.slice(0, line.indexOf(' ')));
}

async function patchIds(repository: string, revisions: string[]): Promise<[id: string, commit: string][]> {
  const patches = await git(repository, [
    'log',
    '--format=commit %H',
    '--patch',
    '--full-diff',
    '--no-ext-diff',
    '--no-textconv',
    '--no-color',
    '--no-prefix',
    ...revisions,
  ]);
  return linesOf(await git(repository, ['patch-id', '--stable'], patches)).map(
    (line) => line.split(' ') as [string, string],
  );
}

/** The commits that make this one's change, or its opposite. */
async function commitsWithPatch(repository: string, commit: string, which: 'same' | 'opposite'): Promise<string[]> {
  // A backport lands among other lines. A revert does not, and must not be confused with a like edit elsewhere in the file.
  const context = which === 'same' ? '--unified=0' : '--unified=3';
  const own = ['-1', '-m', '--first-parent', commit, '--'];
  const [[id] = []] = await patchIds(repository, [context, ...(which === 'same' ? [] : ['-R']), ...own]);
  const [time = '', path] = linesOf(
    await git(repository, ['-c', 'core.quotePath=false', 'log', '--format=%at', '--name-only', ...own]),
  );
  if (!id || !path) return [];
  const candidates = await patchIds(repository, [
    context,
    '--all',
    '--no-merges',
    '--full-history',
    `--since=@${Number(time) - 86_400} +0000`,
    '--',
    `:(top,literal)${path}`,
  ]);
  return candidates.filter(([other]) => other === id).map(([, found]) => found);
}

/** Commits that say they were picked from this one, or that make the same change. */
async function cherryPicksOf(repository: string, commit: string): Promise<string[]> {
  // What a merge brought in is complete with its last commit.
  const [, ...parents] = (await git(repository, ['rev-list', '--parents', '-1', commit, '--'])).trim().split(' ');
  const change = parents[1] ?? commit;
  const declared = await search(repository, `cherry.picked from commit (${change}|${commit})`);
  return [...declared, ...(await commitsWithPatch(repository, change, 'same'))];
}

async function readCommits(repository: string, revisions: string[], input?: string): Promise<Commit[]> {
  const log = await git(repository, ['log', '-z', '--format=%H %P%n%B', ...revisions, '--'], input);
  return log
    .split('\0')
    .slice(0, -1)
    .map((entry) => {
      const [id = '', ...parents] = entry.slice(0, entry.indexOf('\n')).trim().split(' ');
      return { id, parents, message: entry.slice(entry.indexOf('\n') + 1) };
    });
}

/** What a revert of this commit may name: itself, what it merged, the merges that brought it in, and their pull requests. */
async function namesOf(repository: string, commit: string, later: readonly Commit[]): Promise<string[]> {
  const containing = new Set([commit, ...later.map(({ id }) => id)]);
  const merges = later.filter(({ parents: [first = ''] }) => !containing.has(first));
  const own = await readCommits(repository, ['--ignore-missing', commit, `^${commit}^`]);
  return [...own, ...merges].flatMap(({ id, message }) => [
    id,
    ...(/^Merge pull request #(\d+) |^.*\(#(\d+)\)(?:\n|$)/.exec(message)?.slice(1).filter(Boolean) ?? []),
  ]);
}

/** These commits, then their reverts, the reverts of those, and so on. Each has the commits that contain it. */
async function changesFrom(
  repository: string,
  commits: readonly string[],
  tested: string,
  reverts = false,
): Promise<(Change & { within: Set<string> })[]> {
  if (commits.length === 0) return [];
  const found = await Promise.all(
    [...new Set(commits)].map(async (commit) => {
      const later = await readCommits(repository, ['--ancestry-path', `^${commit}`, '--stdin'], tested);
      const names = await namesOf(repository, commit, later);
      return { commit, later, names, opposites: await commitsWithPatch(repository, commit, 'opposite') };
    }),
  );
  // A revert that was cherry-picked names the original, so any copy's name counts for all.
  const names = found.flatMap((one) => one.names);
  const isNamed = (name: string): boolean =>
    names.some((own) => own === name || (isCommitId(name) && own.startsWith(name)));
  const undoing = found.flatMap(({ later, opposites }) =>
    later.filter(({ id, message }) => opposites.includes(id) || revertedBy(message).some(isNamed)).map(({ id }) => id),
  );
  return [
    ...found.map(({ commit, later }) => ({ commit, reverts, within: new Set([commit, ...later.map(({ id }) => id)]) })),
    ...(await changesFrom(repository, undoing, tested, !reverts)),
  ];
}

/** For each of the `tested` commits that the clone has, whether it contains the fix. */
export async function findFix(
  repository: string,
  fix: Fix,
  tested: readonly (string | undefined)[],
): Promise<Map<string, Presence>> {
  const originals =
    'commit' in fix
      ? [...(await resolveCommits(repository, [fix.commit])).values()]
      : await commitsOfPullRequest(repository, fix.pullRequest);
  if ('commit' in fix && originals.length === 0)
    throw new InputError(`${repository} has no commit ${fix.commit}. Fetch it first.`);
  const known = await resolveCommits(repository, tested);
  if (known.size === 0) return new Map();
  const picks = await Promise.all(originals.map((commit) => cherryPicksOf(repository, commit)));
  const changes = await changesFrom(repository, [...originals, ...picks.flat()], `${[...known.values()].join('\n')}\n`);
  // More commits contain an ancestor than contain its descendant.
  changes.sort((a, b) => b.within.size - a.within.size);
  return new Map([...known].map(([id, full]) => [id, presenceAfter(changes.filter(({ within }) => within.has(full)))]));
}
