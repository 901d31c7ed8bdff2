import { groupBy } from '../../formats/group-by.ts';
import type { RunTotals } from '../runs.ts';
import { countRuns } from '../runs.ts';
import { titleOf } from '../signature/signature.ts';
import type { Rate } from '../statistics/counts.ts';
import { rateOf, totalOf } from '../statistics/counts.ts';
import { literals } from '../store/database.ts';
import type { Filter } from './filter.ts';
import { failureCondition } from './filter.ts';
import type { GroupedStore } from './grouped-store.ts';
import { trialsOf } from './grouped-store.ts';
import type { JobRecord, Standing } from './standing.ts';
import { standingOf } from './standing.ts';

export type Group = Standing & {
  id: string;
  title: string;
  /** From flaketrace.yaml. */
  name?: string;
  link?: string;
  /** Only for a group that is one diagnosed cause. */
  cause?: { code: string; topic?: string };
  /** The commonest among its failures. */
  signature: string;
  failures: number;
  /** The time of the runs that it failed, shared with any other group that failed them too. */
  lostMs: number;
  /** Over the runs in which its tests ran. */
  rate: Rate;
  firstSeen: number;
  lastSeen: number;
  /** The worst first. */
  tests: string[];
  jobs: (Rate & { job: string; branch?: string })[];
  /** Ids that now lead here. */
  aliases: string[];
};

export type GroupList = {
  /** The costliest first. */
  groups: Group[];
  /** Of all that the filter lets through, whatever the limit. */
  total: RunTotals & { groups: number };
};

type Ranked = Pick<Group, 'id' | 'failures' | 'lostMs' | 'firstSeen' | 'lastSeen'> & { groups: number };
type Member = {
  id: string;
  test?: string;
  signature: string;
  cause?: string;
  topic?: string;
  aliases: string[];
  failures: number;
};

function rank(store: GroupedStore, filter: Filter, only: string[] | undefined, limit: number): Promise<Ranked[]> {
  // A test that passed on retry cost only its own time. A run of unknown length counts as a typical one.
  return store.query<Ranked>(`
    WITH hits AS (
      SELECT group_id, ingest, any_value(started_at) AS started_at, any_value(run_ms) AS run_ms,
        count(*) FILTER (${failureCondition(filter)}) AS failures, bool_or(status = 'failed') AS fatal, sum(duration_ms) AS test_ms
      FROM failures GROUP BY group_id, ingest),
    costs AS (
      SELECT *, CASE WHEN fatal
        THEN coalesce(run_ms, (SELECT median(duration_ms) FROM runs)::BIGINT, 0) // (count(*) FILTER (fatal) OVER (PARTITION BY ingest))
        ELSE coalesce(test_ms, 0) END AS lost FROM hits)
    SELECT group_id AS id, sum(failures)::BIGINT AS failures, sum(lost)::BIGINT AS "lostMs", min(started_at) AS "firstSeen",
      max(started_at) AS "lastSeen", count(*) OVER () AS groups
    FROM costs WHERE failures > 0 ${only ? `AND list_contains(${literals(only)}, group_id)` : ''}
    GROUP BY 1 ORDER BY 3 DESC, count(*) DESC, 2 DESC, 1 LIMIT ${Math.max(0, Math.trunc(Math.min(limit, 1e9)))}`);
}

function commonest<Value>(members: readonly Member[], pick: (member: Member) => Value): Value[] {
  const totals = [...groupBy(members, pick)].map(([value, rows]) => ({
    value,
    failures: rows.reduce((sum, row) => sum + row.failures, 0),
  }));
  return totals.sort((a, b) => b.failures - a.failures).map(({ value }) => value);
}

function groupOf(store: GroupedStore, { groups: _, ...ranked }: Ranked, members: Member[], jobs: JobRecord[]): Group {
  const { name, link } = store.curated.find(({ id }) => id === ranked.id) ?? {};
  const [signature = ''] = commonest(members, (member) => member.signature);
  const [code] = commonest(members, (member) => member.cause).filter(Boolean);
  const topic = members.find((member) => member.cause === code)?.topic;
  const rate = rateOf(totalOf(jobs));
  return {
    ...ranked,
    title: name ?? (code ? `${code}: ${topic ?? titleOf(signature)}` : titleOf(signature)),
    name,
    link,
    cause: code ? { code, topic } : undefined,
    signature,
    rate,
    ...standingOf(jobs, rate),
    tests: commonest(members, (member) => member.test).filter((test) => test !== undefined),
    jobs: jobs
      .map((record) => ({ job: record.job, branch: record.branch, ...rateOf(record) }))
      .sort((a, b) => b.rate - a.rate),
    aliases: [...new Set(members.flatMap((member) => member.aliases))].filter((id) => id !== ranked.id).sort(),
  };
}

/** `trials` is a table of the trials of `only`, if the caller has one. */
export async function listGroups(
  store: GroupedStore,
  filter: Filter & { limit?: number },
  only?: string[],
  trials?: string,
): Promise<GroupList> {
  const ranked = await rank(store, filter, only, filter.limit ?? Number.POSITIVE_INFINITY);
  const ids = ranked.map(({ id }) => id);
  const members = await store.query<Member>(`
    SELECT group_id AS id, test, any_value(signature) AS signature, CASE WHEN cause_id IS NOT NULL THEN cause END AS cause, topic,
      list_distinct(list_append(flatten(list(former_ids)), own_id)) AS aliases, count(*) AS failures
    FROM failures WHERE group_id IN (SELECT unnest(${literals(ids)})) AND ${failureCondition(filter)}
    GROUP BY 1, 2, 4, 5, signature_id, own_id ORDER BY ALL`);
  const jobs = await store.query<JobRecord & { id: string }>(`
    SELECT group_id AS id, job, branch, count(*) AS runs, count(*) FILTER (failed) AS failed, max(started_at) AS "lastRun",
      count(*) FILTER (started_at > last_seen) AS "runsSince",
      max_by(failed AND NOT retried, started_at * 2 + failed::INT, 50) FILTER (pull_request IS NULL) AS latest
    FROM ${trials ?? trialsOf(ids, filter)}
    JOIN (SELECT unnest(${literals(ids)}) AS group_id, unnest([${ranked.map((group) => group.lastSeen)}]::BIGINT[]) AS last_seen) USING (group_id)
    GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`);
  const [membersOf, jobsOf] = [groupBy(members, ({ id }) => id), groupBy(jobs, ({ id }) => id)];
  return {
    groups: ranked.map((group) => groupOf(store, group, membersOf.get(group.id) ?? [], jobsOf.get(group.id) ?? [])),
    total: { groups: ranked[0]?.groups ?? 0, ...(await countRuns(store, filter)) },
  };
}
