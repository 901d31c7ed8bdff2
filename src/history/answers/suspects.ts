// What changed in the window in which a failure began.
import type { GroupedStore } from '../groups/grouped-store.ts';
import { isCommitId, resolveCommits } from '../repository/git.ts';
import type { Clues, RankedCommit } from '../repository/rank-commits.ts';
import { rankCommits } from '../repository/rank-commits.ts';
import { literal } from '../store/database.ts';
import { count, listed } from '../wording.ts';
import type { StepWindow } from './since.ts';
import { factsOfTrials } from './versions.ts';

export type CommitRange = {
  branch?: string;
  from: string;
  to: string;
  compareUrl?: string;
  /** Only with a local clone that has both ends. */
  commits?: RankedCommit[];
};

export type FactChange = { type: 'version' | 'runner'; name: string; from: string; to: string };

export type Suspects = {
  /** The branches on which it began together. */
  atOnce: string[];
  ranges: CommitRange[];
  changes: FactChange[];
  text: string;
  /** `text` only asks for a clone that has the window's commits. */
  needsClone?: boolean;
};

export type SuspectSearch = {
  /** The table of the group's trials. */
  table: string;
  windows: StepWindow[];
  clues: Clues;
  /** A local clone. */
  repo?: string;
  /** The repository's web address. */
  home?: string;
};

function branchesHitAtOnce(windows: readonly StepWindow[]): string[] {
  const covering = ({ to }: StepWindow): string[] =>
    windows
      .filter((other) => other.from.startedAt < to.startedAt && to.startedAt <= other.to.startedAt)
      .flatMap((other) => other.branch ?? []);
  const [most = []] = windows.map(covering).sort((a, b) => b.length - a.length);
  return most.length > 1 ? most.sort() : [];
}

async function rangeOf(
  { branch, from: { commit: from }, to: { commit: to } }: StepWindow,
  { repo, home, clues }: SuspectSearch,
): Promise<CommitRange[]> {
  if (!isCommitId(from) || !isCommitId(to)) return [];
  if (from === to) return [{ branch, from, to, commits: [] }];
  const isCloned = repo !== undefined && (await resolveCommits(repo, [from, to])).size === 2;
  const commits = isCloned ? await rankCommits(repo, from, to, clues) : undefined;
  return [{ branch, from, to, compareUrl: home && `${home}/compare/${from}...${to}`, commits }];
}

async function changesIn(store: GroupedStore, { table, windows, clues }: SuspectSearch): Promise<FactChange[]> {
  const bounds = windows.map(
    ({ branch, from, to }) => `(${literal(branch ?? '')}, ${from.startedAt}, ${to.startedAt})`,
  );
  // Jobs are compared with themselves. What differs in most runs, such as a nightly build, goes last.
  const changes = await store.query<FactChange>(`
    SELECT type, name, "from", "to" FROM (
      SELECT type, name, arg_max(value, started_at) FILTER (started_at <= opens) AS "from",
        arg_min(value, started_at) FILTER (started_at >= closes) AS "to", count(DISTINCT value) AS variety
      FROM ${factsOfTrials(table)} JOIN (VALUES ${bounds.join(', ')}) bounds(on_branch, opens, closes) ON coalesce(branch, '') = on_branch
      WHERE pull_request IS NULL GROUP BY job, branch, type, name HAVING bool_or(failed))
    WHERE "from" != "to" GROUP BY ALL ORDER BY min(variety), count(*) DESC, name, "from", "to"`);
  const chain = [...clues.strong, ...clues.weak].join('\n');
  const isInChain = ({ name }: FactChange): number => Number(chain.includes(name.split('/').at(-1) ?? name));
  return changes.sort((a, b) => isInChain(b) - isInChain(a));
}

function verdictOn({ atOnce, ranges }: Omit<Suspects, 'text'>): string | undefined {
  const elsewhere = 'Look at what the jobs share: images, the runner, a registry, a cloud.';
  if (atOnce.length > 0)
    return `It began on ${listed(atOnce)} at once, which points away from any commit that was not backported. ${elsewhere}`;
  if (ranges.length === 0) return 'The runs around its start do not say which commit they tested.';
  if (ranges.every(({ from, to }) => from === to)) return `No commit landed in that window. ${elsewhere}`;
  const commits = ranges.flatMap((range) => range.commits ?? []);
  const [best, second] = commits.toSorted((a, b) => b.score - a.score);
  if (!best) return undefined;
  const named = `${best.commit.slice(0, 10)} "${best.subject}"`;
  if (!second) return `The only commit in that window is ${named}.`;
  if (best.score === 0)
    return `None of the ${count(commits.length, 'commit')} in that window touches anything that the failure names.`;
  return `Of the ${count(commits.length, 'commit')} in that window, ${named} touches the failure most.`;
}

export async function findSuspects(store: GroupedStore, search: SuspectSearch): Promise<Suspects | undefined> {
  if (search.windows.length === 0) return undefined;
  const ranges = (await Promise.all(search.windows.map((window) => rangeOf(window, search)))).flat();
  const found = { atOnce: branchesHitAtOnce(search.windows), ranges, changes: await changesIn(store, search) };
  const text = verdictOn(found);
  if (text) return { ...found, text };
  const advice = search.repo
    ? 'The clone lacks the commits of that window. Fetch them.'
    : 'Give --repo <clone> to rank the commits of that window.';
  return { ...found, text: advice, needsClone: true };
}
