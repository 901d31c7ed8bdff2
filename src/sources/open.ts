import { unpackNested } from './archives/unpack.ts';
import type { Opening } from './files.ts';
import { cleanUp, reasonOf, sourceOf } from './files.ts';
import { InputError } from './input-error.ts';
import { isLink, shownLink } from './links.ts';
import { listLocal } from './local/open-local.ts';
import type { OpenOptions, Source } from './source.ts';
import { Spool } from './spool.ts';

/** Opens a folder, an archive, a single file, `-` for stdin, or a link to a CI service. The caller closes it. */
export async function openSource(name: string, options: OpenOptions = {}): Promise<Source> {
  const { onProgress, signal, env } = options;
  const spool = new Spool();
  const opening: Opening = { onProgress, signal, env, warnings: [], spool, cleanups: [() => spool.close()] };
  const shown = isLink(name) ? shownLink(name) : name;
  try {
    const { files, ...hosted } = isLink(name)
      ? await (await import('./remote/open-link.ts')).openLink(name, opening)
      : { files: await listLocal(name, opening) };
    await unpackNested(files, opening);
    return { ...sourceOf(shown, files, opening), ...hosted };
  } catch (error) {
    await cleanUp(opening);
    signal?.throwIfAborted();
    throw new InputError(`Cannot read ${shown}: ${reasonOf(error)}`, { cause: error });
  }
}
