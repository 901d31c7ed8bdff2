import type { Citation } from '../../formats/citation.ts';
import { parseNodeLine } from '../../formats/objects/agentbaker.ts';
import type { ObjectRecord } from '../../formats/objects/object-records.ts';
import { parsePrinted } from '../../formats/objects/printed.ts';
import { type Line, newLine } from '../../formats/tests/lines.ts';
import type { TestFailure, TestResult } from '../../formats/tests/test-result.ts';
import type { LogFile } from '../logs/logs.ts';
import type { IndexedFile } from '../objects/object-index.ts';
import type { Objects } from '../objects/objects.ts';
import type { Dump } from '../objects/resource.ts';

/** The objects that one failed test printed. */
export type Quoted = { test: TestResult; dump: Dump; records: ObjectRecord[] };

const MOST_LINES = 20_000;
const LAST_LINES = 30;
const MOST_TESTS = 200;

const quotedDumpId = ({ suite, name }: TestResult): string => `(printed by ${suite ?? ''} ${name ?? ''})`;

/** Only the objects that this test printed, if it printed any. */
export function printedBy(test: TestResult, objects: Objects): Objects | undefined {
  const dump = objects.dumps.find(({ id }) => id === quotedDumpId(test));
  return dump && objects.within(dump);
}

const lineOf = ({ path, line, quote }: Citation, text: string = quote): Line =>
  newLine(path, line, text, text === quote ? undefined : quote);

function messageLines({ message, lines }: TestFailure): Line[] {
  const texts = message.split('\n', MOST_LINES);
  return lines
    .slice(0, MOST_LINES)
    .map((line, index) => lineOf(line, texts.length === lines.length ? texts[index] : undefined));
}

/** What was printed before the failed step began shows a state that has since changed. */
function outputSinceFailedStep({ steps, output }: TestResult, { stepsBefore }: TestFailure): Citation[] {
  const step = steps.slice(0, stepsBefore).findLast(({ type }) => type === 'step');
  const start = step
    ? output.findIndex(({ line, quote }) => line >= step.citation.line && quote.includes(step.text))
    : 0;
  return output.slice(Math.max(0, start, output.length - MOST_LINES));
}

/** The last that a test printed before it gave up. */
export function outputWhileWaiting(test: TestResult, failure: TestFailure): Citation[] {
  const lines = outputSinceFailedStep(test, failure);
  const end = lines.findIndex(({ quote }, index) => index > 0 && /^\s*(?:STEP: |\[[A-Z]{6,11}\] )/.test(quote));
  return lines.slice(0, end < 0 ? undefined : end).slice(-LAST_LINES);
}

/** A manifest that the test is about to apply, or a value that it expects, has no status. */
const isLive = ({ body }: ObjectRecord): boolean =>
  Object.hasOwn(Object(body.metadata), 'name') &&
  (body.kind === 'Event' || Object.keys(Object(body.status)).length > 0);

function recordsOf(test: TestResult): ObjectRecord[] {
  const [failure] = test.failures;
  if (!failure) return [];
  const steps = test.steps.slice(0, failure.stepsBefore).map(({ citation, text }) => lineOf(citation, text));
  const printed = [
    ...steps.flatMap(parseNodeLine),
    ...parsePrinted(outputSinceFailedStep(test, failure).map((line) => lineOf(line))),
    ...parsePrinted(messageLines(failure)),
  ].filter(isLive);
  // The last print of an object is the one nearest to the failure, and the message has the last word.
  const keyOf = ({ body: { kind, metadata } }: ObjectRecord): string =>
    `${kind} ${Object(metadata).namespace} ${Object(metadata).name}`;
  return [...new Map(printed.map((record) => [keyOf(record), record])).values()];
}

export function quotedBy(tests: readonly TestResult[]): Quoted[] {
  return tests
    .slice(0, MOST_TESTS)
    .map(
      (test): Quoted => ({
        test,
        dump: { id: quotedDumpId(test), cluster: '', stage: 'quoted' },
        records: recordsOf(test),
      }),
    )
    .filter(({ records }) => records.length > 0);
}

/** Already parsed, so its path names no file of the run. */
export const asIndexedFile = ({ dump, records }: Quoted): IndexedFile => ({
  holds: 'objects',
  path: dump.id,
  dump,
  parse: () => ({ records }),
});

/** AgentBaker files a node's logs under its test's name. Only what that test printed says which Node it was. */
export function withNodeNames(logs: readonly LogFile[], quoted: readonly Quoted[]): LogFile[] {
  const names = new Map(
    quoted.flatMap(({ test, records }) => {
      const [node, ...others] = records.filter(({ body }) => body.kind === 'Node');
      return node && others.length === 0 ? [[test.name, String(Object(node.body.metadata).name)] as const] : [];
    }),
  );
  return logs.map((log) => (log.node && names.has(log.node) ? { ...log, node: names.get(log.node) } : log));
}
