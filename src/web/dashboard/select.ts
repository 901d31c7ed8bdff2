// What the search and the filters leave of the data.
import type { DashboardData, GridRow, SiteGroup } from '../site/data.ts';
import { CELL_CODES } from '../site/data.ts';
import type { Address } from './address.ts';

/** `columns` are indexes into the data's runs. */
export type Selection = { groups: SiteGroup[]; columns: number[]; rows: GridRow[] };

const WEEK = 7 * 86_400_000;

/** Every word must be somewhere in the texts, in any case. */
export function matcher(search = ''): (texts: readonly (string | undefined)[]) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (texts) => words.every((word) => texts.some((text) => text?.toLowerCase().includes(word)));
}

const wordsOf = ({ id, title, signature, details }: SiteGroup): (string | undefined)[] => [
  id,
  title,
  signature,
  details?.diagnosis?.summary,
];

export function select({ groups, runs, rows }: DashboardData, { q, job, cause }: Address): Selection {
  const matches = matcher(q);
  const chosen = groups.filter(
    (group) =>
      (!cause || group.id === cause) &&
      (!job || group.jobs.some((one) => one.job === job && one.failed > 0)) &&
      matches([...wordsOf(group), ...group.tests]),
  );
  const foundByCause = new Set(chosen.filter((group) => matches(wordsOf(group))).flatMap(({ tests }) => tests));
  const ofCause = new Set(chosen.flatMap(({ tests }) => tests));
  const columns = runs.flatMap((run, column) => (!job || run.job === job ? [column] : []));
  const ran = ({ cells }: GridRow): boolean =>
    columns.some((column) => cells[column] !== CELL_CODES.absent && cells[column] !== CELL_CODES.skipped);
  const isFound = ({ test }: GridRow): boolean => foundByCause.has(test) || matches([test]);
  return {
    groups: chosen,
    columns,
    rows: rows.filter((row) => (!cause || ofCause.has(row.test)) && isFound(row) && ran(row)),
  };
}

/** What changed in the week before the newest run. In a history no longer than that, nothing counts as new. */
export function newsOf(
  groups: readonly SiteGroup[],
  { from = 0, to = 0 }: DashboardData['total'],
): Record<'fresh' | 'stopped', SiteGroup[]> {
  const began = ({ firstSeen, details }: SiteGroup): number =>
    details?.since.type === 'before-data'
      ? from
      : Math.max(firstSeen, details?.since.type === 'step' ? details.since.at : 0);
  return {
    fresh: groups.filter((group) => group.state !== 'quiet' && from < to - WEEK && began(group) > to - WEEK),
    // It takes some days without a failure to know that one has stopped.
    stopped: groups.filter(({ state, lastSeen }) => state === 'quiet' && lastSeen > to - 2 * WEEK),
  };
}
