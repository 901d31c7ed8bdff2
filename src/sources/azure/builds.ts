import { isRefusal, sendWithCredentials } from '../http/credentials.ts';
import type { Http } from '../http/http.ts';
import { createHttp, jsonOf } from '../http/http.ts';
import { HttpError, statusOf } from '../http/retry.ts';
import type { AzureLink } from '../links.ts';
import type { ListedRun } from '../remote/hosted.ts';
import { known, timeOf } from '../remote/hosted.ts';
import type { HostedRun, OpenOptions } from '../source.ts';

const AZURE_DEVOPS = /^https:\/\/(?:[\w-]+\.)*(?:dev\.azure|visualstudio)\.com$/;

export type Build = {
  status?: string;
  result?: string;
  definition?: { name?: string };
  repository?: { id?: string; name?: string };
  sourceBranch?: string;
  sourceVersion?: string;
  startTime?: string;
  finishTime?: string;
};

export type BuildApi = { send: Http['send']; url(path: string): string; json<T>(path: string): Promise<T> };

/** A link may name any host. A token goes only to Azure DevOps itself, or to the server that the environment names. */
export function ownsAzureToken({ origin }: URL, { SYSTEM_COLLECTIONURI: server = '' }: NodeJS.ProcessEnv): boolean {
  const configured = URL.canParse(server) ? new URL(server).origin : undefined;
  return configured && !AZURE_DEVOPS.test(configured) ? origin === configured : AZURE_DEVOPS.test(origin);
}

function authorizationIn({
  AZURE_DEVOPS_EXT_PAT: personal,
  SYSTEM_ACCESSTOKEN: job,
}: NodeJS.ProcessEnv): string | undefined {
  if (personal) return `Basic ${Buffer.from(`:${personal.trim()}`).toString('base64')}`;
  return job ? `Bearer ${job.trim()}` : undefined;
}

export function openBuildApi({ project, id }: AzureLink, options: OpenOptions): BuildApi {
  const { env = process.env } = options;
  const signed = sendWithCredentials(
    createHttp(options),
    (url) => ownsAzureToken(url, env),
    async () => authorizationIn(env),
  );
  // Without this header, a refusal is a redirect to a sign-in page.
  const send: Http['send'] = (url, { headers }, consume) =>
    signed(url, { headers: { ...headers, 'x-tfs-fedauthredirect': 'Suppress' } }, consume).catch((error: unknown) => {
      if (statusOf(error) === 404) throw new HttpError('Azure Pipelines does not have it; it may have expired', 404);
      if (!isRefusal(error)) throw error;
      throw new HttpError('the project is private; set AZURE_DEVOPS_EXT_PAT to a token that may read builds', 401);
    });
  const url = (path: string): string => `${project}/_apis/build/builds/${id}${path}?api-version=6.0`;
  // A build that has not started has no timeline, and answers 204.
  const json = <T>(path: string): Promise<T> =>
    send(url(path), { headers: { accept: 'application/json' } }, async (reply) =>
      reply.status === 204 ? ({} as T) : jsonOf<T>(reply),
    );
  return { send, url, json };
}

export const buildPage = ({ project, id }: AzureLink): string => `${project}/_build/results?buildId=${id}`;

export function resultOf(result: string | null | undefined): HostedRun['result'] {
  if (result === 'canceled' || result === 'abandoned') return 'aborted';
  return result === 'failed' ? 'failed' : result ? 'passed' : undefined;
}

export function factsOf(link: AzureLink, build: Build): HostedRun & { url: string; id: string; job: string } {
  const pullRequest = /^refs\/pull\/(\d+)\//.exec(build.sourceBranch ?? '')?.[1];
  return known({
    system: 'azure',
    job: build.definition?.name ?? 'build',
    id: link.id,
    attempt: link.attempt,
    url: buildPage(link) + (link.attempt ? `&attempt=${link.attempt}` : ''),
    repository: build.repository?.name ?? build.repository?.id,
    branch: pullRequest ? undefined : build.sourceBranch?.replace(/^refs\/heads\//, ''),
    commit: build.sourceVersion,
    pullRequest,
    startedAt: timeOf(build.startTime),
    finishedAt: timeOf(build.finishTime),
    result: build.status === 'completed' ? resultOf(build.result) : 'running',
  });
}

export async function* azureRuns(link: AzureLink, options: OpenOptions): AsyncIterable<ListedRun> {
  const { url, id, job, attempt, startedAt, result } = factsOf(link, await openBuildApi(link, options).json<Build>(''));
  yield known({
    url,
    id,
    job,
    attempt,
    startedAt,
    result,
  });
}
