import { execFile } from 'node:child_process';
import type { Http, Reply, Request } from './http.ts';
import { statusOf } from './retry.ts';

/** The token that a command such as `gh auth token` prints, if it is installed and signed in. */
export function tokenFromCommand(
  [command = '', ...args]: string[],
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(command, args, { env, timeout: 20_000 }, (error, stdout) =>
      resolve((!error && stdout.trim()) || undefined),
    );
  });
}

/** Azure DevOps answers a refused request with 203 and a sign-in page. */
export const isRefusal = (error: unknown): boolean => [203, 401, 403].includes(statusOf(error) ?? 0);

/**
 * Asks without credentials until it is refused, since a stale token would lock a user out of a public run.
 * `consume` has to throw on a refusal, as `expectSuccess` does.
 */
export function sendWithCredentials(
  http: Http,
  belongsTo: (url: URL) => boolean,
  findAuthorization: () => Promise<string | undefined>,
): Http['send'] {
  let found: Promise<string | undefined> | undefined;
  return async <T>(url: string | URL, request: Request, consume: (reply: Reply) => Promise<T>): Promise<T> => {
    if (!belongsTo(new URL(url))) return http.send(url, request, consume);
    const sendAs = (authorization?: string): Promise<T> =>
      http.send(url, { ...request, headers: { ...request.headers, authorization } }, consume);
    if (found) return sendAs(await found);
    return sendAs().catch(async (error: unknown) => {
      if (!isRefusal(error)) throw error;
      found ??= findAuthorization();
      const authorization = await found;
      if (!authorization) throw error;
      return sendAs(authorization);
    });
  };
}
