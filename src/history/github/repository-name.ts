import { InputError } from '../../sources/input-error.ts';

/** `owner/name`, or a repository's address on GitHub or GitHub Enterprise. */
export function parseRepository(text: string): { host: string; owner: string; repo: string; home: string } {
  const [, host = 'github.com', owner, repo] =
    /^(?:https:\/\/([\w.:-]+)\/|github\.com\/)?(\w[\w.-]*)\/([\w.-]+?)(?:\.git)?\/?$/.exec(text) ?? [];
  if (!owner || !repo) throw new InputError(`"${text}" is no GitHub repository. Give owner/name.`);
  return { host, owner, repo, home: `https://${host}/${owner}/${repo}` };
}

/** The address of the repository that a run names, if that is an `owner/name`. */
export const homeOf = (repository = ''): string | undefined =>
  /^[\w.-]+\/[\w.-]+$/.test(repository) ? `https://github.com/${repository}` : undefined;
