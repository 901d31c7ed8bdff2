import type { Filter } from './filter.ts';
import { failureCondition } from './filter.ts';
import type { GroupedStore } from './grouped-store.ts';
import type { Group, GroupList } from './list.ts';
import { listGroups } from './list.ts';

export type Period = Filter & { since: number; until: number };

export type Changes = {
  /** The runs of the period before. */
  before: GroupList['total'];
  /** For each group that had been seen before this period, the runs that it failed in the one before. */
  failedBefore: Record<string, number>;
  /** Groups that failed several runs in the period before, and none in this one. */
  gone: Group[];
};

const MOST_GONE = 5;

export async function findChanges(store: GroupedStore, { since, until, ...filter }: Period): Promise<Changes> {
  const start = 2 * since - until;
  const counts = await store.query<{ id: string; before: number; now: number }>(`
    SELECT group_id AS id, count(DISTINCT ingest) FILTER (started_at >= ${start} AND started_at < ${since}) AS before,
      count(*) FILTER (started_at >= ${since}) AS now
    FROM failures WHERE ${failureCondition({ ...filter, until })} GROUP BY 1 HAVING min(started_at) < ${since} ORDER BY 2 DESC, 1`);
  const gone = counts.filter(({ before, now }) => before >= 3 && now === 0).map(({ id }) => id);
  const { groups, total } = await listGroups(
    store,
    { ...filter, since: start, until: since },
    gone.slice(0, MOST_GONE),
  );
  return {
    before: total,
    failedBefore: Object.fromEntries(counts.map(({ id, before }) => [id, before])),
    gone: groups,
  };
}
