import type { Citation } from '../../../formats/citation.ts';

/** Where a console log says that the job's command failed. */
export type JobEnd = {
  /** The failed command's output comes before this index. */
  index: number;
  citation: Citation;
  exitCode?: number;
  /** The innermost make target that failed. */
  target?: string;
};

/** How Prow's runners and entrypoint, GitHub, Azure, GitLab and Jenkins report the exit of the job's command. */
const EXIT =
  /^\+ EXIT_VALUE=(\d+)$|^wrapper\.sh\] \[\w+\] (?:Test Command exit code:|Exiting) (\d+)|wrapped process failed: exit status (\d+)|^(?:##\[error\]|Error: Process completed|ERROR: Job failed)[^\n]{0,100}?(?:exit code:?|exited with code) '?(\d+)|^Finished: FAILURE/;
const MAKE_ERROR =
  /^(?:#\d+ [\d.]+ )?g?make(?:\[(\d+)\])?: \*\*\* (?:\[(?:[^\]]{1,300}: )?([^\]]{1,300})\] (?:Error \d+|Killed)$|No rule to make target)/;
const STEP_START = /^##\[(?:group\]Run |section\]Starting: )/;
const STEP_END = /^##\[section\]Finishing: |^Cleaning up orphan processes|^Finished: SUCCESS|^Job succeeded/;
const MAKE_EXIT_CODE = 2;
const LAST_LINES = 20;

/** A failure is reported again by each make above it, so the cascade's first line names what really failed. */
function failedMake(lines: readonly Citation[], from: number, to: number): JobEnd | undefined {
  let found: JobEnd | undefined;
  let depth = -1;
  for (let index = to - 1; index >= from; index--) {
    const citation = lines[index];
    const error = citation?.quote.includes('***') ? MAKE_ERROR.exec(citation.quote) : undefined;
    if (!citation || !error) continue;
    const level = Number(error[1] ?? 0);
    if (level < depth || (found && level === 0)) break;
    depth = level;
    // With no rule to make, the line is its own explanation.
    found = { index: error[2] ? index : index + 1, citation, target: error[2] };
  }
  return found;
}

/** Nothing unless the log itself, or the CI system (`isKnownToHaveFailed`), says that the job failed. */
export function endOf(lines: readonly Citation[], isKnownToHaveFailed: boolean): JobEnd | undefined {
  const codeOf = ({ quote }: Citation): number | undefined => {
    const exit = EXIT.exec(quote);
    return exit ? Number(exit.slice(1).find(Boolean) ?? 1) : undefined;
  };
  // An exit with 0 ends a try that worked, so only what follows the last one counts.
  const passedAt = lines.findLastIndex((line) => codeOf(line) === 0);
  const index = lines.findIndex((line, at) => at > passedAt && codeOf(line));
  const citation = lines[index];
  if (citation) {
    const exitCode = codeOf(citation);
    const start = lines.findLastIndex(({ quote }, at) => at < index && STEP_START.test(quote));
    // A make that failed long before an exit with another code was allowed to fail.
    const from = Math.max(0, start, exitCode === MAKE_EXIT_CODE ? 0 : index - LAST_LINES);
    return failedMake(lines, from, index) ?? { index, citation, exitCode };
  }
  const tail = lines.slice(-LAST_LINES);
  const last = lines.at(-1);
  if (!last || passedAt >= 0 || tail.some(({ quote }) => STEP_END.test(quote))) return undefined;
  const make = failedMake(lines, 0, lines.length);
  if (isKnownToHaveFailed) return make ?? { index: lines.length, citation: last };
  const final = tail.findLast(({ quote }) => quote.trim() && !/Leaving directory/.test(quote));
  return final && MAKE_ERROR.test(final.quote) ? make : undefined;
}
