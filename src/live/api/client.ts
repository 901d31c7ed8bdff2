import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { get as plainGet } from 'node:http';
import { get as secureGet } from 'node:https';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { pause } from '../clock.ts';
import type { Credentials } from './credentials.ts';
import { credentialsFor } from './credentials.ts';
import type { Access } from './kubeconfig.ts';

export type Query = Record<string, string | number | boolean | undefined>;
type Request = {
  query?: Query;
  accept?: string;
  signal?: AbortSignal;
  /** How long the answer may take to begin, and how long it may then pause. 0 is no limit. */
  answerLimit?: number;
  silenceLimit?: number;
};

/** A refusal by the API server, or with status 0, a failure to reach it. */
export class ApiError extends Error {
  override name = 'ApiError';
  readonly status: number;

  constructor(status: number, message: string, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof ApiError && statuses.includes(error.status);

/** The kubeconfig names a certificate, a token file or a plugin that is not there. */
export const lacksLocalFile = ({ cause }: Error): boolean =>
  (cause as NodeJS.ErrnoException | undefined)?.code === 'ENOENT';

const PATIENCE = 60_000;
const THROTTLED_ATTEMPTS = 5;

async function textOf(body: Readable): Promise<string> {
  return Buffer.concat(await body.toArray()).toString();
}

async function refusal(response: IncomingMessage): Promise<ApiError> {
  const text = await textOf(response);
  const status = response.statusCode ?? 0;
  try {
    return new ApiError(status, String(JSON.parse(text).message ?? response.statusMessage));
  } catch {
    return new ApiError(status, `${status} ${response.statusMessage}`);
  }
}

/** One cluster's API. It can only send GET, so nothing built on it changes a cluster. */
export class Client {
  readonly name: string;
  readonly server: string;
  readonly namespace: string;
  readonly #credentials: Credentials;
  readonly #stop = new AbortController();
  /** Aborts when the client is closed. */
  readonly signal: AbortSignal;

  constructor(access: Access, signal?: AbortSignal) {
    this.name = access.cluster.name;
    this.server = access.cluster.server;
    this.namespace = access.namespace;
    this.#credentials = credentialsFor(access);
    this.signal = this.#stop.signal;
    setMaxListeners(0, this.signal);
    if (signal?.aborted) this.close();
    else signal?.addEventListener('abort', () => this.close(), { signal: this.signal });
  }

  async json<Body>(path: string, request?: Request): Promise<Body> {
    return JSON.parse(await textOf(await this.open(path, request)));
  }

  /** The body of a successful answer. */
  async open(path: string, request: Request = {}): Promise<Readable> {
    for (let attempt = 1; ; attempt++) {
      const response = await this.#send(path, request).catch((error: NodeJS.ErrnoException) => {
        throw new ApiError(0, `cannot reach ${this.server}: ${error.message.trim() || error.code}`, { cause: error });
      });
      if (response.statusCode === 200) {
        return response.headers['content-encoding'] ? pipeline(response, createGunzip(), () => {}) : response;
      }
      const error = await refusal(response);
      if (error.status !== 429 || attempt === THROTTLED_ATTEMPTS) throw error;
      await pause(1000 * Math.min(10, Number(response.headers['retry-after']) || 1), request.signal ?? this.signal);
    }
  }

  close(): void {
    this.#stop.abort();
    this.#credentials.close();
  }

  async #send(path: string, request: Request): Promise<IncomingMessage> {
    const { query = {}, accept = 'application/json, */*', signal = this.signal } = request;
    const url = new URL(this.server + path);
    for (const [key, value] of Object.entries(query)) if (value) url.searchParams.set(key, String(value));
    const options = await this.#credentials.options();
    signal.throwIfAborted();
    // On this machine compressing costs more than it saves, and in a stream it would hold lines back.
    const compress = !/^(127\.|localhost$|\[::1\])/.test(url.hostname) && !query.watch && !query.follow;
    const headers = {
      ...options.headers,
      accept,
      'user-agent': 'flaketrace',
      ...(compress && { 'accept-encoding': 'gzip' }),
    };
    return new Promise((resolve, reject) => {
      const get = url.protocol === 'http:' ? plainGet : secureGet;
      const sent = get(url, { ...options, headers, signal, timeout: request.answerLimit ?? PATIENCE }, (response) => {
        sent.setTimeout(request.silenceLimit ?? PATIENCE);
        resolve(response);
      });
      sent.on('timeout', () => sent.destroy(new Error('no answer'))).on('error', reject);
    });
  }
}
