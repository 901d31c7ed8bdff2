import type { Entry } from 'yauzl';
import yauzl from 'yauzl';
import type { Chunks } from '../chunks.ts';
import { collect, peek, slice } from '../chunks.ts';
import type { Files, Opening, Seekable } from '../files.ts';
import { DamagedError, inflate } from '../inflate.ts';
import type { ExpansionMeter } from '../limits.ts';
import { checkFileCount } from '../limits.ts';
import type { ReadHint } from '../source.ts';
import { memberPath } from './member-path.ts';

const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER_BYTES = 30;
const WINDOW_BYTES = 8 << 20;
const SMALL_MEMBER_BYTES = 256 * 1024;

/** yauzl reads the directory a few bytes at a time. A window makes that one read, or one request. */
class WindowReader extends yauzl.RandomAccessReader {
  readonly #bytes: Seekable;
  #start = 0;
  #window: Buffer = Buffer.alloc(0);

  constructor(bytes: Seekable) {
    super();
    this.#bytes = bytes;
  }

  override read(target: Buffer, offset: number, length: number, at: number, done: (error: Error | null) => void): void {
    this.#windowAt(at, length).then((window) => {
      window.copy(target, offset, 0, length);
      done(null);
    }, done);
  }

  async #windowAt(at: number, length: number): Promise<Buffer> {
    if (at < this.#start || at + length > this.#start + this.#window.length) {
      this.#window = await collect(this.#bytes.range(at, Math.min(this.#bytes.size, at + WINDOW_BYTES)));
      this.#start = at;
      if (this.#window.length < length) throw new DamagedError('it is cut short');
    }
    return this.#window.subarray(at - this.#start);
  }
}

const isLink = (entry: Entry): boolean => ((entry.externalFileAttributes >>> 16) & 0o170000) === 0o120000;

/** Lists a zip from its directory. A member is inflated only when it is read. */
export async function listZip(
  bytes: Seekable,
  prefix: string,
  opening: Opening,
  meter: ExpansionMeter,
): Promise<Files> {
  const options = { decodeStrings: false, autoClose: false };
  const zip = await yauzl.fromRandomAccessReaderPromise(new WindowReader(bytes), bytes.size, options);
  checkFileCount(zip.entryCount);
  const directoryStart = Number(zip.readEntryCursor);
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  meter(entries.reduce((total, entry) => total + entry.uncompressedSize, 0));

  const files: Files = new Map();
  entries.sort((a, b) => a.relativeOffsetOfLocalHeader - b.relativeOffsetOfLocalHeader);
  for (const [index, entry] of entries.entries()) {
    // Many tools write UTF-8 names without setting the flag that says so.
    const name = yauzl.getFileNameLowLevel(0x800, entry.fileNameRaw, entry.extraFields, false);
    const path = name.endsWith('/') || isLink(entry) ? undefined : memberPath(prefix, name, opening);
    if (path === undefined) continue;
    if (entry.isEncrypted() || ![STORED, DEFLATED].includes(entry.compressionMethod)) {
      const why = entry.isEncrypted() ? 'encrypted' : 'packed by a method other than deflate';
      opening.warnings.push({ path, message: `Skipped: it is ${why}; unpack the zip first` });
      continue;
    }
    const { relativeOffsetOfLocalHeader: start, compressedSize: packed, uncompressedSize: size } = entry;
    const end = entries[index + 1]?.relativeOffsetOfLocalHeader ?? directoryStart;
    const member = { start, end, packed, size, deflated: entry.compressionMethod === DEFLATED };
    files.set(path, {
      read: (hint?: ReadHint): Chunks => readMember(bytes, member, hint),
      size: (): number => size,
      meter,
    });
  }
  return files;
}

type Member = { start: number; end: number; packed: number; size: number; deflated: boolean };

/** Header and data come in one range, which for a remote zip is one request. */
async function* readMember(bytes: Seekable, member: Member, hint?: ReadHint): Chunks {
  if (member.size === 0) return;
  const { head, whole } = await peek(bytes.range(member.start, member.end, hint), LOCAL_HEADER_BYTES);
  const intact = head.length >= LOCAL_HEADER_BYTES && head.readUInt32LE(0) === 0x04034b50;
  const dataStart = intact ? LOCAL_HEADER_BYTES + head.readUInt16LE(26) + head.readUInt16LE(28) : 0;
  const data = slice(whole, dataStart, intact ? dataStart + member.packed : 0);
  const small = Math.max(member.size, member.packed) <= SMALL_MEMBER_BYTES;
  let size = 0;
  for await (const chunk of !member.deflated ? data : small ? inflateAtOnce(data) : inflate(data, 'deflate')) {
    size += chunk.length;
    if (size > member.size) break;
    yield chunk;
  }
  if (size !== member.size) throw new DamagedError('its size is not what the zip says');
}

/** A stream costs ten times what inflating a small file does. */
async function* inflateAtOnce(data: Chunks): Chunks {
  const [{ inflateRawSync }, packed] = await Promise.all([import('node:zlib'), collect(data)]);
  try {
    yield inflateRawSync(packed, { maxOutputLength: SMALL_MEMBER_BYTES });
  } catch {
    throw new DamagedError('it is corrupt');
  }
}
