import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import type { Filter } from '../history/groups/filter.ts';
import type { Group } from '../history/groups/list.ts';
import type { History } from '../history/history.ts';
import { waitLine } from '../history/wording.ts';
import type { Config } from '../report/config.ts';
import { iso } from '../report/failure.ts';
import { InputError } from '../sources/input-error.ts';
import { pageOfReport } from './report-tools.ts';
import { addTool, fitted, pageOf, paging, timeOf } from './tool.ts';

const MOST_LISTED = 10;
const TIME_FIELDS = new Set(['firstSeen', 'lastSeen', 'startedAt', 'at', 'from', 'to']);

const ofRuns = {
  job: z.string().optional().describe('Part of its name'),
  branch: z.string().optional(),
  since: z.string().optional().describe('A date, a time, or an age such as 14d'),
  until: z.string().optional(),
};

type Asked = Omit<Filter, 'since' | 'until'> & { since?: string; until?: string };

const filterOf = (asked: Asked): Filter => ({ ...asked, since: timeOf(asked.since), until: timeOf(asked.until) });

/** History gives epoch milliseconds and exact shares, which a model reads badly. */
function readable(answer: object): object {
  const revive = (key: string, value: unknown): unknown => {
    if (typeof value !== 'number') return value;
    return TIME_FIELDS.has(key) ? iso(value) : Number.isInteger(value) ? value : Number(value.toPrecision(3));
  };
  return JSON.parse(JSON.stringify(answer), revive);
}

const briefOf = ({ tests, jobs, aliases: _, ...group }: Group): object => ({
  ...group,
  testCount: tests.length,
  jobCount: jobs.length,
  tests: tests.slice(0, MOST_LISTED),
  jobs: jobs.slice(0, MOST_LISTED),
});

export function addHistoryTools(server: McpServer, store: string, config?: Config): void {
  /** Opened for each question, so that it sees what has been ingested since the last. */
  async function ask(question: (history: History) => Promise<object>): Promise<object> {
    const history = await (await import('../history/history.ts')).openHistory(store, { config });
    return readable(await question(history).finally(history.close));
  }

  addTool(
    server,
    'list_flakes',
    'Groups of failures in the history, the costliest first, with rate and state (failing, flaky, once, quiet).',
    {
      ...ofRuns,
      test: z.string().optional().describe('Part of its name'),
      cause: z.string().optional().describe('Part of a cause code, such as image/'),
      text: z.string().optional().describe('In the message or the diagnosis'),
      ...paging,
    },
    ({ offset, limit, ...asked }) =>
      ask(async (history) => {
        const { groups, total } = await history.groups({ ...filterOf(asked), limit: offset + limit });
        return { history: total, ...fitted(groups.slice(offset).map(briefOf), offset, total.groups) };
      }),
  );
  addTool(
    server,
    'get_flake',
    'One group: how often, since when, on which branches, suspect commits and versions, what its runs share, and whether a fix held. The items are its failed runs, the newest first.',
    {
      id: z.string().describe('From list_flakes'),
      fixedBy: z
        .string()
        .optional()
        .describe("Judge a fix: a date, a commit, #123, or a component's version (capg=v1.8.1)"),
      ...ofRuns,
      ...paging,
      limit: paging.limit.unwrap().default(MOST_LISTED),
    },
    ({ id, fixedBy, offset, limit, ...asked }) =>
      ask(async (history) => {
        const { group, trials, messages, waits, ...answers } = await history.group(id, { ...filterOf(asked), fixedBy });
        const rest = { ...answers, messages: messages.slice(0, MOST_LISTED), waits: waits.map(waitLine) };
        const failed = trials.filter((trial) => trial.failed).reverse();
        return { ...(offset === 0 && { ...briefOf(group), ...rest }), ...pageOf(failed, { offset, limit }) };
      }),
  );
  addTool(
    server,
    'list_runs',
    'Stored runs, the newest first, each with the groups of its failures.',
    { ...ofRuns, ...paging },
    ({ offset, limit, ...asked }) =>
      ask(async (history) => {
        const runs = await history.runs({ ...filterOf(asked), limit: offset + limit });
        return fitted(runs.slice(offset), offset, (await history.countRuns(filterOf(asked))).runs);
      }),
  );
  addTool(
    server,
    'get_stored_run',
    "What explain_run said of a stored run. It needs none of the run's artifacts.",
    { run: z.string().describe('A key from list_runs or get_flake'), ...paging },
    ({ run, ...page }) =>
      ask(async (history) => {
        const report = await history.report(run);
        if (!report) throw new InputError(`The store has no report of ${run}. Only runs with a failure have one.`);
        return pageOfReport(report, page);
      }),
  );
}
