import { formatDuration } from '../../formats/go-duration.ts';
import type { Step, TestResult } from '../../formats/tests/test-result.ts';
import { withoutVolatileParts } from '../classify/volatile.ts';
import type { FailedAttempt } from '../expectations/expectation.ts';
import { gist } from '../wording.ts';
import type { Difference } from './difference.ts';

const NOTICEABLE = 5000;

/** Each timed step's length, by its wording and by which of the steps so worded it is. */
function lengthsOf(steps: readonly Step[], end: number | undefined): Map<string, { step: Step; length: number }> {
  const timed = steps.filter(({ at }) => at !== undefined);
  const seen = new Map<string, number>();
  return new Map(
    timed.map((step, index) => {
      const wording = withoutVolatileParts(step.text);
      seen.set(wording, (seen.get(wording) ?? 0) + 1);
      const length = (timed[index + 1]?.at ?? end ?? step.at ?? 0) - (step.at ?? 0);
      return [`${wording} ${seen.get(wording)}`, { step, length }];
    }),
  );
}

export function slowerSteps({ steps, window }: FailedAttempt, passed: TestResult): Difference[] {
  const end = passed.startedAt === undefined ? undefined : passed.startedAt + (passed.durationMs ?? 0);
  const before = lengthsOf(passed.steps, end);
  const now = [...lengthsOf(steps.toReversed(), window.to)];
  return now.flatMap(([key, { step, length }], index): Difference[] => {
    const usual = before.get(key)?.length;
    if (usual === undefined || length < 1.5 * usual || length - usual < NOTICEABLE) return [];
    const current = `${index === now.length - 1 ? 'over ' : ''}${formatDuration(length)}`;
    return [
      {
        type: 'slower-step',
        text: `Step "${gist(step.text)}"`,
        baseline: formatDuration(usual),
        current,
        citation: step.citation,
      },
    ];
  });
}
