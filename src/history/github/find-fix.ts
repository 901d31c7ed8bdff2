// Which commits contain a fix, for those who have no clone. It only reads.
import { InputError } from '../../sources/input-error.ts';
import type { Fix } from '../repository/find-fix.ts';
import type { Change, Presence } from '../repository/reverts.ts';
import { presenceAfter, revertedBy } from '../repository/reverts.ts';
import type { Issue } from './filed.ts';
import type { Tracker } from './tracker.ts';
import { openTracker, request, requestPages } from './tracker.ts';

type PullRequest = { number: number; title: string; merged_at?: string | null; merge_commit_sha?: string };
type Merged = Change & { mergedAt: string };

/** The pull requests of this repository that mention this one, and so appear on its timeline. */
async function mentionsOf(tracker: Tracker, number: number): Promise<Issue[]> {
  const events = await requestPages<{ source?: { issue?: Issue } }>(tracker, 'GET /issues/{number}/timeline', {
    number,
  });
  const home = `/${tracker.owner}/${tracker.repo}/`.toLowerCase();
  return events
    .flatMap(({ source }) => source?.issue ?? [])
    .filter(({ pull_request, html_url }) => pull_request && html_url.toLowerCase().includes(home));
}

function relationTo({ number, title }: PullRequest, mention: Issue): 'pick' | 'revert' | undefined {
  const text = `${mention.title}\n${mention.body}`;
  if (revertedBy(text).includes(String(number)) || /\bRevert "(.*)"/.exec(mention.title)?.[1] === title)
    return 'revert';
  const isPick = new RegExp(`(?:cherry.?pick|backport)(?:ed)?(?: of| from)?:? (?:#\\d+ )*#${number}\\b`, 'i');
  return isPick.test(text) ? 'pick' : undefined;
}

/** The merges of this pull request, of its cherry-picks and its reverts, and of theirs. */
async function changesFrom(
  tracker: Tracker,
  pull: PullRequest,
  reverts: boolean,
  seen: Set<number>,
): Promise<Merged[]> {
  if (!pull.merged_at || !pull.merge_commit_sha) return [];
  const changes = [{ commit: pull.merge_commit_sha, reverts, mergedAt: pull.merged_at }];
  for (const mention of await mentionsOf(tracker, pull.number)) {
    const relation = relationTo(pull, mention);
    if (!relation || seen.has(mention.number)) continue;
    seen.add(mention.number);
    const related = await request<PullRequest>(tracker, 'GET /pulls/{number}', { number: mention.number });
    changes.push(...(await changesFrom(tracker, related, reverts !== (relation === 'revert'), seen)));
  }
  return changes;
}

/** The oldest first. */
async function changesOfFix(tracker: Tracker, fix: Fix): Promise<Change[]> {
  const pulls =
    'commit' in fix
      ? await request<PullRequest[]>(tracker, 'GET /commits/{commit}/pulls', fix)
      : [await request<PullRequest>(tracker, 'GET /pulls/{pullRequest}', fix)];
  if ('pullRequest' in fix && !pulls[0]?.merged_at)
    throw new InputError(`Pull request #${fix.pullRequest} has not been merged.`);
  const seen = new Set(pulls.map(({ number }) => number));
  const merges = (await Promise.all(pulls.map((pull) => changesFrom(tracker, pull, false, seen)))).flat();
  merges.sort((a, b) => Date.parse(a.mergedAt) - Date.parse(b.mergedAt));
  return 'commit' in fix ? [{ commit: fix.commit, reverts: false }, ...merges] : merges;
}

/** A branch keeps a commit once it has it, so bisecting is enough. */
async function firstToContain(tracker: Tracker, base: string, commits: readonly string[]): Promise<number> {
  let [low, high] = [0, commits.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const compared = { base, head: commits[middle], per_page: 1 };
    const { status } = await request<{ status: string }>(tracker, 'GET /compare/{base}...{head}', compared);
    if (status === 'ahead' || status === 'identical') high = middle;
    else low = middle + 1;
  }
  return low;
}

/** `branches` holds each branch's tested commits, the oldest first. */
export async function findFixOnGitHub(
  { github, env }: { github: string; env?: NodeJS.ProcessEnv },
  fix: Fix,
  branches: readonly string[][],
): Promise<Map<string, Presence>> {
  const tracker = await openTracker(github, env);
  const changes = await changesOfFix(tracker, fix);
  const presence = new Map<string, Presence>();
  for (const commits of branches) {
    const arrivals: (Change & { first: number })[] = [];
    for (const change of changes)
      arrivals.push({ ...change, first: await firstToContain(tracker, change.commit, commits) });
    for (const [at, commit] of commits.entries())
      presence.set(commit, presenceAfter(arrivals.filter(({ first }) => first <= at)));
  }
  return presence;
}
