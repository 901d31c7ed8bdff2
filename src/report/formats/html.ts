import { basename } from 'node:path';
import type { Source } from '../../sources/source.ts';
import type { Excerpt } from '../excerpts/excerpts.ts';
import { readExcerpts } from '../excerpts/excerpts.ts';
import type { Report, ReportCitation } from '../schema.ts';
import { renderMarkdown } from './markdown.ts';
import { fillPage } from './page.ts';

export type PageCitation = ReportCitation & { excerpt?: Excerpt };

/** Where a run page stands in a dashboard. `groups` holds the group of each failure, by its test's name. */
export type Site = { home: string; isExample: boolean; groups: [test: string, id: string][] };

/** Each citation in `report` is a `PageCitation`. */
export type RunPageData = { report: Report; markdown: string; site?: Site };

const MOST_EXCERPTS = 400;

/** The best chains come first, in case there are too many citations to give each its lines. */
function citationsOf({ failures, flakes }: Report): PageCitation[] {
  const all = [...failures, ...flakes];
  return [
    ...all.flatMap(({ diagnoses, trail }) => diagnoses[0]?.chain ?? trail),
    ...all.flatMap(({ diagnoses }) => diagnoses.slice(1).flatMap(({ chain }) => chain)),
    ...all.flatMap(({ known = [], baseline = [], timeline }) => [...known, ...baseline, ...timeline]),
    ...all.flatMap(({ changes = [] }) => changes),
  ].flatMap(({ evidence }) => evidence ?? []);
}

/** The run page, as one file. With the run's source, still open, each citation opens on the lines around it. */
export async function renderHtml(report: Report, source?: Source, site?: Site): Promise<string> {
  // A page gets published, and the folders above a run are of no use to its readers.
  const shown = structuredClone({ ...report, source: basename(report.source) });
  const citations = citationsOf(shown).slice(0, MOST_EXCERPTS);
  for (const [citation, excerpt] of source ? await readExcerpts(source, citations) : []) {
    Object.assign(citation, { excerpt });
  }
  return fillPage('run', { report: shown, markdown: renderMarkdown(report), site } satisfies RunPageData);
}
