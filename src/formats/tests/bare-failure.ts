import { cite, dedent, type Line, messageOf, withoutBlankEnds } from './lines.ts';
import { newTest, type TestReport } from './test-report.ts';

const PREAMBLE = /^\s*\{?(?:Timed out|Failed|Told to stop trying|Context was cancelled.*) after [\d.]+s\.$/;
const BODY =
  /^\s*(?:Expected(?: success, but got an error:| object to be comparable.*)?|Unexpected error:|The function passed to (?:Eventually|Consistently) .*)$/;
const LONGEST_PASTE = 2000;

/** A Gomega message copied on its own, with nothing of Ginkgo's around it. */
export function readBareFailure(all: Line[]): TestReport[] {
  if (all.length > LONGEST_PASTE) return [];
  const lines = withoutBlankEnds(all);
  const preamble = lines.findIndex(({ text }) => PREAMBLE.test(text));
  const body = lines.findIndex(
    ({ text }, index) => BODY.test(text) && (text.trim() !== 'Expected' || /^\s*</.test(lines[index + 1]?.text ?? '')),
  );
  if (preamble < 0 && body < 0 && !/^\s*Timed out waiting for /.test(lines[0]?.text ?? '')) return [];
  // Without a preamble, the message begins with the caller's description: the rest of that paragraph.
  const paragraph = lines.slice(0, Math.max(0, body)).findLastIndex(({ text }) => text === '') + 1;
  const said = dedent(
    lines.slice(preamble >= 0 && (body < 0 || preamble < body) ? preamble : Math.max(paragraph, body - 5)),
  );
  const failure = { state: 'failed' as const, ...messageOf(said), stepsBefore: 0 };
  return [{ tests: [newTest({ name: null, status: 'failed', failures: [failure], output: lines.map(cite) })] }];
}
