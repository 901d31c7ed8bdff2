import { createHttp, jsonOf } from '../http/http.ts';
import { statusOf } from '../http/retry.ts';
import { InputError } from '../input-error.ts';
import type { BucketLink, ProwJobLink, ProwRunLink, TestGridLink } from '../links.ts';
import { parseBucketPath } from '../links.ts';
import type { ListedRun } from '../remote/hosted.ts';
import { known } from '../remote/hosted.ts';
import type { OpenOptions } from '../source.ts';
import type { Page, Storage } from './bucket.ts';
import { openStorage } from './bucket.ts';
import { createdAt, factsOf, followPointer, isSnowflake, readSmallObject, snowflakeAt } from './run-facts.ts';

const DAY = 86_400_000;
const BATCH = 32;

/** A tab is not named for its job, but its table says where the job's runs are. */
async function jobOfTab({ origin, dashboard, tab }: TestGridLink, options: OpenOptions): Promise<ProwJobLink> {
  const url = `${origin}/${dashboard}/table?tab=${encodeURIComponent(tab)}&width=5&exclude-non-failed-tests=`;
  const table = await createHttp(options)
    .send(url, {}, jsonOf<{ query?: unknown } | null>)
    .catch((error: unknown) => {
      if (![200, 400, 404].includes(statusOf(error) ?? 0)) throw error;
    });
  const job = typeof table?.query === 'string' ? parseBucketPath(table.query.split(',')[0] ?? '') : undefined;
  if (job?.kind === 'prow-job') return job;
  throw new InputError('TestGrid has no such tab; dashboards get renamed, so copy the link afresh');
}

const idsIn = ({ items = [], prefixes = [] }: Page): string[] =>
  [...prefixes, ...items.map(({ name }) => name)].flatMap((name) => /\/(\d+)(?:\/|\.txt)$/.exec(name)?.[1] ?? []);

const newestFirst = (ids: string[]): string[] => [...new Set(ids)].sort((a, b) => Number(BigInt(b) - BigInt(a)));

/** GCS lists oldest first. Where ids are snowflakes, which hold their time, the recent ones are asked for first. */
async function* buildIds(storage: Storage, { bucket, path }: ProwJobLink): AsyncIterable<string[]> {
  const query = { prefix: `${path}/`, delimiter: '/', fields: 'nextPageToken,prefixes,items(name)' };
  const listBetween = async (startOffset?: string, endOffset?: string, first?: Page): Promise<string[]> => {
    let page = first ?? (await storage.list(bucket, { ...query, startOffset, endOffset }));
    const ids = idsIn(page);
    while (page.nextPageToken) {
      page = await storage.list(bucket, { ...query, startOffset, endOffset, pageToken: page.nextPageToken });
      ids.push(...idsIn(page));
    }
    return newestFirst(ids);
  };
  const first = await storage.list(bucket, query);
  if (!first.nextPageToken && idsIn(first).length === 0) {
    throw new InputError(`there are no runs at gs://${bucket}/${path}; check the job's name`);
  }
  if (!first.nextPageToken || !idsIn(first).every(isSnowflake))
    return yield await listBetween(undefined, undefined, first);
  let end: string | undefined;
  for (const days of [2, 8, 32, undefined]) {
    const start = days === undefined ? undefined : query.prefix + snowflakeAt(Date.now() - days * DAY);
    yield await listBetween(start, end);
    end = start;
  }
}

async function describe(storage: Storage, link: ProwRunLink): Promise<ListedRun> {
  const { bucket, path, id, job } = link;
  const [started, finished] = await Promise.all([
    isSnowflake(id) ? undefined : readSmallObject(storage, bucket, `${path}/started.json`),
    readSmallObject(storage, bucket, `${path}/finished.json`),
  ]);
  const { url, startedAt, result } = factsOf(link, started, finished);
  return known({ url, id, job, startedAt, result });
}

/** Newest first. Runs are looked at a batch at a time, so that a caller that stops early has asked for little. */
export async function* prowRuns(
  named: BucketLink | TestGridLink,
  options: OpenOptions & { since?: number; last?: number },
): AsyncIterable<ListedRun> {
  const storage = openStorage(options);
  const link = named.kind === 'testgrid-tab' ? await jobOfTab(named, options) : named;
  if (link.kind === 'bucket-folder') throw new InputError('it names neither a Prow run nor a job');
  if (link.kind === 'prow-run') return yield await describe(storage, link);
  if (link.kind === 'prow-pointer') return yield await describe(storage, await followPointer(storage, link));

  const runWithId = async (id: string): Promise<ListedRun[]> => {
    const { bucket, path, deck } = link;
    const entry = /(?:^|\/)pr-logs\/directory\//.test(path) ? `${id}.txt` : id;
    const found = parseBucketPath(`${bucket}/${path}/${entry}`, deck);
    try {
      const run = found.kind === 'prow-pointer' ? await followPointer(storage, found) : found;
      return run.kind === 'prow-run' ? [await describe(storage, run)] : [];
    } catch (error) {
      // One bad pointer does not hide the job's other runs.
      if (error instanceof InputError) return [];
      throw error;
    }
  };
  const { since = 0, last = BATCH } = options;
  const batch = Math.max(1, Math.min(BATCH, last));
  for await (const ids of buildIds(storage, link)) {
    const recent = ids.filter((id) => (createdAt(id) ?? since) >= since);
    for (let at = 0; at < recent.length; at += batch) {
      const runs = (await Promise.all(recent.slice(at, at + batch).map(runWithId))).flat();
      yield* runs;
      if (runs.some(({ startedAt = since }) => startedAt < since)) return;
    }
    if (recent.length < ids.length) return;
  }
}
