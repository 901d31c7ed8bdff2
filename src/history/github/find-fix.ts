// Which commits contain a fix, for those who have no clone. It only reads.
import { InputError } from '../../sources/input-error.ts';
import type { Fix } from '../repository/find-fix.ts';
import type { Tracker } from './filed.ts';
import { openTracker, request } from './filed.ts';

type PullRequest = { number: number; merged_at?: string | null; merge_commit_sha?: string };
type TimelineEvent = {
  source?: {
    issue?: { number: number; title: string; body?: string | null; html_url: string; pull_request?: unknown };
  };
};

const mergeOf = ({ merged_at, merge_commit_sha }: PullRequest): string[] =>
  merged_at && merge_commit_sha ? [merge_commit_sha] : [];

/** A cherry-pick's pull request names the original, and so appears on its timeline. */
async function cherryPicksOf(tracker: Tracker, number: number): Promise<string[]> {
  const events = await request<TimelineEvent[]>(tracker, 'GET /issues/{number}/timeline', { number, per_page: 100 });
  const saysSo = new RegExp(`(?:cherry.?pick|backport)(?:ed)?(?: of| from)?:? (?:#\\d+ )*#${number}\\b`, 'i');
  const picks = events
    .flatMap(({ source }) => source?.issue ?? [])
    .filter(
      ({ pull_request, html_url }) =>
        pull_request && html_url.toLowerCase().includes(`/${tracker.owner}/${tracker.repo}/`.toLowerCase()),
    )
    .filter(({ title, body }) => saysSo.test(`${title}\n${body}`));
  const pulls = await Promise.all(
    picks.map((pick) => request<PullRequest>(tracker, 'GET /pulls/{number}', { number: pick.number })),
  );
  return pulls.flatMap(mergeOf);
}

async function commitsOfFix(tracker: Tracker, fix: Fix): Promise<string[]> {
  const pulls =
    'commit' in fix
      ? await request<PullRequest[]>(tracker, 'GET /commits/{commit}/pulls', fix)
      : [await request<PullRequest>(tracker, 'GET /pulls/{pullRequest}', fix)];
  const merged = pulls.filter((pull) => pull.merged_at);
  if ('pullRequest' in fix && merged.length === 0)
    throw new InputError(`Pull request #${fix.pullRequest} has not been merged.`);
  const picks = await Promise.all(merged.map(({ number }) => cherryPicksOf(tracker, number)));
  return [...('commit' in fix ? [fix.commit] : []), ...merged.flatMap(mergeOf), ...picks.flat()];
}

/** `branches` holds each branch's tested commits, the oldest first. A branch keeps a fix, so bisecting it is enough. */
export async function findFixOnGitHub(
  { github, env }: { github: string; env?: NodeJS.ProcessEnv },
  fix: Fix,
  branches: readonly string[][],
): Promise<Map<string, boolean>> {
  const tracker = await openTracker(github, env);
  const fixes = await commitsOfFix(tracker, fix);
  async function hasFix(head: string | undefined): Promise<boolean> {
    for (const base of fixes) {
      const { status } = await request<{ status: string }>(tracker, 'GET /compare/{base}...{head}', {
        base,
        head,
        per_page: 1,
      });
      if (status === 'ahead' || status === 'identical') return true;
    }
    return false;
  }
  const contains = new Map<string, boolean>();
  for (const commits of branches) {
    let [low, high] = [0, commits.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (await hasFix(commits[middle])) high = middle;
      else low = middle + 1;
    }
    for (const [at, commit] of commits.entries()) contains.set(commit, at >= low);
  }
  return contains;
}
