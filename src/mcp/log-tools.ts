import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { filesOf } from '../evidence/files.ts';
import type { LogEntry, LogFile } from '../evidence/logs/logs.ts';
import { isSecretFile } from '../redact/files.ts';
import { REDACTED } from '../redact/names.ts';
import { redactText } from '../redact/text.ts';
import { readExcerpts } from '../report/excerpts/excerpts.ts';
import { readRedactedRows } from '../report/excerpts/redacted-rows.ts';
import { iso } from '../report/failure.ts';
import { citerFor } from '../report/report.ts';
import { InputError } from '../sources/input-error.ts';
import type { OpenRun, Runs } from './open-runs.ts';
import { sourceName } from './open-runs.ts';
import type { Page, Paging } from './tool.ts';
import { addTool, fitted, pageOf, paging, timeOf, timeText } from './tool.ts';

/** The log store keeps at least this many of a file's matches, and drops the middle of a flood. */
const MATCHES_ALWAYS_KEPT = 4000;
const MOST_READ_AGAIN = 500;

type Match = { path: string; line: number; at?: string; text: string };

const inFiles = z
  .string()
  .default('')
  .describe('Only files whose path holds this text, such as kubelet or a node name');

/** The failure's time supplies the year that most logs leave out. */
const logsOf = ({ run, report }: OpenRun): ReturnType<OpenRun['run']['at']>['logs'] =>
  run.at(timeOf(report.failures[0]?.failedAt)).logs;

function logFilesOf(open: OpenRun, part: string): LogFile[] {
  const own = logsOf(open).files();
  const ofJob = open.run
    .at()
    .job.logs()
    .filter(({ path }) => !own.some((file) => file.path === path));
  const all = [...own, ...ofJob.map(({ path }): LogFile => ({ path, of: 'unknown' }))];
  return all.filter(({ path }) => path.includes(part) && !isSecretFile(path));
}

/** Each line is read again with its neighbours, since only they show that it is part of a secret of many lines. */
async function matchesOf({ source }: OpenRun, entries: readonly LogEntry[], text: string): Promise<Match[]> {
  const citations = entries.map((entry) => citerFor(source)(entry.cite(text)));
  const excerpts = await readExcerpts(source, citations, 0);
  return citations.map((citation, index) => ({
    path: citation.path,
    line: citation.line,
    at: iso(entries[index]?.at),
    text:
      excerpts
        .get(citation)
        ?.map((row) => row.text)
        .join('\n') ?? REDACTED,
  }));
}

/** A match inside a secret is left out, even of the count, or the secret could be guessed a letter at a time. */
async function pageOfMatches(open: OpenRun, found: LogEntry[], text: string, page: Paging): Promise<Page<Match>> {
  const entries = found.filter((entry) => !text || redactText(entry.cite(text).quote).includes(text));
  if (entries.length <= MOST_READ_AGAIN) {
    const matches = await matchesOf(open, entries, text);
    return pageOf(
      matches.filter((match) => match.text.includes(text)),
      page,
    );
  }
  const { offset, limit } = page;
  return fitted(await matchesOf(open, entries.slice(offset, offset + limit), text), offset, entries.length);
}

export function addLogTools(server: McpServer, runs: Runs): void {
  addTool(
    server,
    'list_logs',
    "A run's log files, with the node, unit, Pod or container that each belongs to.",
    { source: sourceName, files: inFiles, ...paging },
    ({ source, files, ...page }) => runs.use(source, async (open) => pageOf(logFilesOf(open, files), page)),
  );
  addTool(
    server,
    'search_logs',
    "Entries of a run's logs that hold a text, within a window, in time order. Entries with no time are always kept.",
    {
      source: sourceName,
      text: z.string().max(500).default('').describe('Literal and case-sensitive. Empty matches every entry'),
      files: inFiles,
      from: timeText.optional(),
      to: timeText.optional(),
      errorsOnly: z.boolean().default(false),
      ...paging,
    },
    ({ source, text, files, from, to, errorsOnly, offset, limit }) =>
      runs.use(source, async (open) => {
        const chosen = logFilesOf(open, files);
        const found = await logsOf(open).search(chosen, {
          containing: text || [],
          from: timeOf(from),
          to: timeOf(to),
          where: ({ level }) => !errorsOnly || level === 'error' || level === 'fatal',
        });
        const isFlood = found.length >= MATCHES_ALWAYS_KEPT;
        const note = isFlood ? 'So many match that some in the middle may be left out. Narrow the window.' : undefined;
        return { filesSearched: chosen.length, note, ...(await pageOfMatches(open, found, text, { offset, limit })) };
      }),
  );
  addTool(
    server,
    'read_lines',
    'The lines around a citation or a match.',
    {
      source: sourceName,
      path: z.string().describe('As a citation gives it'),
      line: z.int().min(1),
      around: z.int().min(0).max(200).default(10).describe('Lines on each side'),
      ...paging,
      limit: paging.limit.unwrap().default(500),
    },
    ({ source, path, line, around, ...page }) =>
      runs.use(source, async (open) => {
        if (!open.source.paths.includes(path)) throw new InputError(`This run has no file ${path}.`);
        // A source that is one file lists only its base name, but its folder can mark it as a credential too.
        if (isSecretFile(`${open.source.name}/${path}`) || isSecretFile(open.source.name))
          throw new InputError(`${path} is a credential, and is never shown.`);
        const rows = await readRedactedRows(filesOf(open.source), path, [{ from: line - around, to: line + around }]);
        if (rows.length === 0)
          throw new InputError(`${path} has no such lines, or cannot be parsed to find its secrets. Try get_object.`);
        return pageOf(rows, page);
      }),
  );
}
