import { existsSync } from 'node:fs';
import type { GroupAnswers, Question } from '../../history/answers/answers.ts';
import type { History } from '../../history/history.ts';
import type { Grid } from '../../history/runs.ts';
import { hashOf } from '../../history/signature/signature.ts';
import { waitLine } from '../../history/wording.ts';
import { withSource } from '../../report/explain.ts';
import type { Site } from '../../report/formats/html.ts';
import { renderHtml } from '../../report/formats/html.ts';
import { fillPage } from '../../report/formats/page.ts';
import type { Failure, Report } from '../../report/schema.ts';
import { InputError } from '../../sources/input-error.ts';
import { isLink } from '../../sources/links.ts';
import type { DashboardData, GridRow } from './data.ts';
import { CELL_CODES } from './data.ts';
import { detailsOf, listedFailures } from './group-details.ts';

export type SiteOptions = Pick<Question, 'job' | 'branch' | 'since' | 'until' | 'repo'> & {
  runs: number;
  isExample: boolean;
  /** Download the cited files of runs that were ingested by link. */
  fetch: boolean;
  onProgress(text: string): void;
};

/** Each file by its path. A page is made only when it is asked for. */
export type Pages = Map<string, () => Promise<string>>;

export const INDEX_PAGE = 'index.html';
export const RUN_PAGE = /^runs\/[0-9a-f]{16}\.html$/;

const MOST_GROUPS = 2000;
const MOST_DETAILED_GROUPS = 100;

const pathOf = (run: string): string => `runs/${hashOf(run).slice(0, 16)}.html`;

function numberOf(report: Report | undefined, isWanted: (failure: Failure) => boolean): number {
  return Math.max(0, report ? [...report.failures, ...report.flakes].findIndex(isWanted) : 0) + 1;
}

/** The store keeps only the quotes. The lines around them come from the artifacts, while those last. */
async function runPage(report: Report, site: Site, fetch: boolean): Promise<string> {
  if (!(isLink(report.source) ? fetch : existsSync(report.source))) return renderHtml(report, undefined, site);
  return withSource(report.source, {}, (source) => renderHtml(report, source, site)).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    const warning = { path: 'The lines around citations', message: 'the artifacts could not be read again' };
    return renderHtml({ ...report, warnings: [...report.warnings, warning] }, undefined, site);
  });
}

function rowsOf({ runs, tests }: Grid, reports: Map<string, Report>): GridRow[] {
  return tests.map(({ test, cells }) => {
    const failures: GridRow['failures'] = {};
    cells.forEach((cell, column) => {
      if (cell?.status !== 'failed' && cell?.status !== 'flaked') return;
      failures[column] = [cell.group, numberOf(reports.get(runs[column]?.run ?? ''), (one) => one.test === test)];
    });
    return { test, cells: cells.map((cell) => CELL_CODES[cell?.status ?? 'absent']).join(''), failures };
  });
}

/** For each run, the group of each test that failed in it. A failure outside any test has the empty name. */
function groupsByRun({ runs }: Grid, rows: readonly GridRow[]): Map<string, Site['groups']> {
  const ofTests = runs.map((): Site['groups'] => []);
  for (const { test, failures } of rows) {
    for (const [column, [group]] of Object.entries(failures)) if (group) ofTests[Number(column)]?.push([test, group]);
  }
  return new Map(
    runs.map(({ run, groups }, column) => {
      const own = ofTests[column] ?? [];
      const other = groups.find((id) => !own.some(([, group]) => group === id));
      return [run, other ? [...own, ['', other]] : own];
    }),
  );
}

export async function buildSite(history: History, options: SiteOptions): Promise<Pages> {
  const { runs: limit, isExample, fetch, repo, onProgress, ...filter } = options;
  const { groups, total } = await history.groups({ ...filter, limit: MOST_GROUPS });
  const grid = await history.grid({ ...filter, limit });
  const answers: GroupAnswers[] = [];
  for (const { id } of groups.slice(0, MOST_DETAILED_GROUPS)) {
    answers.push(await history.group(id, { ...filter, repo }));
    onProgress(`Read ${answers.length} of ${Math.min(groups.length, MOST_DETAILED_GROUPS)} groups`);
  }

  const failed = [...grid.runs.filter((run) => run.groups.length > 0), ...answers.flatMap(listedFailures)];
  const reports = await history.reports(failed.map(({ run }) => run));

  const detailed = answers.map((answer) => {
    const isOwn = ({ test }: Failure): boolean => test !== null && answer.group.tests.includes(test);
    return detailsOf(answer, ({ run, url }) =>
      reports.has(run) ? `${pathOf(run)}#${numberOf(reports.get(run), isOwn)}` : url,
    );
  });
  const data: DashboardData = {
    isExample,
    total,
    groups: groups.map((group, index) => ({ ...group, details: detailed[index] })),
    runs: grid.runs.map((run) => ({ ...run, page: reports.has(run.run) ? pathOf(run.run) : undefined })),
    rows: rowsOf(grid, reports),
    waits: (await history.waits(filter)).map(waitLine),
  };
  const groupsOf = groupsByRun(grid, data.rows);
  const pages: Pages = new Map();
  for (const [run, report] of reports) {
    const site = { home: `../${INDEX_PAGE}`, isExample, groups: groupsOf.get(run) ?? [] };
    pages.set(pathOf(run), () => runPage(report, site, fetch));
  }
  return pages.set(INDEX_PAGE, () => fillPage('dashboard', data));
}
