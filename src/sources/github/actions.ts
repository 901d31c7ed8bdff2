import type { GitHubRunLink, Repository } from '../links.ts';
import { known, timeOf } from '../remote/hosted.ts';
import type { HostedRun } from '../source.ts';
import type { GitHubClient } from './client.ts';

// The parts of the API's replies that are used.
export type Run = {
  id: number | bigint;
  name?: string | null;
  path?: string;
  run_attempt?: number;
  status: string | null;
  conclusion: string | null;
  head_branch: string | null;
  head_sha: string;
  created_at: string;
  run_started_at?: string;
  updated_at: string;
  pull_requests?: { number: number }[] | null;
  /** Not the API's: the job that a link names, which then stands for the run. */
  onlyJob?: Job;
};
export type Step = { number: number; conclusion: string | null; started_at?: string | null };
export type Job = {
  id: string;
  name: string;
  run_attempt?: number;
  status: string;
  conclusion: string | null;
  started_at: string | null;
  completed_at: string | null;
  steps?: Step[];
};
export type Artifact = { id: string; name: string; size_in_bytes: number; expired: boolean; created_at: string | null };

export const actionsPath = ({ owner, repo }: Repository): string => `/repos/${owner}/${repo}/actions`;

export const runUrl = ({ host, owner, repo }: Repository, id: Run['id'] | string): string =>
  `https://${host}/${owner}/${repo}/actions/runs/${id}`;

export function resultOf({ status, conclusion }: Pick<Run, 'status' | 'conclusion'>): HostedRun['result'] {
  if (status !== 'completed') return 'running';
  if (conclusion === 'success' || conclusion === 'neutral') return 'passed';
  return ['failure', 'timed_out', 'startup_failure'].includes(conclusion ?? '') ? 'failed' : 'aborted';
}

export function factsOf(repository: Repository, run: Run): HostedRun & { url: string; id: string; job: string } {
  const attempt = run.run_attempt ?? 1;
  const { onlyJob } = run;
  const result = resultOf(onlyJob ?? run);
  return known({
    system: 'github',
    job: (run.name || run.path || 'workflow') + (onlyJob ? ` / ${onlyJob.name}` : ''),
    id: String(run.id),
    attempt,
    url: `${runUrl(repository, run.id)}/${onlyJob ? `job/${onlyJob.id}` : `attempts/${attempt}`}`,
    repository: `${repository.owner}/${repository.repo}`,
    branch: run.head_branch ?? undefined,
    commit: run.head_sha,
    pullRequest: run.pull_requests?.[0]?.number.toString(),
    startedAt: timeOf(run.run_started_at ?? run.created_at),
    finishedAt: result === 'running' ? undefined : timeOf(onlyJob?.completed_at ?? run.updated_at),
    result,
  });
}

/** The attempt that a link names: its own, its job's, or else the latest. */
export async function findAttempt({ octokit }: GitHubClient, link: GitHubRunLink): Promise<Run> {
  const job = link.job ? (await octokit.request(`GET ${actionsPath(link)}/jobs/${link.job}`)).data : undefined;
  const attempt = job?.run_attempt ?? link.attempt;
  const path = `${actionsPath(link)}/runs/${job?.run_id ?? link.run}${attempt ? `/attempts/${attempt}` : ''}`;
  return { ...(await octokit.request(`GET ${path}`)).data, onlyJob: job };
}
