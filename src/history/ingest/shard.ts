import { InputError } from '../../sources/input-error.ts';
import { hashOf } from '../signature/signature.ts';

/** `index` counts from 0, as an Indexed Job's does. */
export type Shard = { index: number; count: number };

/** `i/n`, or `n` alone in a Pod of an Indexed Job. */
export function parseShard(text: string, env: NodeJS.ProcessEnv): Shard {
  const [, index = env.JOB_COMPLETION_INDEX, count] = /^(?:(\d+)\/|\/)?(\d+)$/.exec(text) ?? [];
  if (count === undefined) throw new InputError(`--shard takes i/n, such as 0/4, not "${text}"`);
  if (!index || !/^\d+$/.test(index))
    throw new InputError(
      `--shard ${text} needs JOB_COMPLETION_INDEX, which an Indexed Job sets. Elsewhere, give i/${count}.`,
    );
  if (Number(index) >= Number(count))
    throw new InputError(`There is no shard ${index} of ${count}: shards count from 0.`);
  return { index: Number(index), count: Number(count) };
}

/** By name and not by position, so that shards which list the runs at different times still agree. */
const bucketOf = (name: string, count: number): number => Number.parseInt(hashOf(name).slice(0, 8), 16) % count;

export const isInShard = (name: string, shard: Shard | undefined): boolean =>
  !shard || bucketOf(name, shard.count) === shard.index;
