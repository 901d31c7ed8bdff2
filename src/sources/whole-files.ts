// Files that are parsed whole stay in memory, so what one source may hold of them is limited. docs/limits.md says how.
import { formatBytes, LARGEST_WHOLE_FILE, LimitError } from './limits.ts';
import type { Source } from './source.ts';

const MOST_BYTES = 1e9;
/** However short, each line, value or tag takes 100 bytes or so once it is parsed. */
const MOST_MARKS = 25e6;
/** An ordinary run reads less than this, and is spared the count. */
const UNCOUNTED_BYTES = 4e6;

const IS_MARK = new Uint8Array(256);
for (const mark of '\n,[{<&') IS_MARK[mark.charCodeAt(0)] = 1;

type Tally = { bytes: number; marks: number };
const tallies = new WeakMap<Source, Tally & { paths: Set<string> }>();

function marksIn(chunk: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < chunk.length; at++) count += IS_MARK[chunk[at] as number] as number;
  return count;
}

export function checkFileSize(bytes: number): void {
  if (bytes > LARGEST_WHOLE_FILE) {
    throw new LimitError(
      `it is larger than the limit of ${formatBytes(LARGEST_WHOLE_FILE)} for a file that is read whole`,
    );
  }
}

function checkTally({ bytes, marks }: Tally): void {
  const what = 'for the files of one run that are read whole';
  if (bytes > MOST_BYTES) throw new LimitError(`it passes the limit of ${formatBytes(MOST_BYTES)} ${what}`);
  if (marks > MOST_MARKS) throw new LimitError(`it passes the limit of 25,000,000 lines, values and tags ${what}`);
}

/** Takes each chunk of a file in turn, and throws past a limit. A file counts once, and not at all if it is refused. */
export function wholeFileMeter(source: Source, path: string): (chunk: Uint8Array) => void {
  const all = tallies.get(source) ?? { bytes: 0, marks: 0, paths: new Set<string>() };
  tallies.set(source, all);
  const counted = all.paths.has(path) ? { bytes: 0, marks: 0 } : all;
  all.paths.add(path);
  const own: Tally = { bytes: 0, marks: 0 };
  return (chunk) => {
    const marks = counted.bytes > UNCOUNTED_BYTES ? marksIn(chunk) : 0;
    for (const tally of [own, counted]) {
      tally.bytes += chunk.length;
      tally.marks += marks;
    }
    try {
      checkFileSize(own.bytes);
      checkTally(counted);
    } catch (error) {
      counted.bytes -= own.bytes;
      counted.marks -= own.marks;
      all.paths.delete(path);
      throw error;
    }
  };
}
