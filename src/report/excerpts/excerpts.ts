import { filesOf } from '../../evidence/files.ts';
import { shorten } from '../../formats/shorten.ts';
import { isSecretFile } from '../../redact/files.ts';
import type { Row } from '../../redact/rows.ts';
import type { Source } from '../../sources/source.ts';
import type { ReportCitation } from '../schema.ts';
import { readRedactedRows } from './redacted-rows.ts';

/** Redacted lines of a file. Those that XML packs into one line of the file share its number. */
export type Excerpt = (Row & { cited?: true })[];

const LINES_EACH_SIDE = 5;
const LONGEST_ROW = 420;
const LONGEST_CITED_ROW = 1500;

/** Letters and digits only, so that a file's own escaping does not matter. */
const bare = (text: string): string => text.replace(/\\(?:u[\da-f]{4}|[ntr])|[^a-z\d]/gi, '');

/** Nothing if the line no longer holds the quote, as when the file has changed since the run was explained. */
function excerptOf(rows: readonly Row[], { line, quote }: ReportCitation, around: number): Excerpt | undefined {
  const quoted = quote.split('\n');
  const pieces = (quoted[0] ?? '').split(/…|\[redacted\]/);
  const focus = pieces.toSorted((a, b) => b.length - a.length)[0]?.trim() ?? '';
  const first = rows.findIndex((row) => row.line === line && bare(row.text).includes(bare(focus)));
  if (first < 0) return undefined;
  const last = first + quoted.length - 1;
  const from = Math.max(0, first - around);
  return rows
    .slice(from, last + around + 1)
    .map((row, index) =>
      from + index >= first && from + index <= last
        ? { line: row.line, text: shorten(row.text, LONGEST_CITED_ROW, focus), cited: true }
        : { line: row.line, text: shorten(row.text, LONGEST_ROW) },
    );
}

/** The lines around each citation. Each file is read once, and only as far as its last citation. */
export async function readExcerpts(
  source: Source,
  citations: readonly ReportCitation[],
  around = LINES_EACH_SIDE,
): Promise<Map<ReportCitation, Excerpt>> {
  const files = filesOf(source);
  const cited = new Set(citations.map(({ path }) => path));
  const excerpts = new Map<ReportCitation, Excerpt>();
  const readFile = async (path: string): Promise<void> => {
    const own = citations.filter((citation) => citation.path === path);
    const spans = own.map(({ line, quote }) => ({ from: line - around, to: line + quote.split('\n').length + around }));
    const rows = await readRedactedRows(files, path, spans);
    for (const citation of own) {
      const excerpt = excerptOf(rows, citation, around);
      if (excerpt) excerpts.set(citation, excerpt);
    }
  };
  await Promise.all(source.paths.filter((path) => cited.has(path) && !isSecretFile(path)).map(readFile));
  return excerpts;
}
