import { compareVersions, validate } from 'compare-versions';
import { z } from 'zod';
import type { LogEntry } from '../evidence/logs/logs.ts';
import { componentVersions } from '../evidence/versions.ts';
import type { Citation } from '../formats/citation.ts';
import { citeLine } from '../formats/citation.ts';
import type { Investigation } from './investigate.ts';
import { chainObjects } from './investigate.ts';

const text = z.string().trim().min(1);

export const knownIssuesSchema = z.array(
  z
    .strictObject({
      name: text.optional(),
      cause: text.optional(),
      test: text.optional(),
      message: text.optional(),
      log: text.optional(),
      link: z.url({ protocol: /^https?$/ }).optional(),
      note: text.optional(),
      fixedIn: z
        .strictObject({ component: text, version: text.refine(validate, 'must be a version such as v1.8.1') })
        .optional(),
    })
    .refine(({ cause, message, log }) => cause ?? message ?? log, 'needs one of cause, message or log'),
);

export type KnownIssue = z.infer<typeof knownIssuesSchema>[number];

export type KnownMatch = { issue: KnownIssue; summary: string; evidence: Citation[] };

/** Controllers back off for up to this long, so their last word on an object may be older than the wait. */
const LOOK_BACK = 1_000_000;

async function findLogLine(needle: string, investigation: Investigation): Promise<Citation | undefined> {
  const { attempt, window, isTimed, evidence } = investigation;
  const names = chainObjects(investigation).map(({ name }) => name);
  // Parallel specs share their controllers' logs, so a line counts only if it is about this failure's objects.
  const isOurs = ({ file, text: said, fields }: LogEntry): boolean => {
    const about = [file.pod, file.of === 'node' ? file.node : '', said, ...Object.values(fields)].join(' ');
    return names.length === 0 || names.some((name) => about.includes(name));
  };
  const when = isTimed ? { from: window.from - LOOK_BACK, to: window.to } : {};
  // Quotes are escaped in most logs, so the file is searched for the longest part that has none.
  const containing = needle.split(/["\\]/).reduce((a, b) => (b.length > a.length ? b : a));
  const holds = (entry: LogEntry): boolean =>
    [entry.text, ...Object.values(entry.fields), entry.cite(containing).quote].some((one) => one.includes(needle));
  const entries = await evidence.logs.search(evidence.logs.files(), {
    containing,
    ...when,
    where: (entry) => isOurs(entry) && holds(entry),
  });
  const printed = attempt ? attempt.test.output : evidence.job.logs().flatMap(({ lines }) => lines);
  return entries.at(-1)?.cite(containing) ?? citeLine(printed, needle);
}

async function compareWithFix(
  { component, version }: NonNullable<KnownIssue['fixedIn']>,
  { evidence }: Investigation,
): Promise<Omit<KnownMatch, 'issue'>> {
  const all = await componentVersions(evidence);
  const running = all.find(({ name }) => name === component) ?? all.find(({ name }) => name.includes(component));
  if (!running)
    return { summary: `fixed in ${version}; this run's version of ${component} is not in the artifacts`, evidence: [] };
  const hasFix = validate(running.version) && compareVersions(running.version, version) >= 0;
  const regression = hasFix ? ': either the fix did not hold, or this is another fault' : '';
  return { summary: `fixed in ${version}, this run has ${running.version}${regression}`, evidence: [running.citation] };
}

async function match(issue: KnownIssue, investigation: Investigation): Promise<KnownMatch | undefined> {
  const { attempt, wait, verdicts } = investigation;
  const code = verdicts[0]?.confidence === 'possible' ? undefined : verdicts[0]?.cause.kind.code;
  const fits = [
    issue.cause === undefined || code === issue.cause || code?.split('/')[0] === issue.cause,
    issue.test === undefined || attempt?.test.name?.includes(issue.test),
    issue.message === undefined || (attempt?.failure.message ?? wait?.message)?.includes(issue.message),
  ];
  if (!fits.every(Boolean)) return undefined;
  const line = issue.log === undefined ? undefined : await findLogLine(issue.log, investigation);
  if (issue.log !== undefined && !line) return undefined;
  const { summary, evidence } = issue.fixedIn
    ? await compareWithFix(issue.fixedIn, investigation)
    : { summary: 'no fix is recorded', evidence: [] };
  return { issue, summary, evidence: line ? [line, ...evidence] : evidence };
}

/** The known issues that fit a failure. An issue fits when all that it names does. */
export async function matchKnownIssues(
  issues: readonly KnownIssue[],
  investigation: Investigation,
): Promise<KnownMatch[]> {
  const matches = await Promise.all(issues.map((issue) => match(issue, investigation)));
  return matches.filter((one) => one !== undefined);
}
