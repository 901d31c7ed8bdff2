// Which runs had a fix, for each way of naming one.

import { groupBy } from '../../formats/group-by.ts';
import { InputError } from '../../sources/input-error.ts';
import { parseTime } from '../groups/filter.ts';
import type { GroupedStore } from '../groups/grouped-store.ts';
import type { Fix } from '../repository/find-fix.ts';
import { findFix } from '../repository/find-fix.ts';
import { isCommitId } from '../repository/git.ts';
import type { Presence } from '../repository/reverts.ts';
import { literal } from '../store/database.ts';
import { listed } from '../wording.ts';
import type { Trial } from './trials.ts';
import { compareVersions, isVersion } from './versions.ts';

export type FixSearch = {
  /** A local clone, to rank commits and to find the runs that contain a fix. */
  repo?: string;
  /** `owner/name`, which is asked about a fix if there is no clone. */
  github?: string;
  env?: NodeJS.ProcessEnv;
};

/** Undefined where the run does not say. */
export type Reach = (trial: Trial) => Presence | undefined;

const presentIf = (has: boolean): Presence => (has ? 'present' : 'absent');

async function byVersion(store: GroupedStore, component: string, version: string): Promise<Reach> {
  const found = await store.query<{ run: string; name: string; version: string }>(`
    FROM (SELECT run, unnest(map_keys(versions)) AS name, unnest(map_values(versions)) AS version FROM live WHERE kind = 'run')
    WHERE contains(lower(name), ${literal(component.toLowerCase())})`);
  const exact = found.filter(({ name }) => name === component || name.endsWith(`/${component}`));
  const rows = exact.length > 0 ? exact : found;
  const versions = new Map<string, string>();
  if (rows.length === 0) throw new InputError(`No stored run records a version of "${component}".`);
  for (const row of rows.filter((candidate) => isVersion(candidate.version))) {
    if ((versions.get(row.run) ?? row.version) !== row.version) {
      throw new InputError(
        `"${component}" could be ${listed([...new Set(rows.map(({ name }) => name))].sort())}. Name one.`,
      );
    }
    versions.set(row.run, row.version);
  }
  return ({ run }) =>
    versions.has(run) ? presentIf(compareVersions(versions.get(run) ?? '', version) >= 0) : undefined;
}

/** With no clone, a branch has the commit from the first run that tested it. Cherry-picks and reverts cannot be seen. */
async function byTestedCommit(store: GroupedStore, commit: string): Promise<Reach> {
  const firsts = await store.query<{ branch?: string; at: number }>(`
    SELECT branch, min(started_at) AS "at" FROM runs WHERE starts_with("commit", ${literal(commit)}) AND pull_request IS NULL GROUP BY 1`);
  if (firsts.length === 0)
    throw new InputError(
      `No stored run tested ${commit}. Give --repo <clone> or --github <owner/name> to find the runs that contain it.`,
    );
  return ({ branch, startedAt }) => {
    const first = firsts.find((candidate) => candidate.branch === branch);
    if (first) return presentIf(startedAt >= first.at);
    return firsts.every(({ at }) => startedAt < at) ? 'absent' : undefined;
  };
}

async function containment(
  fix: Fix,
  trials: readonly Trial[],
  { repo, github = '', env }: FixSearch,
): Promise<Map<string, Presence>> {
  if (repo)
    return findFix(
      repo,
      fix,
      trials.flatMap((trial) => [trial.commit, trial.baseCommit]),
    );
  const commitsOf = (runs: Trial[]): string[] => [
    ...new Set(runs.map((run) => (run.pullRequest ? run.baseCommit : run.commit)).filter(isCommitId)),
  ];
  const branches = [...groupBy(trials, ({ branch }) => branch).values()].map(commitsOf);
  return (await import('../github/find-fix.ts')).findFixOnGitHub({ github, env }, fix, branches);
}

export async function reachOfFix(
  store: GroupedStore,
  fix: string,
  trials: readonly Trial[],
  where: FixSearch,
): Promise<Reach> {
  const time = /^\d{4}-|^\d{1,3}[hdw]$/.test(fix) ? parseTime(fix) : undefined;
  if (time !== undefined) return ({ startedAt }) => presentIf(startedAt >= time);
  const [, component, version] = /^([^\s=@]+?)[=@: ](v?\d+\.\d\S*)$/.exec(fix) ?? [];
  if (component && version) return byVersion(store, component, version);

  const pullRequest = /^(?:#(\d+)|(\d{1,6})|https?:\/\/\S+\/pull\/(\d+)\S*)$/.exec(fix)?.slice(1).find(Boolean);
  const commit = fix.toLowerCase().replace(/^https?:\/\/\S+\/commit\//, '');
  if (!pullRequest && !isCommitId(commit)) {
    throw new InputError(
      `Cannot tell what "${fix}" is. Name a pull request (#123), a commit, a version (capg=v1.8.1) or a date (2025-10-21).`,
    );
  }
  if (!where.repo && !where.github) {
    if (!pullRequest) return byTestedCommit(store, commit);
    throw new InputError(`Give --repo <clone> or --github <owner/name> to find the runs that contain #${pullRequest}.`);
  }
  const contains = await containment(pullRequest ? { pullRequest } : { commit }, trials, where);
  // The fix's own pull request tested drafts of it.
  return (trial) => {
    if (pullRequest && trial.pullRequest === pullRequest) return undefined;
    // A pull request is tested merged into its base, so a fix or a revert on either side counts.
    const [head, base] = [trial.commit, trial.baseCommit ?? trial.commit].map((id) => contains.get(id ?? ''));
    return base === 'reverted' || head === undefined || head === 'absent' ? base : head;
  };
}
