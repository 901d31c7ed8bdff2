// What the failing runs share that the passing ones do not.
import { groupBy } from '../../formats/group-by.ts';
import type { Filter } from '../groups/filter.ts';
import { failureCondition, runCondition } from '../groups/filter.ts';
import type { GroupedStore } from '../groups/grouped-store.ts';
import { RAN } from '../groups/grouped-store.ts';
import type { Group } from '../groups/list.ts';
import type { Rate, Tally } from '../statistics/counts.ts';
import { chanceOfExcess, rateOf, totalOf } from '../statistics/counts.ts';
import { literal, literals } from '../store/database.ts';
import { ofRuns } from '../wording.ts';
import { compareVersions, factsOfTrials, isVersion } from './versions.ts';

export type Trait = {
  /** Such as "the version upgraded from is v1.9 or older". */
  trait: string;
  with: Rate;
  without: Rate;
  /** A hint is shared by every failure, but there are too few of them to rule out chance. */
  strength: 'clear' | 'hint';
  text: string;
};

type Fact = Tally & { name: string; value: string };
type Candidate = { name: string; trait: string; with: Tally; without: Tally };

const VERSION_IN_NAME = String.raw`v?\d+\.\d+(?:\.\d+)?`;
const MOST_TRAITS = 4;

/** Tests whose names differ only in versions are one test with a parameter, and its passing values count too. */
async function factsOfTestNames(store: GroupedStore, group: Group, filter: Filter): Promise<Fact[]> {
  const pattern = new RegExp(VERSION_IN_NAME, 'g');
  const shapes = group.tests.map((test) => test.replace(pattern, '#')).filter((shape, at) => shape !== group.tests[at]);
  if (shapes.length === 0) return [];
  const tests = await store.query<Tally & { test: string }>(`
    SELECT test, runs, coalesce(failed, 0) AS failed FROM (
      SELECT test, count(*) AS runs FROM results SEMI JOIN (FROM runs WHERE lists_passes AND ${runCondition(filter)}) USING (ingest)
      WHERE ${RAN} GROUP BY 1)
    LEFT JOIN (
      SELECT test, count(DISTINCT ingest) AS failed FROM failures SEMI JOIN (FROM runs WHERE lists_passes) USING (ingest)
      WHERE group_id = ${literal(group.id)} AND ${failureCondition(filter)} GROUP BY 1) USING (test)
    WHERE list_contains(${literals(shapes)}, regexp_replace(test, ${literal(VERSION_IN_NAME)}, '#', 'g')) ORDER BY 1`);
  return tests.flatMap(({ test, runs, failed }) =>
    [...test.matchAll(pattern)].map(({ 0: value, index }, nth) => {
      const isStart = nth === 0 && /^ ?(?:[=-]>|to )/.test(test.slice(index + value.length));
      return {
        name: isStart ? 'the version upgraded from' : `version ${nth + 1} in the test's name`,
        value,
        runs,
        failed,
      };
    }),
  );
}

/** Only the runs that record a fact are compared on it, since passing runs often leave fewer artifacts. */
function candidatesOf(name: string, facts: Fact[]): Candidate[] {
  const values = [...new Set(facts.map(({ value }) => value))].sort();
  const split = (trait: string, has: (value: string) => boolean): Candidate => ({
    name,
    trait: `${name} is ${trait}`,
    with: totalOf(facts.filter(({ value }) => has(value))),
    without: totalOf(facts.filter(({ value }) => !has(value))),
  });
  if (values.length < 2 || values.length > 200) return [];
  const equal = values.map((value) => split(value, (other) => other === value));
  if (!values.every(isVersion)) return equal;
  const ranges = values
    .sort(compareVersions)
    .slice(1, -1)
    .flatMap((value) => [
      split(`${value} or older`, (other) => compareVersions(other, value) <= 0),
      split(`${value} or newer`, (other) => compareVersions(other, value) >= 0),
    ]);
  return [...equal, ...ranges];
}

/** A word that some of the jobs' names have, such as `mink8s` or `ipv6`. */
function candidatesOfJobs({ jobs }: Group): Candidate[] {
  const wordsOf = ({ job, branch = '' }: Group['jobs'][number]): string[] =>
    job.split(/[^\w]+/).filter((word) => word.length > 2 && !branch.includes(word));
  return [...new Set(jobs.flatMap(wordsOf))].sort().map((word) => ({
    name: 'job',
    trait: `the job's name has "${word}"`,
    with: totalOf(jobs.filter((job) => wordsOf(job).includes(word))),
    without: totalOf(jobs.filter((job) => !wordsOf(job).includes(word))),
  }));
}

export async function findTraits(store: GroupedStore, group: Group, filter: Filter, table: string): Promise<Trait[]> {
  const ofTests = await factsOfTestNames(store, group, filter);
  const ofRunsThemselves = await store.query<Fact>(`
    SELECT name, value, count(*) AS runs, count(*) FILTER (failed) AS failed FROM ${factsOfTrials(table)} GROUP BY ALL ORDER BY ALL`);
  const candidates = [...groupBy([...ofTests, ...ofRunsThemselves], ({ name }) => name)]
    .flatMap(([name, facts]) => candidatesOf(name, facts))
    .concat(candidatesOfJobs(group))
    .filter((candidate) => candidate.with.runs > 0 && candidate.without.runs > 0);

  const judged = candidates.map((candidate) => ({
    ...candidate,
    chance: chanceOfExcess(candidate.with, candidate.without),
  }));
  const bestOfEach = [
    ...groupBy(
      judged.sort((a, b) => a.chance - b.chance),
      ({ name }) => name,
    ).values(),
  ].flatMap((same) => same.slice(0, 1));
  const traits = bestOfEach.flatMap(({ name, trait, chance, ...tallies }): Trait[] => {
    // The more traits are tried, the clearer each must be.
    const isClear = chance * candidates.length <= 0.05;
    const isHint =
      tallies.without.failed === 0 &&
      tallies.with.failed >= 3 &&
      chance <= 0.15 &&
      ofTests.some((fact) => fact.name === name);
    if (!isClear && !isHint) return [];
    const [rateWith, rateWithout] = [rateOf(tallies.with), rateOf(tallies.without)];
    const text = `When ${trait}: ${ofRuns(rateWith)}. Otherwise: ${ofRuns(rateWithout)}.${isClear ? '' : ' Too few to rule out chance.'}`;
    return [{ trait, with: rateWith, without: rateWithout, strength: isClear ? 'clear' : 'hint', text }];
  });
  return traits.slice(0, MOST_TRAITS);
}
