import { Octokit } from '@octokit/core';
import type { PaginateInterface } from '@octokit/plugin-paginate-rest';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { tokenFromCommand } from '../http/credentials.ts';
import type { Http, Request } from '../http/http.ts';
import { createHttp } from '../http/http.ts';
import { HttpError, statusError } from '../http/retry.ts';
import type { OpenOptions } from '../source.ts';

export type GitHubClient = {
  octokit: Octokit & { paginate: PaginateInterface };
  apiUrl: string;
  hasToken: boolean;
  /** For downloads. It adds the token for the API's own host only. */
  send: Http['send'];
};

const siteOf = (apiUrl: string): string => new URL(apiUrl).host.replace(/^api\./, '');

function apiUrlOf(host: string, env: NodeJS.ProcessEnv): string {
  const configured = env.GITHUB_API_URL?.replace(/(?<!\/)\/+$/, '');
  if (configured && (host === 'github.com' || siteOf(configured) === host)) return configured;
  return host === 'github.com' || host.endsWith('.ghe.com') ? `https://api.${host}` : `https://${host}/api/v3`;
}

/** A link may name any host, so a token from the environment goes only to a host that the environment names. */
async function findToken(apiUrl: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const site = siteOf(apiUrl);
  const isDefault = site === siteOf(env.GITHUB_API_URL || 'https://api.github.com');
  const { GH_ENTERPRISE_TOKEN, GITHUB_ENTERPRISE_TOKEN, GH_TOKEN, GITHUB_TOKEN, ...withoutTokens } = env;
  const token =
    (site === env.GH_HOST && (GH_ENTERPRISE_TOKEN || GITHUB_ENTERPRISE_TOKEN)) ||
    (isDefault && (GH_TOKEN || GITHUB_TOKEN));
  return token ? token.trim() : tokenFromCommand(['gh', 'auth', 'token', '--hostname', site], withoutTokens);
}

/** Octokit with the user's token, endpoint and proxy, and bounded retries. `host` is that of a link, if any. */
export async function createGitHubClient(options: OpenOptions & { host?: string } = {}): Promise<GitHubClient> {
  const { env = process.env, host = 'github.com' } = options;
  const apiUrl = apiUrlOf(host, env);
  const token = await findToken(apiUrl, env);
  const http = createHttp(options);
  const signed = (url: string | URL, request: Request): Request => {
    if (new URL(url).origin !== new URL(apiUrl).origin) return request;
    const authorization = token && `Bearer ${token}`;
    return { ...request, headers: { 'x-github-api-version': '2022-11-28', ...request.headers, authorization } };
  };
  const fetch = (url: string, request: Request): Promise<Response> => http.fetch(url, signed(url, request));
  const silent = { debug(): void {}, info(): void {}, warn(): void {}, error(): void {} };
  return {
    octokit: new (Octokit.plugin(paginateRest))({
      baseUrl: apiUrl,
      userAgent: 'flaketrace',
      request: { fetch, log: silent },
    }),
    apiUrl,
    hasToken: token !== undefined,
    send: (url, request, consume) => http.send(url, signed(url, request), consume),
  };
}

/** An error of Octokit's or of a download, as one line that says what to do. */
export function explainGitHubError(error: unknown, { apiUrl, hasToken }: GitHubClient): unknown {
  const { response, cause } = error as {
    response?: { status: number; headers: Record<string, string> };
    cause?: unknown;
  };
  // A secondary rate limit may be a 403 that only its message tells from a refusal.
  const limited = /rate limit/i.test(String(error));
  const failure = response
    ? statusError(new URL(apiUrl), limited ? 429 : response.status, response.headers)
    : (cause ?? error);
  if (!(failure instanceof HttpError)) return failure;
  const getToken = 'set GITHUB_TOKEN or run `gh auth login`';
  const advice: Record<number, string> = hasToken
    ? {
        401: 'GitHub refused the token; renew it',
        403: 'the token may not read this; check its permissions',
        404: 'GitHub has no such thing, or the token cannot see it; check the link',
      }
    : {
        401: `GitHub wants a token; ${getToken}`,
        403: `GitHub wants a token for logs and artifacts, even public ones; ${getToken}`,
        404: `GitHub has no such thing; check the link or, for a private repository, ${getToken}`,
        429: `${failure.message}, or ${getToken}`,
      };
  return new HttpError(advice[failure.status ?? 0] ?? failure.message, failure.status);
}
