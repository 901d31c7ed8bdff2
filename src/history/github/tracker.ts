// Requests about one GitHub repository.
import { reasonOf } from '../../sources/files.ts';
import type { GitHubClient } from '../../sources/github/client.ts';
import { createGitHubClient, explainGitHubError } from '../../sources/github/client.ts';
import { InputError } from '../../sources/input-error.ts';
import { parseRepository } from './repository-name.ts';

export type Tracker = { client: GitHubClient; owner: string; repo: string };

const PAGE_SIZE = 100;
const MOST_PAGES = 10;

export async function openTracker(repository: string, env?: NodeJS.ProcessEnv): Promise<Tracker> {
  const { host, owner, repo } = parseRepository(repository);
  return { client: await createGitHubClient({ host, env }), owner, repo };
}

export async function request<Data>(
  { client, owner, repo }: Tracker,
  route: string,
  parameters: Record<string, unknown> = {},
): Promise<Data> {
  const [method, path] = route.split(' ');
  try {
    return (await client.octokit.request(`${method} /repos/{owner}/{repo}${path}`, { owner, repo, ...parameters }))
      .data;
  } catch (error) {
    const action = method === 'GET' ? 'read' : 'write to the issues of';
    throw new InputError(`Cannot ${action} ${owner}/${repo}: ${reasonOf(explainGitHubError(error, client))}`, {
      cause: error,
    });
  }
}

/** The first thousand items of a list. */
export async function requestPages<Item>(
  tracker: Tracker,
  route: string,
  parameters: Record<string, unknown>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = 1; page <= MOST_PAGES && items.length === (page - 1) * PAGE_SIZE; page++)
    items.push(...(await request<Item[]>(tracker, route, { ...parameters, per_page: PAGE_SIZE, page })));
  return items;
}
