import { memberPath } from '../archives/member-path.ts';
import type { Chunks } from '../chunks.ts';
import { collect } from '../chunks.ts';
import type { Files, Opening, Seekable, StoredFile } from '../files.ts';
import { wholeOf } from '../files.ts';
import { inflate } from '../inflate.ts';
import { InputError } from '../input-error.ts';
import type { BucketLink } from '../links.ts';
import type { RunCache } from '../remote/cache.ts';
import { openRunCache } from '../remote/cache.ts';
import type { Hosted } from '../remote/hosted.ts';
import { NOT_FINISHED } from '../remote/hosted.ts';
import type { RemoteFile } from '../remote/ranged.ts';
import { rangedBytes } from '../remote/ranged.ts';
import type { ReadHint } from '../source.ts';
import type { Storage, StoredObject } from './bucket.ts';
import { encodePath, openStorage } from './bucket.ts';
import { listObjects } from './list-objects.ts';
import { factsOf, followPointer, runPage } from './run-facts.ts';

/** Prow's reporter adds prowjob.json and podinfo.json some time after finished.json. */
const SETTLED_AFTER = 10 * 60_000;

type Listing = { objects: StoredObject[]; isPrivate: boolean };
type Place = { storage: Storage; cache: RunCache; bucket: string };

/** A class, because a run makes one for each of its files. */
class BucketFile implements StoredFile {
  readonly #place: Place;
  readonly #object: StoredObject;
  readonly seekable: StoredFile['seekable'];

  constructor(place: Place, object: StoredObject) {
    this.#place = place;
    this.#object = object;
    if (object.contentEncoding !== 'gzip') this.seekable = async (): Promise<Seekable> => this.#stored();
  }

  #stored(): Seekable {
    const { storage, cache, bucket } = this.#place;
    const { name, size, generation, contentEncoding } = this.#object;
    // Asked for as gzip, such an object comes as it is stored. Otherwise GCS expands it and ignores any range.
    const encoding = contentEncoding === 'gzip' ? { 'accept-encoding': 'gzip' } : {};
    const get: RemoteFile['get'] = (headers, consume) =>
      storage.send(storage.mediaUrl(bucket, name), { headers: { ...headers, ...encoding } }, consume);
    return rangedBytes({ key: `${name} ${generation} ${size}`, cache, get }, Number(size));
  }

  read(hint?: ReadHint): Chunks {
    const stored = wholeOf(this.#stored()).read(hint);
    return this.seekable ? stored : inflate(stored, 'gzip');
  }

  size(): number {
    return Number(this.#object.size);
  }
}

async function list(storage: Storage, link: BucketLink, opening: Opening): Promise<Listing> {
  const { bucket, path } = link;
  const onCount = (count: number): void => opening.onProgress?.(`Listing ${path}: ${count} files`);
  let objects = await listObjects(storage, bucket, `${path}/`, onCount);
  if (objects.length === 0 && link.kind === 'bucket-folder') {
    const { items = [] } = await storage.list(bucket, { prefix: path, delimiter: '/' });
    objects = items.filter(({ name }) => name === path);
  }
  if (objects.length === 0) {
    throw new InputError(`there is nothing at gs://${bucket}/${path}; check the link, or the run may have expired`);
  }
  return { objects, isPrivate: storage.isPrivate() };
}

/** A Prow run, or any other folder or file in a bucket. */
export async function openProw(named: BucketLink, opening: Opening): Promise<Hosted> {
  const storage = openStorage(opening);
  const link = named.kind === 'prow-pointer' ? await followPointer(storage, named) : named;
  const { bucket, path } = link;
  const cache = openRunCache(`${storage.endpoint}/${bucket}/${path}`, opening);
  const cached = await cache.getJson<Listing>('listing');
  const listing = cached ?? (await list(storage, link, opening));

  const root = listing.objects[0]?.name === path ? path.slice(0, path.lastIndexOf('/') + 1) : `${path}/`;
  const place = { storage, cache, bucket };
  const files: Files = new Map();
  for (const object of listing.objects) {
    const relative = object.name.endsWith('/') ? undefined : memberPath('', object.name.slice(root.length), opening);
    if (relative !== undefined) files.set(relative, new BucketFile(place, object));
  }

  const page = link.kind === 'prow-run' ? runPage(link) : undefined;
  const site = listing.isPrivate ? 'https://storage.cloud.google.com' : storage.endpoint;
  const linkTo = (file: string, line: number): string => {
    if (page && /^[^/]*build-log\.txt$/.test(file)) return `${page}#1:${encodeURIComponent(`${file}:${line}`)}`;
    const archive =
      files.get(file) instanceof BucketFile ? undefined : /^.*?\.(?:zip|tar|tgz|tar\.gz)(?=\/)/i.exec(file);
    return `${site}/${bucket}/${encodePath(root + (archive?.[0] ?? file))}`;
  };
  if (link.kind !== 'prow-run') return { files, link: linkTo };

  const readStamp = async (name: string): Promise<string | undefined> => {
    const file = files.get(name);
    return file && collect(file.read()).then(String, () => '');
  };
  const run = factsOf(link, ...(await Promise.all([readStamp('started.json'), readStamp('finished.json')])));
  if (run.result === 'running') opening.warnings.push({ path: 'finished.json', message: NOT_FINISHED });
  if (!cached && run.finishedAt && Date.now() - run.finishedAt > SETTLED_AFTER) await cache.putJson('listing', listing);
  return { files, run, link: linkTo };
}
