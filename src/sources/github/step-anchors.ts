import type { Seekable } from '../files.ts';
import { timeOf } from '../remote/hosted.ts';
import type { Step } from './actions.ts';

const OPENS_A_STEP = /^\ufeff?(\S{20,30}) (?:##\[group\]Run |Post job cleanup\.)/;
const NOT_SHOWN = /^\ufeff?\S{20,30} ##\[endgroup\]/;
const ENOUGH_OF_A_LINE = 64;

/**
 * Turns a line of a job's raw log into the `#step:N:line` of its page. The raw log does not number its steps, so one
 * is taken to start at the first opening line that is not earlier than the step's own start.
 */
export async function stepAnchors(log: Seekable, steps: readonly Step[]): Promise<(line: number) => string> {
  const [first, ...waiting] = steps.filter(({ conclusion }) => conclusion !== 'skipped');
  const starts = first ? [{ step: first.number, line: 1 }] : [];
  const hidden: number[] = [];
  const decoder = new TextDecoder();
  let line = 0;
  let unfinished = '';
  for await (const chunk of log.range(0, log.size)) {
    const lines = (unfinished + decoder.decode(chunk, { stream: true })).split('\n');
    unfinished = lines.pop()?.slice(0, ENOUGH_OF_A_LINE) ?? '';
    for (const text of lines) {
      line++;
      if (NOT_SHOWN.test(text)) hidden.push(line);
      const openedAt = timeOf(OPENS_A_STEP.exec(text)?.[1]);
      if (openedAt === undefined) continue;
      // Start times are whole seconds. A step that opened with no such line, as one for containers does, is passed over.
      while (waiting[1] && (timeOf(waiting[1].started_at) ?? openedAt) <= openedAt && isOver(waiting[0], openedAt)) {
        waiting.shift();
      }
      const [step] = waiting;
      if (step && (timeOf(step.started_at) ?? 0) <= openedAt) starts.push({ step: step.number, line });
      if (starts.at(-1)?.line === line) waiting.shift();
    }
  }
  return (wanted: number): string => {
    const start = starts.findLast((candidate) => candidate.line <= wanted);
    if (!start) return '';
    return `#step:${start.step}:${wanted - start.line + 1 - hidden.filter((at) => at >= start.line && at < wanted).length}`;
  };
}

const isOver = (step: Step | undefined, now: number): boolean => (timeOf(step?.started_at) ?? 0) + 2000 < now;
