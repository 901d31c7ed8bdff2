import type { GitHubRunLink, WorkflowLink } from '../links.ts';
import type { ListedRun } from '../remote/hosted.ts';
import { known, timeOf } from '../remote/hosted.ts';
import type { OpenOptions } from '../source.ts';
import type { Run } from './actions.ts';
import { actionsPath, factsOf, findAttempt } from './actions.ts';
import { createGitHubClient, explainGitHubError } from './client.ts';

/** Newest first, each run's earlier attempts after it. The API lists only the latest, which would hide every flake. */
export async function* githubRuns(
  link: GitHubRunLink | WorkflowLink,
  options: OpenOptions & { since?: number; last?: number },
): AsyncIterable<ListedRun> {
  const client = await createGitHubClient({ ...options, host: link.host });
  const listed = (run: Run): ListedRun => {
    const { url, id, job, attempt, startedAt, result } = factsOf(link, run);
    return known({ url, id, job, attempt, startedAt, result });
  };
  const earlierAttempts = ({ id, run_attempt: latest = 1 }: Run): Promise<Run>[] =>
    Array.from({ length: latest - 1 }, (_, index) =>
      findAttempt(client, { ...link, kind: 'github-run', run: String(id), attempt: latest - 1 - index }),
    );

  try {
    if (link.kind === 'github-run') return yield listed(await findAttempt(client, link));
    const workflow = link.workflow ? `/workflows/${encodeURIComponent(link.workflow)}` : '';
    const query = { ...link.filters, per_page: Math.max(1, Math.min(100, options.last ?? 100)) };
    const { since = 0 } = options;
    for await (const { data } of client.octokit.paginate.iterator<Run>(
      `GET ${actionsPath(link)}${workflow}/runs`,
      query,
    )) {
      for (const run of data) {
        if ((timeOf(run.run_started_at ?? run.created_at) ?? since) < since) continue;
        yield listed(run);
        yield* (await Promise.all(earlierAttempts(run))).map(listed);
      }
      if (data.some(({ created_at }) => (timeOf(created_at) ?? since) < since)) return;
    }
  } catch (error) {
    throw explainGitHubError(error, client);
  }
}
