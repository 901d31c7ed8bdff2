import type { Config } from '../report/config.ts';
import type { Report } from '../report/schema.ts';
import type { GroupAnswers, Question } from './answers/answers.ts';
import { answerGroup } from './answers/answers.ts';
import type { CreepingWait } from './answers/waits.ts';
import { findCreepingWaits } from './answers/waits.ts';
import type { Tracking } from './github/filed.ts';
import type { IssueText } from './github/issue-text.ts';
import { issueTextOf } from './github/issue-text.ts';
import type { Posted, PostOptions } from './github/post.ts';
import type { Changes, Period } from './groups/changes.ts';
import { findChanges } from './groups/changes.ts';
import { curatedGroupsOf } from './groups/curation.ts';
import type { Filter } from './groups/filter.ts';
import { openGroupedStore } from './groups/grouped-store.ts';
import type { Group, GroupList } from './groups/list.ts';
import { listGroups } from './groups/list.ts';
import type { Grid, RunFilter, RunTotals, StoredRun } from './runs.ts';
import { countRuns, listStoredRuns, readGrid, readReports } from './runs.ts';

/** A store as it was at the first question. Every answer is plain data, with times in epoch milliseconds. */
export type History = {
  groups(filter?: Filter & { limit?: number }): Promise<GroupList>;
  /** `id` may be the start of an id, or a former id. */
  group(id: string, question?: Question): Promise<GroupAnswers>;
  /** How a period differs from the one of the same length before it. */
  changes(period: Period): Promise<Changes>;
  waits(filter?: Filter): Promise<CreepingWait[]>;
  issue(id: string, question?: Question): Promise<IssueText>;
  /** Writes to GitHub. */
  postIssue(id: string, options: Question & PostOptions): Promise<Posted>;
  runs(filter?: RunFilter): Promise<StoredRun[]>;
  countRuns(filter?: Omit<RunFilter, 'limit'>): Promise<RunTotals>;
  grid(filter?: RunFilter & Pick<Filter, 'test'>): Promise<Grid>;
  /** `run` is a key from `runs`, `grid` or a group's trials. */
  report(run: string): Promise<Report | undefined>;
  /** The same for many runs, in one pass over the store. */
  reports(runs: readonly string[]): Promise<Map<string, Report>>;
  close(): void;
};

/** `config` is a flaketrace.yaml, for its `groups`. `preload` holds all failures in memory, which pays over many questions. */
export async function openHistory(
  store: string,
  options: { config?: Config; preload?: boolean } = {},
): Promise<History> {
  const grouped = await openGroupedStore(store, curatedGroupsOf(options.config), options.preload);
  return {
    groups: (filter = {}) => listGroups(grouped, filter),
    group: (id, question) => answerGroup(grouped, id, question),
    changes: (period) => findChanges(grouped, period),
    waits: (filter = {}) => findCreepingWaits(grouped, filter),
    issue: async (id, question) => issueTextOf(await answerGroup(grouped, id, question)),
    async postIssue(id: string, post: Question & PostOptions): Promise<Posted> {
      const answers = await answerGroup(grouped, id, post);
      return (await import('./github/post.ts')).postIssue(answers.group, issueTextOf(answers), post);
    },
    runs: (filter) => listStoredRuns(grouped, filter),
    countRuns: (filter) => countRuns(grouped, filter),
    grid: (filter) => readGrid(grouped, filter),
    report: async (run) => (await readReports(grouped, [run])).get(run),
    reports: (runs) => readReports(grouped, runs),
    close: grouped.close,
  };
}

/** Which of these groups have an issue in a GitHub repository (`owner/name`), by group id. It only reads. */
export async function findFiledIssues(
  groups: readonly Group[],
  github: string,
  env?: NodeJS.ProcessEnv,
): Promise<Record<string, Tracking>> {
  const { readIssues, trackGroups } = await import('./github/filed.ts');
  const { openTracker } = await import('./github/tracker.ts');
  return trackGroups(groups, await readIssues(await openTracker(github, env)));
}
