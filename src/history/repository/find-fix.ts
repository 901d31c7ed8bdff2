// Which commits contain a fix, whether as it was merged or as a cherry-pick.
import { InputError } from '../../sources/input-error.ts';
import { git, linesOf, resolveCommits } from './git.ts';

export type Fix = { commit: string } | { pullRequest: string };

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
  const commits = linesOf(log).filter(
    (line) => subject.test(line.slice(line.indexOf(' ') + 1)) && !/^\S+ Revert /.test(line),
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
    '--unified=0',
    '--no-ext-diff',
    '--no-textconv',
    '--no-color',
    ...revisions,
  ]);
  return linesOf(await git(repository, ['patch-id', '--stable'], patches)).map(
    (line) => line.split(' ') as [string, string],
  );
}

/** Commits that say they were picked from this one, or that make the same change. */
async function cherryPicksOf(repository: string, commit: string): Promise<string[]> {
  // What a merge brought in is complete with its last commit.
  const [, ...parents] = (await git(repository, ['rev-list', '--parents', '-1', commit, '--'])).trim().split(' ');
  const change = parents[1] ?? commit;
  const declared = await search(repository, `cherry.picked from commit (${change}|${commit})`);
  const [[id] = []] = await patchIds(repository, ['-1', change, '--']);
  const [time = '', path] = linesOf(
    await git(repository, ['-c', 'core.quotePath=false', 'log', '-1', '--format=%at', '--name-only', change, '--']),
  );
  if (!id || !path) return declared;
  const candidates = await patchIds(repository, [
    '--all',
    '--no-merges',
    `--since=@${Number(time) - 86_400} +0000`,
    '--',
    `:(top,literal)${path}`,
  ]);
  return [...declared, ...candidates.filter(([other]) => other === id).map(([, pick]) => pick)];
}

/** For each of the `tested` commits that the clone has, whether it contains the fix. */
export async function findFix(
  repository: string,
  fix: Fix,
  tested: readonly (string | undefined)[],
): Promise<Map<string, boolean>> {
  const originals =
    'commit' in fix
      ? [...(await resolveCommits(repository, [fix.commit])).values()]
      : await commitsOfPullRequest(repository, fix.pullRequest);
  if ('commit' in fix && originals.length === 0)
    throw new InputError(`${repository} has no commit ${fix.commit}. Fetch it first.`);
  const fixes = new Set([
    ...originals,
    ...(await Promise.all(originals.map((commit) => cherryPicksOf(repository, commit)))).flat(),
  ]);
  const known = await resolveCommits(repository, tested);
  const containing = new Set(fixes);
  for (const commit of known.size > 0 ? fixes : []) {
    const descendants = await git(
      repository,
      ['rev-list', '--ancestry-path', `^${commit}`, '--stdin'],
      `${[...known.values()].join('\n')}\n`,
    );
    for (const descendant of linesOf(descendants)) containing.add(descendant);
  }
  return new Map([...known].map(([id, full]) => [id, containing.has(full)]));
}
