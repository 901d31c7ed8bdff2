// Kubernetes' flake and failing-test forms, filled in.

import { shorten } from '../../formats/shorten.ts';
import { chainMarkdown } from '../../report/formats/markdown.ts';
import { code, codeBlock, linked, prose } from '../../report/formats/markdown-text.ts';
import { inert } from '../../report/formats/terminal.ts';
import type { Diagnosis } from '../../report/schema.ts';
import type { GroupAnswers } from '../answers/answers.ts';
import { latestFailed } from '../answers/trials.ts';
import { stateLine } from '../groups/standing.ts';
import { atMost, count, day, interval, nameOfJob, ofRuns } from '../wording.ts';

type Fields = Record<'jobs' | 'tests' | 'since' | 'testgrid' | 'reason' | 'additional', string>;

export type IssueText = {
  group: string;
  kind: 'flake' | 'failing-test';
  title: string;
  /** Markdown, by the ids of the form's fields. */
  fields: Fields;
  /** The whole issue, as the form would submit it. */
  body: string;
};

const MOST_LISTED = 15;
const MOST_LINKS_OF_A_CHAIN = 20;
const LONGEST_MESSAGE = 2500;
/** GitHub refuses an address much longer than this. */
const LONGEST_URL = 8000;

/** Finds the issue of a group again. It also ends the part of the body that flaketrace keeps up to date. */
const markerOf = (group: string): string => `<!-- flaketrace:group ${group} -->`;

/** Quoted logs come before the marker, so only the last one is ours. */
export function findMarker(body: string): { group: string; start: number; end: number } | undefined {
  const found = [...body.matchAll(/<!-- flaketrace:group (\w+) -->/g)].at(-1);
  return found && { group: found[1] ?? '', start: found.index, end: found.index + found[0].length };
}

const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join('\n');

function triageLink({ group }: GroupAnswers): string {
  const asPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const jobs = group.jobs.filter(({ failed }) => failed > 0).map(({ job }) => asPattern(job));
  // The longest stretch that masking left alone is in every one of the raw messages.
  const stretches = group.signature.split(/\n|<\w+>|[*[\]{}]|, /).map((stretch) => stretch.trim());
  const [text = ''] = stretches.sort((a, b) => b.length - a.length);
  const filters = {
    job: jobs.length <= MOST_LISTED ? jobs.join('|') : '',
    test: group.tests.length === 1 ? asPattern(group.tests[0] ?? '') : '',
    text: asPattern(text.slice(0, 120)),
  };
  const query = Object.entries(filters)
    .filter(([, value]) => value !== '')
    .map(([key, value]) => `${key}=${encodeURIComponent(Buffer.from(value).toString())}`);
  return `https://storage.googleapis.com/k8s-triage/index.html?${query.join('&')}`;
}

function chainOf({ code: cause, confidence, summary, chain, fix, avoid }: Diagnosis): string[] {
  const links = chain.slice(0, MOST_LINKS_OF_A_CHAIN).map((link) => ({ ...link, evidence: link.evidence.slice(0, 2) }));
  return [
    `**${prose(cause)}** (${confidence}): ${prose(summary)}`,
    chainMarkdown(links),
    `**Fix:** ${prose(fix)}`,
    ...avoid.map((advice) => `**Avoid:** ${prose(advice)}`),
  ];
}

function reasonOf({ example }: GroupAnswers): string {
  const lead = example.diagnosis ? chainOf(example.diagnosis) : ['The stored runs do not show the cause.'];
  return [
    ...lead,
    `From ${linked(code(example.run), example.url)}:`,
    codeBlock(shorten(example.message, LONGEST_MESSAGE)),
  ].join('\n\n');
}

function sinceOf({ since, suspects }: GroupAnswers): string {
  const ranges = (suspects?.ranges ?? []).filter(({ from, to }) => from !== to);
  const changes = [
    ...ranges.map(
      ({ branch, from, to, compareUrl }) =>
        `Commits${branch ? ` on ${code(branch)}` : ''}: ${linked(code(`${from.slice(0, 10)}..${to.slice(0, 10)}`), compareUrl)}`,
    ),
    ...(suspects?.changes ?? []).map(({ name, from, to }) => `${code(name)} went from ${code(from)} to ${code(to)}`),
  ];
  const verdict = suspects && !suspects.needsClone ? suspects.text : '';
  return [prose(since.text), prose(verdict), bullets(atMost(8, changes, 'change'))].filter(Boolean).join('\n\n');
}

