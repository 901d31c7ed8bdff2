// Which groups people have filed already. Nothing here writes to GitHub.

import { maskLine } from '../../formats/volatile/mask.ts';
import type { Group } from '../groups/list.ts';
import { tellingLinesOf } from '../signature/signature.ts';
import { findMarker } from './issue-text.ts';
import type { Tracker } from './tracker.ts';
import { requestPages } from './tracker.ts';

export type Issue = {
  id: number;
  number: number;
  title: string;
  html_url: string;
  state: string;
  body?: string | null;
  created_at: string;
  closed_at?: string | null;
  pull_request?: unknown;
};

export type FiledIssue = {
  number: number;
  title: string;
  url: string;
  closedAt?: number;
  /** marker: flaketrace wrote it. link: flaketrace.yaml names it. test: it only names one of the group's tests. */
  match: 'marker' | 'link' | 'cause' | 'message' | 'test';
};

export type Tracking = {
  /** recurs: its issue was closed, and it has failed since. */
  state: 'filed' | 'untracked' | 'recurs' | 'closed';
  /** The surest first. */
  issues: FiledIssue[];
};

const MATCHES: FiledIssue['match'][] = ['marker', 'link', 'cause', 'message', 'test'];
/** A fix takes a while to reach every run. */
const GRACE_MS = 86_400_000;

/**
 * The issues with a flake's labels, and the latest of any kind. These are listed and not searched for, because
 * GitHub's search lags behind, and an issue that was posted a moment ago must be found.
 */
export async function readIssues(tracker: Tracker): Promise<Issue[]> {
  const list = (filter: Record<string, string>): Promise<Issue[]> =>
    requestPages(tracker, 'GET /issues', { state: 'all', sort: 'updated', ...filter });
  const lists = await Promise.all([list({ labels: 'kind/flake' }), list({ labels: 'kind/failing-test' }), list({})]);
  return [
    ...new Map(
      lists
        .flat()
        .filter((issue) => !issue.pull_request)
        .map((issue) => [issue.number, issue]),
    ).values(),
  ];
}

function matchOf(group: Group, issue: Issue, text: string, masked: () => string): FiledIssue['match'] | undefined {
  const marked = findMarker(text)?.group;
  if (marked && [group.id, ...group.aliases].includes(marked)) return 'marker';
  if (group.link?.replace(/#.*/, '') === issue.html_url) return 'link';
  // One message has several causes, so an issue that was written for another group is no match.
  if (marked) return undefined;
  const namesTest = group.tests.some((test) => test.length >= 12 && text.includes(test));
  const topic = group.cause?.topic;
  if (namesTest && topic && topic.length >= 8 && text.includes(topic)) return 'cause';
  const lines = tellingLinesOf(group.signature);
  const quoted = lines.filter((line) => masked().includes(line));
  const isQuoted = lines.length > 0 && quoted.length === lines.length;
  if (isQuoted && (namesTest || lines.join('').length >= 30)) return 'message';
  return namesTest ? 'test' : undefined;
}

/** Each group's issues, by its id. */
export function trackGroups(groups: readonly Group[], issues: readonly Issue[]): Record<string, Tracking> {
  const texts = issues.map((issue) => {
    const text = `${issue.title}\n${issue.body ?? ''}`;
    let masked: string | undefined;
    return {
      issue,
      text,
      masked: (): string =>
        (masked ??= text
          .split('\n')
          .map((line) => maskLine(line.trim()))
          .join('\n')),
    };
  });
  const trackingOf = (group: Group): Tracking => {
    const found = texts.flatMap(({ issue, text, masked }): FiledIssue[] => {
      const match = matchOf(group, issue, text, masked);
      const closedAt = issue.state === 'closed' ? Date.parse(issue.closed_at ?? '') || 0 : undefined;
      return match ? [{ number: issue.number, title: issue.title, url: issue.html_url, closedAt, match }] : [];
    });
    const rank = ({ match, closedAt }: FiledIssue): number =>
      (match === 'test' ? 100 : 0) + (closedAt === undefined ? 0 : 10) + MATCHES.indexOf(match);
    found.sort((a, b) => rank(a) - rank(b) || b.number - a.number);
    const sure = found.filter(({ match }) => match !== 'test');
    if (sure.length === 0) return { state: group.link ? 'filed' : 'untracked', issues: found };
    if (sure.some(({ closedAt }) => closedAt === undefined)) return { state: 'filed', issues: found };
    return {
      state: sure.every(({ closedAt = 0 }) => group.lastSeen > closedAt + GRACE_MS) ? 'recurs' : 'closed',
      issues: found,
    };
  };
  return Object.fromEntries(groups.map((group) => [group.id, trackingOf(group)]));
}
