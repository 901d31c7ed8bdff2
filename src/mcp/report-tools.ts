import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import type { Failure, Report } from '../report/schema.ts';
import { InputError } from '../sources/input-error.ts';
import type { Runs } from './open-runs.ts';
import { sourceName } from './open-runs.ts';
import type { Paging } from './tool.ts';
import { addTool, pageOf, paging } from './tool.ts';

const MOST_LISTED = 10;

/** The best diagnosis whole, and the others in a line each. get_timeline has the timeline and the changes. */
function briefOf({ timeline, graph: _, changes, diagnoses, ...failure }: Failure, index: number): object {
  const [best, ...others] = diagnoses;
  return {
    index,
    ...failure,
    diagnosis: best ? { ...best, affected: best.affected.slice(0, MOST_LISTED) } : null,
    also: others.slice(0, MOST_LISTED).map(({ code, confidence, summary }) => ({ code, confidence, summary })),
    timelineEntries: timeline.length + (changes?.length ?? 0),
  };
}

export function pageOfReport(report: Report, page: Paging): object {
  const { outcome, run, tests, failures, flakes, warnings } = report;
  const unreadable = { total: warnings.length, first: warnings.slice(0, MOST_LISTED) };
  return { outcome, run, tests, unreadable, ...pageOf([...failures, ...flakes].map(briefOf), page) };
}

export function addReportTools(server: McpServer, runs: Runs): void {
  addTool(
    server,
    'explain_run',
    'Start here. Why each failed test of a run failed: the cause, its confidence, the fix, and a chain of claims that cite file and line. A null diagnosis means that the artifacts do not say, and `missing` names what would.',
    { source: sourceName, ...paging },
    ({ source, ...page }) => runs.use(source, async ({ report }) => pageOfReport(report, page)),
  );
  addTool(
    server,
    'get_timeline',
    "One failure's test steps, wait, conditions, pulls and restarts in time order, then any field changes. `decisive` marks what took the time.",
    { source: sourceName, failure: z.int().min(0).default(0).describe('An index from explain_run'), ...paging },
    ({ source, failure, ...page }) =>
      runs.use(source, async ({ report }) => {
        const all = [...report.failures, ...report.flakes];
        const found = all[failure];
        if (!found) throw new InputError(`There is no failure ${failure}: this run has ${all.length}, counted from 0.`);
        const changes = (found.changes ?? []).map((change) => ({ type: 'change', ...change }));
        return { test: found.test, failedAt: found.failedAt, ...pageOf([...found.timeline, ...changes], page) };
      }),
  );
}
