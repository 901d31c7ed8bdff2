import { unpackNested } from './archives/unpack.ts';
import type { Opening } from './files.ts';
import { reasonOf, sourceOf } from './files.ts';
import { InputError } from './input-error.ts';
import { listLocal } from './local/open-local.ts';
import type { OpenOptions, Source } from './source.ts';
import { Spool } from './spool.ts';

/** Opens a folder, an archive, a single file, or `-` for stdin. The caller closes it. */
export async function openSource(name: string, options: OpenOptions = {}): Promise<Source> {
  const opening: Opening = { ...options, warnings: [], spool: new Spool() };
  try {
    const files = await listLocal(name, opening);
    await unpackNested(files, opening);
    return sourceOf(name, files, opening);
  } catch (error) {
    opening.spool.close();
    options.signal?.throwIfAborted();
    throw new InputError(`Cannot read ${name}: ${reasonOf(error)}`, { cause: error });
  }
}
