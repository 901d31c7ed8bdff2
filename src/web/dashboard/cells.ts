import { minuteOf } from '../parts/time.ts';
import type { GridRow, SiteRun } from '../site/data.ts';
import { CELL_CODES } from '../site/data.ts';
import type { LookUp } from './causes.tsx';

export type Cell = { glyph: string; look: string; words: string; link?: string };

export const PLAIN_CELLS: Record<string, Cell> = {
  [CELL_CODES.passed]: { glyph: '✓', look: 'passed', words: 'Passed' },
  [CELL_CODES.skipped]: { glyph: '–', look: '', words: 'Skipped' },
  [CELL_CODES.interrupted]: { glyph: '■', look: '', words: 'Interrupted' },
};

export function cellOf({ cells, failures }: GridRow, column: number, run: SiteRun | undefined, lookUp: LookUp): Cell {
  const failure = failures[column];
  if (!failure) return PLAIN_CELLS[cells[column] ?? ''] ?? { glyph: '', look: '', words: 'No result' };
  const { letter, colour, group } = lookUp(failure[0]);
  const isRetried = cells[column] === CELL_CODES.flaked;
  // A run from triage's files has no page of its own.
  const ofGroup = group && `#group=${group.id}`;
  return {
    glyph: letter,
    look: `${isRetried ? 'retried' : 'failed'} ${colour}`,
    words: `${isRetried ? 'Passed on retry' : 'Failed'}${group ? `: ${group.title}` : ''}`,
    link: run?.page ? `${run.page}#${failure[1]}` : ofGroup,
  };
}

/** The first row. It is the only place for a job that died outside any test. */
export function wholeRunRow(runs: readonly SiteRun[]): GridRow {
  const codes: Record<string, string> = {
    passed: CELL_CODES.passed,
    failed: CELL_CODES.failed,
    aborted: CELL_CODES.interrupted,
  };
  const failed = runs.flatMap(({ status, groups }, column) =>
    status === 'failed' ? [[column, [groups.length === 1 ? groups[0] : undefined, 1]]] : [],
  );
  return {
    test: 'The whole run',
    cells: runs.map(({ status }) => codes[status] ?? CELL_CODES.absent).join(''),
    failures: Object.fromEntries(failed),
  };
}

export const nameOfRun = (run: SiteRun | undefined): string =>
  run ? `${run.job} ${run.id ?? ''}, ${minuteOf(run.startedAt)} UTC` : '';
