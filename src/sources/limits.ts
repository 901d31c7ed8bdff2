import { InputError } from './input-error.ts';

// docs/limits.md states these.
const MOST_FILES = 1_000_000;
export const LONGEST_PATH = 4096;
const MOST_EXPANDED_BYTES = 32e9;
const HIGHEST_RATIO = 500;
const BYTES_FREE_OF_RATIO = 100e6;
/** Just under the longest string that V8 can hold. */
export const LARGEST_WHOLE_FILE = 500e6;
export const DEEPEST_ARCHIVE = 3;
/** For archives that cannot be listed without downloading them. In a bucket they are extras; elsewhere, all there is. */
export const UNPACK_BUDGET = { bucket: 200e6, artifacts: 2e9 };

/** Its message begins with "it". Whoever knows which file or source that is adds the name. */
export class LimitError extends InputError {}

export const formatBytes = (bytes: number): string =>
  bytes >= 1e9 ? `${Number((bytes / 1e9).toFixed(1))} GB` : `${Number((bytes / 1e6).toFixed(1))} MB`;

export function checkFileCount(count: number): void {
  if (count > MOST_FILES) throw new LimitError('it holds more than the limit of 1,000,000 files; name a part of it');
}

export function checkUnpackedSize(bytes: number): void {
  if (bytes > MOST_EXPANDED_BYTES) {
    throw new LimitError(`it expands past the limit of ${formatBytes(MOST_EXPANDED_BYTES)}`);
  }
}

/** One log line repeated for ever packs about 300 to 1, and a decompression bomb 1,000 to 1. */
export function checkExpansion(packed: number, expanded: number): void {
  checkUnpackedSize(expanded);
  if (expanded > BYTES_FREE_OF_RATIO && expanded > packed * HIGHEST_RATIO) {
    throw new LimitError(`it expands past the limit of ${HIGHEST_RATIO} times its size`);
  }
}

/** Is told the size of each member, and throws once they are too much. */
export type ExpansionMeter = (bytes: number) => void;

/** Archives within an archive share its meter, or their ratios would multiply. */
export function expansionMeter(packed: number): ExpansionMeter {
  let expanded = 0;
  return (bytes) => {
    expanded += bytes;
    checkExpansion(packed, expanded);
  };
}
