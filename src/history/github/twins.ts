// GitHub cannot file an issue only if it is absent, so posts at the same moment can each file one. It numbers issues in
// order, so all can agree afterwards: the lowest number stays, and the others are closed.
import type { Issue } from './filed.ts';
import { findMarker } from './issue-text.ts';
import type { Tracker } from './tracker.ts';
import { request } from './tracker.ts';

/** An issue that came later than this was filed on purpose. */
const SAME_MOMENT_MS = 600_000;
const MOST_NUMBERS_BACK = 20;

const groupOf = ({ body }: Issue): string | undefined => findMarker(body ?? '')?.group;

/** The issues just before a new one that `listed` lacks. They are read by number, as a list may not show them yet. */
export async function readIssuesBefore(
  tracker: Tracker,
  { number }: Issue,
  listed: readonly Issue[],
): Promise<Issue[]> {
  const issues: Issue[] = [];
  const newest = Math.max(0, number - MOST_NUMBERS_BACK - 1, ...listed.map((issue) => issue.number));
  for (let other = newest + 1; other < number; other++) {
    try {
      issues.push(await request<Issue>(tracker, 'GET /issues/{other}', { other }));
    } catch (error) {
      // The number of a discussion, or of a deleted issue.
      const status = ((error as Error).cause as { status?: number } | undefined)?.status;
      if (status !== 404 && status !== 410) throw error;
    }
  }
  return issues;
}

/** Closes all but the first of the issues that were filed together with `own` for its group, and gives that first. */
export async function closeTwins(tracker: Tracker, own: Issue, issues: readonly Issue[]): Promise<Issue> {
  const isTwin = (issue: Issue): boolean =>
    issue.state === 'open' &&
    !issue.pull_request &&
    groupOf(issue) === groupOf(own) &&
    Math.abs(Date.parse(issue.created_at) - Date.parse(own.created_at)) <= SAME_MOMENT_MS;
  const [first = own, ...others] = issues.filter(isTwin).sort((a, b) => a.number - b.number);
  for (const { number, body } of others) {
    // Without its marker, it is never the one that is reopened.
    const { start = 0, end = 0 } = findMarker(body ?? '') ?? {};
    await request(tracker, 'PATCH /issues/{number}', {
      number,
      state: 'closed',
      state_reason: 'duplicate',
      duplicate_issue_id: first.id,
      body: `Duplicate of #${first.number}, which was filed at the same time.\n\n${body?.slice(0, start)}${body?.slice(end)}`,
    });
  }
  return first;
}
