// Only this file and twins.ts write to GitHub.
import { InputError } from '../../sources/input-error.ts';
import type { Group } from '../groups/list.ts';
import { day } from '../wording.ts';
import type { Issue } from './filed.ts';
import { readIssues, trackGroups } from './filed.ts';
import type { IssueText } from './issue-text.ts';
import { findMarker } from './issue-text.ts';
import { openTracker, request } from './tracker.ts';
import { closeTwins, readIssuesBefore } from './twins.ts';

export type Posted = {
  /**
   * duplicate: someone else's issue covers it, and nothing was written.
   * withdrawn: another post filed it at the same moment. This one's issue was closed, and `url` is the other's.
   */
  action: 'created' | 'updated' | 'reopened' | 'unchanged' | 'duplicate' | 'withdrawn';
  url: string;
  number?: number;
};

export type PostOptions = {
  /** `owner/name` */
  github: string;
  /** File it even though someone else's issue quotes the same failure. */
  force?: boolean;
  env?: NodeJS.ProcessEnv;
};

const START = '### Which jobs are ';

/** Replaces the form's fields, and keeps what people wrote before and after them. */
function refreshed(old: string, fresh: string): string {
  const endOf = (body: string): number => findMarker(body)?.end ?? 0;
  const start = old.indexOf(START);
  if (start < 0 || start > endOf(old)) return old;
  return old.slice(0, start) + fresh.slice(0, endOf(fresh)) + old.slice(endOf(old));
}

/** Files the group's issue, or brings the one that it has up to date. */
export async function postIssue(group: Group, text: IssueText, { github, force, env }: PostOptions): Promise<Posted> {
  const tracker = await openTracker(github, env);
  if (!tracker.client.hasToken) throw new InputError('Posting needs a token: set GITHUB_TOKEN or run `gh auth login`.');
  const issues = await readIssues(tracker);
  const { state, issues: found = [] } = trackGroups([group], issues)[group.id] ?? {};
  const marked = issues.find(({ number }) => number === found.find(({ match }) => match === 'marker')?.number);
  // A post that was cut short may have left a twin open.
  const own = marked && (await closeTwins(tracker, marked, issues));
  const other = found.find(({ match }) => match !== 'marker' && match !== 'test');

  if (own && !(own.state === 'closed' && state === 'filed')) {
    const posted = { url: own.html_url, number: own.number };
    const old = (own.body ?? '').replaceAll('\r\n', '\n');
    const body = refreshed(old, text.body);
    if (state === 'closed' || (state === 'filed' && body === old)) return { ...posted, action: 'unchanged' };
    await request(tracker, 'PATCH /issues/{number}', {
      number: own.number,
      body,
      ...(state === 'recurs' && { state: 'open' }),
    });
    if (state !== 'recurs') return { ...posted, action: 'updated' };
    await request(tracker, 'POST /issues/{number}/comments', {
      number: own.number,
      body: `This failed again on ${day(group.lastSeen)}. The description has the latest runs.`,
    });
    return { ...posted, action: 'reopened' };
  }
  const duplicate = other?.url ?? group.link;
  if (duplicate && state !== 'recurs' && !force) return { action: 'duplicate', url: duplicate, number: other?.number };
  const body =
    other && state === 'recurs'
      ? `This has failed again since #${other.number} was closed.\n\n${text.body}`
      : text.body;
  const created = await request<Issue>(tracker, 'POST /issues', {
    title: text.title,
    body,
    labels: [`kind/${text.kind}`],
  });
  const first = await closeTwins(tracker, created, [...(await readIssuesBefore(tracker, created, issues)), created]);
  return { action: first === created ? 'created' : 'withdrawn', url: first.html_url, number: first.number };
}
