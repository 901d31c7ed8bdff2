import type { Diagnosis } from '../../report/schema.ts';
import { InputError } from '../../sources/input-error.ts';
import { homeOf } from '../github/repository-name.ts';
import type { Filter } from '../groups/filter.ts';
import { failureCondition, runCondition } from '../groups/filter.ts';
import type { GroupedStore } from '../groups/grouped-store.ts';
import { resolveGroupId, trialsOf } from '../groups/grouped-store.ts';
import type { Group } from '../groups/list.ts';
import { listGroups } from '../groups/list.ts';
import type { Clues } from '../repository/rank-commits.ts';
import { readReports } from '../runs.ts';
import { titleOf } from '../signature/signature.ts';
import { literal } from '../store/database.ts';
import { count, day } from '../wording.ts';
import type { BranchAnswer } from './branches.ts';
import { compareBranches } from './branches.ts';
import type { FixSearch } from './fix-reach.ts';
import { reachOfFix } from './fix-reach.ts';
import type { FixAnswer } from './fixed.ts';
import { answerFixed } from './fixed.ts';
import type { SinceAnswer } from './since.ts';
import { answerSince } from './since.ts';
import type { Suspects } from './suspects.ts';
import { findSuspects } from './suspects.ts';
import type { Trait } from './traits.ts';
import { findTraits } from './traits.ts';
import type { Trial } from './trials.ts';
import { readTrials } from './trials.ts';
import type { CreepingWait } from './waits.ts';
import { findCreepingWaits } from './waits.ts';

export type Question = Filter &
  FixSearch & {
    /** A pull request (`#123`), a commit, a component's version (`capg=v1.8.1`) or a date. */
    fixedBy?: string;
  };

type Example = { run: string; url?: string; test?: string; message: string; location?: string; diagnosis?: Diagnosis };

export type GroupAnswers = {
  group: Group;
  /** Its best diagnosed failure, and among those the latest. */
  example: Example;
  /** Its own messages, and for each the other groups that have the same one. */
  messages: { title: string; failures: number; alsoIn: { id: string; cause?: string; failures: number }[] }[];
  branches: BranchAnswer;
  since: SinceAnswer;
  suspects?: Suspects;
  traits: Trait[];
  fix?: FixAnswer;
  waits: CreepingWait[];
  /** The oldest first. */
  trials: Trial[];
  /** Some runs came from triage's files, so all of their job's runs stand in for those in which the test ran. */
  passesAssumed: boolean;
  /** Said if its tests have stopped running, since that ends the failures without fixing anything. */
  dropped?: string;
  repository?: string;
  testgrid: string[];
};

const RUNS_WITHOUT_A_TEST = 3;

async function exampleOf(store: GroupedStore, own: string): Promise<Example> {
  const [found] = await store.query<Example & { cause?: string }>(`
    SELECT run, url, test, message, location, CASE WHEN cause_id IS NOT NULL THEN cause END AS cause FROM failures WHERE ${own}
    ORDER BY cause_id IS NULL, confidence = 'proven' DESC NULLS LAST, started_at DESC, run, test LIMIT 1`);
  const { cause, ...example } = found ?? { run: '', message: '' };
  const report = cause ? (await readReports(store, [example.run])).get(example.run) : undefined;
  const failures = [...(report?.failures ?? []), ...(report?.flakes ?? [])].filter(
    ({ test }) => test === (example.test ?? null),
  );
  return {
    ...example,
    diagnosis: failures.map(({ diagnoses }) => diagnoses[0]).find((diagnosis) => diagnosis?.code === cause),
  };
}

