import type { Chunks } from '../chunks.ts';
import { collect, slice } from '../chunks.ts';
import type { Files, Opening, StoredFile } from '../files.ts';
import { reasonOf } from '../files.ts';
import { DamagedError, inflate, isGzip } from '../inflate.ts';
import { InputError } from '../input-error.ts';
import { checkFileCount, DEEPEST_ARCHIVE, expansionMeter, formatBytes } from '../limits.ts';
import type { ReadHint } from '../source.ts';

const HEAD_BYTES = 512;
const PACKED_HEAD_BYTES = 4096;
const ARCHIVE_NAME = /\.(?:zip|tar|tgz|tar\.gz)$/i;
const OTHER_FORMATS = { xz: 'fd377a585a00', zstd: '28b52ffd', bzip2: '425a683931', '7z': '377abcaf271c' };

export function chargeDownload(bytes: number, opening: Opening): void {
  if (opening.unpackBudget === undefined) return;
  if (bytes > opening.unpackBudget) {
    const why = `its ${formatBytes(bytes)} are past the limit for a run's archives that must be downloaded to be listed`;
    throw new InputError(`${why}; download it and name the file`);
  }
  opening.unpackBudget -= bytes;
}

/** An archive's members under `prefix`, or undefined if the content is no archive. */
export async function unpack(
  name: string,
  file: StoredFile,
  prefix: string,
  opening: Opening,
): Promise<Files | undefined> {
  const stored = await collect(slice(file.read({ bytes: HEAD_BYTES }), 0, HEAD_BYTES));
  const magic = stored.toString('hex', 0, 6);
  if (magic.startsWith('504b0304') || magic.startsWith('504b0506')) return unzip(file, prefix, opening);
  const [other] = Object.entries(OTHER_FORMATS).find(([, start]) => magic.startsWith(start)) ?? [];
  if (other) throw new InputError(`it is packed with ${other}; unpack it first`);

  const content = (hint?: ReadHint): Chunks => (isGzip(stored) ? inflate(file.read(hint), 'gzip') : file.read(hint));
  const head = isGzip(stored)
    ? await collect(slice(content({ bytes: PACKED_HEAD_BYTES }), 0, HEAD_BYTES)).catch(unlessDamaged)
    : stored;
  if (!/^ustar(?:\0| {2}\0)/.test(head?.toString('latin1', 257, 265) ?? '')) return undefined;
  chargeDownload(file.size() ?? 0, opening);
  const meter = file.meter ?? expansionMeter(file.size() ?? Number.POSITIVE_INFINITY);
  opening.onProgress?.(`Unpacking ${name}`);
  return (await import('./tar.ts')).listTar(content(), name, prefix, opening, meter);
}

function unlessDamaged(error: unknown): undefined {
  if (!(error instanceof DamagedError)) throw error;
}

async function unzip(file: StoredFile, prefix: string, opening: Opening): Promise<Files> {
  if (!file.seekable) chargeDownload(file.size() ?? 0, opening);
  const [{ listZip }, bytes] = await Promise.all([
    import('./zip.ts'),
    file.seekable?.() ?? opening.spool.keep(file.read()),
  ]);
  return listZip(bytes, prefix, opening, file.meter ?? expansionMeter(bytes.size));
}

/** The members of a file that proves to be an archive, whatever its name, or else that one file. */
export async function unpackOrKeep(name: string, file: StoredFile, opening: Opening): Promise<Files> {
  return (await unpack(name, file, '', opening)) ?? new Map([[name, file]]);
}

/** Replaces each archive among the files with its members, at `<archive>/<member>`. */
export async function unpackNested(files: Files, opening: Opening, found: Files = files, depth = 1): Promise<void> {
  const archives = [...found.keys()].filter((path) => ARCHIVE_NAME.test(path));
  // Smallest first, so that one image or binary does not use up the budget.
  archives.sort((a, b) => (found.get(a)?.size() ?? 0) - (found.get(b)?.size() ?? 0));
  const unpackOne = async (path: string): Promise<void> => {
    try {
      if (depth > DEEPEST_ARCHIVE) throw new InputError(`it is nested past the limit of ${DEEPEST_ARCHIVE} archives`);
      const file = found.get(path);
      const members = file && (await unpack(path, file, `${path}/`, opening));
      if (!members) return;
      checkFileCount(files.size + members.size);
      files.delete(path);
      for (const [member, stored] of members) files.set(member, stored);
      await unpackNested(files, opening, members, depth + 1);
    } catch (error) {
      opening.signal?.throwIfAborted();
      files.delete(path);
      opening.warnings.push({ path, message: `Could not be unpacked: ${reasonOf(error)}` });
    }
  };
  const worker = async (): Promise<void> => {
    for (let path = archives.shift(); path !== undefined; path = archives.shift()) await unpackOne(path);
  };
  await Promise.all(Array.from({ length: Math.min(8, archives.length) }, worker));
}