function additionalOf(answers: GroupAnswers): string {
  const { group, branches, traits, trials, fix, dropped } = answers;
  const latest = latestFailed(trials, 5);
  const isOnProw = latest.some(({ url }) => url?.includes('//prow.k8s.io/'));
  const facts = [
    group.state !== 'flaky' && stateLine(group),
    `It failed ${ofRuns(group.rate)}; the 95% interval is ${interval(group.rate)}.`,
    dropped,
    branches.main?.text,
    ...traits.map(({ text }) => text),
    fix?.text,
  ];
  return [
    bullets(facts.flatMap((fact) => (fact ? [prose(fact)] : []))),
    `Latest failures:\n\n${bullets(latest.map(({ run, url, startedAt }) => `${day(startedAt)} ${linked(code(run), url)}`))}`,
    ...(isOnProw ? [linked('The same failures in triage', triageLink(answers))] : []),
    `From \`flaketrace flakes ${group.id}\`.`,
  ].join('\n\n');
}

export function issueTextOf(answers: GroupAnswers): IssueText {
  const { group } = answers;
  const [kind, verb] =
    group.state === 'failing' ? (['failing-test', 'failing'] as const) : (['flake', 'flaking'] as const);
  const jobs = group.jobs
    .filter(({ failed }) => failed > 0)
    .map((job) => `${code(nameOfJob(job, group.jobs))}: ${ofRuns(job)}`);
  const tests = group.tests.map((test) => code(shorten(test, 400)));
  const tabs = answers.testgrid.map((url) => linked(code(url), url));
  const fields: Fields = {
    jobs: bullets(atMost(MOST_LISTED, jobs, 'job')),
    tests: bullets(atMost(MOST_LISTED, tests, 'test')) || 'None: the job fails outside any test.',
    since: sinceOf(answers),
    testgrid: bullets(atMost(MOST_LISTED, tabs, 'tab')),
    reason: reasonOf(answers),
    additional: `${additionalOf(answers)}\n\n${markerOf(group.id)}`,
  };
  const sections = [
    [`Which jobs are ${verb}?`, fields.jobs],
    [`Which tests are ${verb}?`, fields.tests],
    [`Since when has it been ${verb}?`, fields.since],
    ['Testgrid link', fields.testgrid || '_No response_'],
    ['Reason for failure (if possible)', fields.reason],
    ['Anything else we need to know?', fields.additional],
    ['Label(s) to be applied', `/kind ${kind}`],
  ];
  const subject = group.tests.length > 1 ? `${count(group.tests.length, 'test')}: ` : '';
  return {
    group: group.id,
    kind,
    // Bots read titles too.
    title: `[${kind === 'flake' ? 'Flaky' : 'Failing'} test] ${subject}${shorten(inert(group.title), 160).replaceAll('@', '@\u200b')}`,
    fields,
    body: `${sections.map(([heading, text]) => `### ${heading}\n\n${text}`).join('\n\n')}\n`,
  };
}

/** The address of the repository's form with its fields filled in. Whole paragraphs go from the longest field until it fits. */
export function prefilledUrl({ kind, title, fields }: IssueText, home: string, template?: string): string {
  const values = { ...fields };
  const form = template ?? (kind === 'flake' ? 'flaking-test.yaml' : 'failing-test.yaml');
  for (;;) {
    const url = `${home}/issues/new?${new URLSearchParams({ template: form, title, ...values })}`;
    const [longest] = (['reason', 'jobs', 'tests', 'since', 'testgrid', 'additional'] as const).toSorted(
      (a, b) => values[b].length - values[a].length,
    );
    if (url.length <= LONGEST_URL || !longest || values[longest] === '') return url;
    // A code block goes whole, or its text would be let out of its fence.
    const text = values[longest];
    const fence = text.search(/^`{3,}text$/m);
    values[longest] = text.slice(0, fence >= 0 ? fence : Math.max(0, text.lastIndexOf('\n'))).trimEnd();
  }
}
