import { PARALLEL_REQUESTS } from '../http/http.ts';
import { checkFileCount } from '../limits.ts';
import type { ListQuery, Page, Storage, StoredObject } from './bucket.ts';

const FIELDS = 'nextPageToken,items(name,size,generation,contentEncoding)';
const MOST_SPLITS = 3;

const byBytes = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** Every object under a prefix. Pages come only one after another, so a long listing is split into ranges of names. */
export async function listObjects(
  storage: Storage,
  bucket: string,
  prefix: string,
  onCount: (count: number) => void,
): Promise<StoredObject[]> {
  const objects = new Map<string, StoredObject>();

  const page = async (query: ListQuery): Promise<Page> => {
    const reply = await storage.list(bucket, { prefix, fields: FIELDS, ...query });
    for (const object of reply.items ?? []) objects.set(object.name, object);
    checkFileCount(objects.size);
    onCount(objects.size);
    return reply;
  };

  /** The folders that come after `last`, at each level above it: the places where the rest can be cut. */
  const cutsAfter = async (last: string, endOffset: string | undefined): Promise<string[]> => {
    const ancestors = [...last.matchAll(/\//g)].map(({ index }) => last.slice(0, index + 1));
    const query = { delimiter: '/', startOffset: last, endOffset, fields: 'prefixes' };
    const levels = ancestors.filter((folder) => folder.length >= prefix.length);
    const replies = await Promise.all(levels.map((folder) => storage.list(bucket, { ...query, prefix: folder })));
    const folders = replies.flatMap(({ prefixes = [] }) => prefixes).filter((folder) => byBytes(folder, last) > 0);
    const step = Math.ceil(folders.length / (PARALLEL_REQUESTS - 1));
    return folders.sort(byBytes).filter((_, index) => index % step === step - 1);
  };

  const listRange = async (
    startOffset: string | undefined,
    endOffset: string | undefined,
    depth: number,
  ): Promise<void> => {
    let reply = await page({ startOffset, endOffset });
    // A range that was just cut usually ends on its second page, which is quicker than cutting it again.
    let pagesBeforeSplit = depth === 0 ? 0 : 1;
    while (reply.nextPageToken) {
      const last = reply.items?.at(-1)?.name;
      const cuts = last && pagesBeforeSplit-- === 0 && depth < MOST_SPLITS ? await cutsAfter(last, endOffset) : [];
      if (cuts.length > 0) {
        await Promise.all([last, ...cuts].map((from, index) => listRange(from, cuts[index] ?? endOffset, depth + 1)));
        return;
      }
      reply = await page({ startOffset, endOffset, pageToken: reply.nextPageToken });
    }
  };

  await listRange(undefined, undefined, 0);
  return [...objects.values()];
}
