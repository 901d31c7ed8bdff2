import { resolve } from 'node:path';
import type { Config } from '../report/config.ts';
import type { Failure, Report } from '../report/schema.ts';
import { curatedGroupsOf } from './groups/curation.ts';
import type { GroupedStore } from './groups/grouped-store.ts';
import { groupOfNewFailure, openGroupedStore, RAN, trialsOf } from './groups/grouped-store.ts';
import { rowOfFailure } from './ingest/rows-of-run.ts';
import { keyOfRun } from './ingest/run-facts.ts';
import { chanceOfExcess, rateOf, tallyOf } from './statistics/counts.ts';
import { literal } from './store/database.ts';
import { count, day, ofRuns } from './wording.ts';

type Sighting = { failed: boolean; startedAt: number; pullRequest?: string };

/** SQL for every stored run but the one being explained, which may have been ingested already. */
function otherRuns({ run, source }: Report): string {
  if (!run.job || !run.id) return `ingest NOT IN (SELECT ingest FROM runs WHERE source = ${literal(resolve(source))})`;
  return `run != ${literal(keyOfRun(run.system ?? 'prow', run.job, run.id, run.attempt))}`;
}

function aboutPullRequest(number: string, sightings: readonly Sighting[], cleanRuns: number): string {
  const own = tallyOf(sightings.filter(({ pullRequest }) => pullRequest === number));
  const others = rateOf(tallyOf(sightings.filter(({ pullRequest }) => pullRequest !== number)));
  if (others.failed === 0) {
    const runs = Math.max(cleanRuns, others.runs);
    return runs > 0
      ? `Never seen without this pull request, in ${count(runs, 'run')}.`
      : 'No stored run lacks this pull request, so there is nothing to compare with.';
  }
  const [failed, runs] = [own.failed + 1, own.runs + 1];
  const isWorse = failed > 1 && chanceOfExcess({ failed, runs }, others) < 0.01;
  return `It also fails without this pull request: ${ofRuns(others)}${isWorse ? `, but in ${failed} of this one's ${runs}, which is more than chance` : ''}.`;
}

async function historyOf(store: GroupedStore, report: Report, failure: Failure): Promise<Failure['history']> {
  const row = rowOfFailure(failure);
  const group = await groupOfNewFailure(store, row, report.run);
  const { pullRequest } = report.run;
  const others = otherRuns(report);
  const sightings = await store.query<Sighting>(`
    SELECT failed, started_at AS "startedAt", pull_request AS "pullRequest" FROM ${trialsOf([group], {})} WHERE ${others} ORDER BY started_at`);
  const seen = sightings.filter(({ failed }) => failed);
  const [first, last] = [seen[0], seen.at(-1)];
  const sentences: string[] = [];
  let cleanRuns = 0;
  if (first && last) {
    const when =
      day(first.startedAt) === day(last.startedAt)
        ? `on ${day(first.startedAt)}`
        : `from ${day(first.startedAt)} to ${day(last.startedAt)}`;
    sentences.push(`Seen before: ${ofRuns(rateOf(tallyOf(sightings)))}, ${when}.`);
  } else {
    const ranTheTest =
      row.test === undefined
        ? 'true'
        : `ingest IN (SELECT ingest FROM results WHERE test = ${literal(row.test)} AND ${RAN})`;
    const [{ runs = 0, without = 0, alike = 0 } = {}] = await store.query<{
      runs?: number;
      without?: number;
      alike?: number;
    }>(`
      SELECT count(*) FILTER (${ranTheTest}) AS runs, count(*) FILTER (${ranTheTest} AND pull_request IS DISTINCT FROM ${literal(pullRequest ?? '')}) AS without,
        count(*) FILTER (ingest IN (SELECT ingest FROM failures WHERE signature_id = ${literal(row.signature_id)})) AS alike FROM runs WHERE ${others}`);
    cleanRuns = without;
    const what = row.test === undefined ? '' : ' of this test';
    sentences.push(
      runs > 0 ? `New: not seen in ${count(runs, 'stored run')}${what}.` : `New: the store has no other run${what}.`,
    );
    if (alike > 0)
      sentences.push(`The same message came up in ${count(alike, 'run')}, with another cause or none known.`);
  }
  if (pullRequest) sentences.push(aboutPullRequest(pullRequest, sightings, cleanRuns));
  const link = store.curated.find(({ id }) => id === group)?.link;
  return { group, summary: [...sentences, ...(link ? [`Tracked in ${link}`] : [])].join(' ') };
}

/** The report with each failure's `history`: seen before, how often, and whether it also fails without this pull request. */
export async function addHistory(report: Report, store: string, config?: Config): Promise<Report> {
  const grouped = await openGroupedStore(store, curatedGroupsOf(config));
  const annotate = async (failure: Failure): Promise<Failure> =>
    failure.status === 'interrupted' ? failure : { ...failure, history: await historyOf(grouped, report, failure) };
  try {
    return {
      ...report,
      failures: await Promise.all(report.failures.map(annotate)),
      flakes: await Promise.all(report.flakes.map(annotate)),
    };
  } finally {
    grouped.close();
  }
}