async function messagesOf(
  store: GroupedStore,
  id: string,
  own: string,
  filter: Filter,
): Promise<GroupAnswers['messages']> {
  const rows = await store.query<{ id: string; signature: string; cause?: string; failures: number }>(`
    SELECT group_id AS id, signature, min(cause) FILTER (cause_id IS NOT NULL) AS cause, count(*) AS failures FROM failures
    WHERE signature_id IN (SELECT signature_id FROM failures WHERE ${own}) AND ${failureCondition(filter)} GROUP BY 1, 2 ORDER BY 4 DESC, 1, 2`);
  return rows
    .filter((row) => row.id === id)
    .map(({ signature, failures }) => ({
      title: titleOf(signature),
      failures,
      alsoIn: rows
        .filter((row) => row.id !== id && row.signature === signature)
        .map(({ signature: _, ...other }) => other),
    }));
}

async function droppedOf(
  store: GroupedStore,
  own: string,
  filter: Filter,
  trials: readonly Trial[],
): Promise<string | undefined> {
  const last = trials.at(-1)?.startedAt ?? 0;
  const [{ runs = 0 } = {}] = await store.query<{ runs?: number }>(`
    SELECT count(*) AS runs FROM runs WHERE job IN (SELECT job FROM failures WHERE ${own})
      AND started_at > ${last} AND test_count > 0 AND status = 'passed' AND ${runCondition(filter)}`);
  if (runs < RUNS_WITHOUT_A_TEST) return undefined;
  return `Its tests have not run since ${day(last)}, though its jobs have passed ${count(runs, 'time')}. A test that was renamed, skipped or removed shows no fix.`;
}

function cluesOf({ diagnosis, location, message }: Example): Clues {
  const chain = diagnosis?.chain.flatMap(({ claim, evidence }) => [claim, ...evidence.map(({ quote }) => quote)]) ?? [];
  const file = /\b(\w+\.go):\d+/.exec(`${location} ${message.slice(-2000)}`)?.[1] ?? '';
  // Where a cause is known, the assertion's file is only where the symptom showed.
  return diagnosis
    ? { strong: [diagnosis.topic ?? ''], weak: [diagnosis.summary, file, ...chain] }
    : { strong: [file], weak: [message] };
}

async function answersFrom(store: GroupedStore, id: string, table: string, question: Question): Promise<GroupAnswers> {
  const { repo, fixedBy, ...filter } = question;
  const [group] = (await listGroups(store, filter, [id], table)).groups;
  if (!group) throw new InputError(`Group ${id} has no failure that these filters let through.`);
  const own = `group_id = ${literal(id)} AND ${failureCondition(filter)}`;
  const [facts] = await store.query<{ passesAssumed: boolean; repository?: string; testgrid?: string[] }>(`
    SELECT NOT bool_and(lists_passes) AS "passesAssumed", arg_max(repository, started_at) AS repository,
      list(DISTINCT testgrid ORDER BY testgrid) FILTER (testgrid IS NOT NULL) AS testgrid
    FROM runs WHERE job IN (SELECT job FROM failures WHERE ${own})`);
  const trials = await readTrials(store, id, table);
  const example = await exampleOf(store, own);
  const since = answerSince(trials);
  const home = homeOf(facts?.repository);
  const windows = since.type === 'step' ? since.windows : [];
  return {
    group,
    example,
    messages: await messagesOf(store, id, own, filter),
    branches: compareBranches(trials),
    since,
    suspects: await findSuspects(store, { table, windows, clues: cluesOf(example), repo, home }),
    traits: await findTraits(store, group, filter, table),
    fix: fixedBy === undefined ? undefined : answerFixed(trials, await reachOfFix(store, fixedBy, trials, question)),
    waits: await findCreepingWaits(store, filter, group.tests),
    trials,
    passesAssumed: facts?.passesAssumed ?? false,
    dropped: await droppedOf(store, own, filter, trials),
    repository: facts?.repository,
    testgrid: facts?.testgrid ?? [],
  };
}

/** Everything that the store can say about one group. */
export async function answerGroup(
  store: GroupedStore,
  givenId: string,
  question: Question = {},
): Promise<GroupAnswers> {
  const id = await resolveGroupId(store, givenId);
  // Finding its trials reads every result, and four of the answers need them.
  return store.withTable(trialsOf([id], question), (table) => answersFrom(store, id, table, question));
}
