import { textOf } from '../http/http.ts';
import { InputError } from '../input-error.ts';
import type { BucketPath, ProwRunLink } from '../links.ts';
import { parseBucketPath } from '../links.ts';
import { known } from '../remote/hosted.ts';
import type { HostedRun } from '../source.ts';
import type { Storage } from './bucket.ts';
import { encodePath } from './bucket.ts';

const KUBERNETES_BUCKETS = ['kubernetes-ci-logs', 'kubernetes-jenkins'];
const SNOWFLAKE_EPOCH = 1288834974657n;

export const isSnowflake = (id: string): boolean => /^\d{19}$/.test(id);
export const snowflakeAt = (time: number): string => String((BigInt(Math.floor(time)) - SNOWFLAKE_EPOCH) << 22n);
export const createdAt = (id: string): number | undefined =>
  isSnowflake(id) ? Number((BigInt(id) >> 22n) + SNOWFLAKE_EPOCH) : undefined;

/** The run's page, if the Prow that shows this bucket is known. */
export function runPage({ bucket, path, deck }: BucketPath): string | undefined {
  const site = deck ?? (KUBERNETES_BUCKETS.includes(bucket) ? 'https://prow.k8s.io' : undefined);
  return site && `${site}/view/gs/${bucket}/${encodePath(path)}`;
}

type Stamp = { timestamp?: unknown; passed?: unknown; result?: unknown };

function parseStamp(text: string | undefined): Stamp {
  try {
    return JSON.parse(text ?? '') ?? {};
  } catch {
    return {};
  }
}

function resultOf({ passed, result }: Stamp): HostedRun['result'] {
  if (/^aborted$/i.test(String(result))) return 'aborted';
  if (passed === true || /^success$/i.test(String(result))) return 'passed';
  return passed === false || result ? 'failed' : undefined;
}

/** What the path and the texts of started.json and finished.json say. The commit is left to the run's own files. */
export function factsOf(link: ProwRunLink, started?: string, finished?: string): HostedRun & { url: string } {
  const timeIn = ({ timestamp }: Stamp): number | undefined => Number(timestamp) * 1000 || undefined;
  const { job, id, pullRequest } = link;
  const end = parseStamp(finished);
  return known({
    system: 'prow',
    job,
    id,
    pullRequest,
    url: runPage(link) ?? `gs://${link.bucket}/${link.path}`,
    startedAt: timeIn(parseStamp(started)) ?? createdAt(id),
    finishedAt: timeIn(end),
    result: finished === undefined ? 'running' : resultOf(end),
  });
}

export function readSmallObject(storage: Storage, bucket: string, name: string): Promise<string | undefined> {
  return storage.send(storage.mediaUrl(bucket, name), {}, async (reply) =>
    reply.status === 404 ? undefined : textOf(reply),
  );
}

/** A presubmit's entry in its job's directory holds the address of the run. */
export async function followPointer(storage: Storage, { bucket, path, deck }: BucketPath): Promise<ProwRunLink> {
  const target = /^gs:\/\/(\S+)/.exec((await readSmallObject(storage, bucket, path)) ?? '')?.[1];
  const link = target === undefined ? undefined : parseBucketPath(target, deck);
  if (link?.kind !== 'prow-run') throw new InputError(`gs://${bucket}/${path} points at no run`);
  return link;
}
