import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Chunks } from '../chunks.ts';
import { collect } from '../chunks.ts';
import { inflate } from '../inflate.ts';
import { formatBytes, LARGEST_WHOLE_FILE } from '../limits.ts';
import type { OpenOptions } from '../source.ts';
import { dispatcherFor } from './proxy.ts';
import type { Headers } from './retry.ts';
import { backoff, codeOf, HttpError, isTransient, MOST_ATTEMPTS, retryDelay, statusError } from './retry.ts';

export const PARALLEL_REQUESTS = 32;
const MOST_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
// Google's APIs compress a reply only for a user agent that holds the word gzip.
const USUAL_HEADERS = { 'user-agent': 'flaketrace (gzip)', 'accept-encoding': 'gzip' };

/** Header names are in lower case. */
export type Request = { method?: string; headers?: Headers; body?: string; signal?: AbortSignal | null };

/** `url` is where the redirects ended. `body` is as sent, so it may be gzip. */
export type Reply = { url: URL; status: number; headers: Headers; body: Chunks };

export type Http = {
  /** `consume` gets the final reply, whatever its status, and runs again if the body is cut short. */
  send<T>(url: string | URL, request: Request, consume: (reply: Reply) => Promise<T>): Promise<T>;
  /** Like the global `fetch`, for replies that fit in memory. Throws `HttpError` only when no reply comes. */
  fetch(url: string | URL, request?: Request): Promise<Response>;
};

/** A client that honours the proxy variables, bounds its parallelism, and retries what is transient. */
export function createHttp({ env = process.env, signal: closing, onProgress }: OpenOptions = {}): Http {
  const limit = pLimit(PARALLEL_REQUESTS);

  async function follow<T>(first: URL, request: Request, consume: (reply: Reply) => Promise<T>): Promise<T> {
    const dispatcher = await dispatcherFor(env);
    let { method = 'GET', body, signal } = request;
    let headers: Headers = { ...USUAL_HEADERS, ...request.headers };
    let url = first;
    for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
      const path = url.pathname + url.search;
      const sent = await dispatcher.request({ origin: url.origin, path, method, headers, body, signal });
      const replied = Object.fromEntries(Object.entries(sent.headers).map(([name, value]) => [name, String(value)]));
      try {
        const reply = { url, status: sent.statusCode, headers: replied, body: sent.body };
        if (!REDIRECTS.includes(reply.status) || !replied.location) return await consume(reply);
      } finally {
        // A short body is drained, which keeps its connection. A long one is cut off.
        sent.body.dump().catch(() => {});
      }
      const next = new URL(replied.location, url);
      if (next.protocol !== 'https:' && next.protocol !== url.protocol) {
        throw new HttpError(`${url.host} redirects to an address that is not HTTPS`);
      }
      if (next.origin !== url.origin) headers = { ...headers, authorization: undefined, cookie: undefined };
      if (sent.statusCode === 303 && method !== 'HEAD') [method, body] = ['GET', undefined];
      url = next;
    }
    throw new HttpError(`${first.host} redirects more than ${MOST_REDIRECTS} times`);
  }

  async function persist<T>(url: URL, request: Request, consume: (reply: Reply) => Promise<T>): Promise<T> {
    const signal = request.signal && closing ? AbortSignal.any([request.signal, closing]) : (request.signal ?? closing);
    if (signal) setMaxListeners(0, signal);
    const repeatable = ['GET', 'HEAD'].includes(request.method ?? 'GET');
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      const outcome = await follow(url, { ...request, signal }, async (reply) => {
        const wait = retryDelay(reply.status, reply.headers, attempt, repeatable);
        return wait === undefined ? { value: await consume(reply) } : { wait };
      }).catch((error: unknown) => {
        signal?.throwIfAborted();
        if (repeatable && isTransient(error) && attempt < MOST_ATTEMPTS) return { wait: backoff(attempt) };
        throw networkError(url, error);
      });
      if (outcome.wait === undefined) return outcome.value;
      if (outcome.wait > 2000) onProgress?.(`Waiting ${Math.round(outcome.wait / 1000)}s, as ${url.host} asks`);
      await sleep(outcome.wait, undefined, { signal });
    }
  }

  const send: Http['send'] = (url, request, consume) => limit(() => persist(new URL(url), request, consume));
  return { send, fetch: (url, request = {}) => send(url, request, (reply) => asResponse(reply, request)) };
}

function networkError(url: URL, error: unknown): unknown {
  const code = codeOf(error);
  if (/CERT|SIGNATURE/.test(code)) {
    return new HttpError(`the certificate of ${url.host} is not trusted (${code}); see NODE_EXTRA_CA_CERTS`);
  }
  if (!isTransient(error) && !/^(?:ENOTFOUND|UND_ERR|ERR_SSL|ERR_TLS)/.test(code)) return error;
  return new HttpError(`no whole reply came from ${url.host} (${code}); check the network and HTTPS_PROXY`);
}

export const decodedBody = ({ headers, body }: Reply): Chunks =>
  headers['content-encoding'] === 'gzip' ? inflate(body, 'gzip') : body;

async function* bounded(reply: Reply): Chunks {
  let bytes = 0;
  for await (const chunk of decodedBody(reply)) {
    bytes += chunk.length;
    if (bytes > LARGEST_WHOLE_FILE) {
      throw new HttpError(`${reply.url.host} sent more than the limit of ${formatBytes(LARGEST_WHOLE_FILE)}`);
    }
    yield chunk;
  }
}

async function asResponse(reply: Reply, request: Request): Promise<Response> {
  const empty = request.method === 'HEAD' || [204, 205, 304].includes(reply.status);
  const body = empty ? null : new Uint8Array(await collect(bounded(reply)));
  const response = new Response(body, { status: reply.status, headers: reply.headers as Record<string, string> });
  return Object.defineProperty(response, 'url', { value: reply.url.href });
}

export function expectSuccess(reply: Reply): void {
  if (reply.status !== 200 && reply.status !== 206) throw statusError(reply.url, reply.status, reply.headers);
}

export async function textOf(reply: Reply): Promise<string> {
  expectSuccess(reply);
  return new TextDecoder().decode(await collect(bounded(reply)));
}

export async function jsonOf<T>(reply: Reply): Promise<T> {
  const text = await textOf(reply);
  try {
    return JSON.parse(text);
  } catch {
    throw new HttpError(`${reply.url.host} did not answer in JSON; it may want a sign-in`, reply.status);
  }
}
