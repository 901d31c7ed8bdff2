import { dedent, type Line, messageOf, textOf, withoutBlankEnds } from '../lines.ts';
import type { TestFailure } from '../test-result.ts';
import { failureState } from './spec.ts';
import { stepOf } from './timeline.ts';

/** Ginkgo v1 prints a message, its location, then perhaps a panic and a stack, and says nothing of when. */
export function readV1Failure(lines: Line[], kind: string, stepsBefore: number): TestFailure {
  const stackAt = lines.findIndex(({ text }) => /^\s*Full (?:Stack Trace|stack:)$/.test(text));
  const body = dedent(withoutBlankEnds(stackAt < 0 ? lines : lines.slice(0, stackAt)));
  const state = failureState(kind);
  const isLocation = ({ text }: Line): boolean => /^\S+\.go:\d+$/.test(text);
  const locationAt = body.findLastIndex(isLocation);
  const said = locationAt < 0 ? body : state === 'panicked' ? body.toSpliced(locationAt, 1) : body.slice(0, locationAt);
  const stack = stackAt < 0 ? undefined : textOf(dedent(withoutBlankEnds(lines.slice(stackAt + 1))));
  return { state, ...messageOf(said), location: body[locationAt]?.text, stack, stepsBefore };
}

/** v1 does not mark where a failure came, but with `-v` it marks where the teardown began. */
export function stepsBeforeTeardown(printed: Line[]): number {
  const teardown = printed.findIndex(({ text }) => text.startsWith('[AfterEach] '));
  return (teardown < 0 ? printed : printed.slice(0, teardown)).filter((line) => stepOf(line)).length;
}
