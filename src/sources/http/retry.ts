export type Headers = Record<string, string | undefined>;

export const MOST_ATTEMPTS = 4;
const LONGEST_WAIT = 60_000;
const TRANSIENT_STATUSES = [408, 500, 502, 503, 504];
const TRANSIENT_CODES =
  /^(?:ECONN|EPIPE|ETIMEDOUT|EAI_AGAIN|E(?:NET|HOST)UNREACH|HPE_|UND_ERR_(?:SOCKET|RES_|\w+_TIMEOUT))/;

/** A request that failed for good. Its message is one line, and names no more of the address than the host. */
export class HttpError extends Error {
  override name = 'HttpError';
  /** Absent when no reply came. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

export const backoff = (attempt: number): number => 125 * 2 ** attempt * (0.75 + Math.random() / 2);

export const codeOf = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code ?? '');

export const isTransient = (error: unknown): boolean => TRANSIENT_CODES.test(codeOf(error));

function requestedWait(headers: Headers): number | undefined {
  const after = headers['retry-after'];
  const reset = headers['x-ratelimit-remaining'] === '0' ? headers['x-ratelimit-reset'] : undefined;
  const now = Date.parse(headers.date ?? '') || Date.now();
  const wait = after
    ? /^\d+$/.test(after)
      ? Number(after) * 1000
      : Date.parse(after) - now
    : Number(reset) * 1000 - now;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** How long to wait before asking again, or undefined if this reply is final. */
export function retryDelay(status: number, headers: Headers, attempt: number, repeatable: boolean): number | undefined {
  const requested = requestedWait(headers);
  // GitHub signals a rate limit with 403 too. A request that was limited had no effect, so any method may repeat.
  const limited = status === 429 || (status === 403 && requested !== undefined);
  if (!limited && !(repeatable && TRANSIENT_STATUSES.includes(status))) return undefined;
  const wait = Math.max(requested ?? 0, backoff(attempt));
  return attempt < MOST_ATTEMPTS && wait <= LONGEST_WAIT ? wait : undefined;
}

/** The error for a reply that is not the one wanted. */
export function statusError(url: URL, status: number, headers: Headers): HttpError {
  const wait = status === 403 || status === 429 ? requestedWait(headers) : undefined;
  if (wait === undefined && status !== 429) return new HttpError(`${url.host} answered HTTP ${status}`, status);
  const when = wait ? `in ${Math.ceil(wait / 60_000)} min` : 'later';
  return new HttpError(`the rate limit of ${url.host} is used up; try again ${when}`, 429);
}

export const statusOf = (error: unknown): number | undefined => (error instanceof HttpError ? error.status : undefined);
