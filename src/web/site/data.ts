// What the dashboard's script is given. Times are epoch milliseconds.
import type { GroupAnswers } from '../../history/answers/answers.ts';
import type { Group, GroupList } from '../../history/groups/list.ts';
import type { StoredRun } from '../../history/runs.ts';
import type { Rate } from '../../history/statistics/counts.ts';

/** `page` is the address of its run page, if it has one. */
export type SiteRun = StoredRun & { page?: string };

export type Period = Rate & { from: number; to: number };

export type GroupDetails = Pick<
  GroupAnswers,
  'messages' | 'branches' | 'since' | 'suspects' | 'passesAssumed' | 'dropped'
> & {
  message: string;
  diagnosis?: { summary: string; fix: string; avoid: string[] };
  traits: string[];
  waits: string[];
  periods: Period[];
  /** The newest first. `link` leads to the failure on its run page, or else to the run in its CI service. */
  failedRuns: { job: string; startedAt: number; commit?: string; link?: string }[];
  issue: { title: string; body: string; url?: string };
};

/** Only the costliest groups have details. */
export type SiteGroup = Group & { details?: GroupDetails };

/** A grid has a million cells, so each is one character. */
export const CELL_CODES = {
  passed: 'p',
  failed: 'f',
  flaked: 'r',
  skipped: 's',
  interrupted: 'i',
  absent: '.',
} as const;

export type GridRow = {
  test: string;
  /** One code for each run. */
  cells: string;
  /** By the run's index: the failure's group, and its number on the run page. */
  failures: Record<number, [group: string | undefined, number: number]>;
};

export type DashboardData = {
  isExample: boolean;
  total: GroupList['total'];
  groups: SiteGroup[];
  /** The newest first. */
  runs: SiteRun[];
  rows: GridRow[];
  waits: string[];
};
