import { afterRetry, hasFailed, type TestReport } from '../../formats/tests/test-report.ts';
import type { TestResult } from '../../formats/tests/test-result.ts';

import type { TestFormat } from './recognise.ts';

/** `format` tells reports that spell names alike from those that may not. */
export type FileReport = TestReport & { path: string; format: TestFormat; isRerun?: boolean };

export type Sighting = { test: TestResult; report: FileReport };
/** One test, as each report saw it. */
export type Sightings = [Sighting, ...Sighting[]];

const MASK = '***';

/** One result for each test, however many reports hold it, and what it was made from. */
export function mergeTests(reports: FileReport[]): Map<TestResult, Sightings> {
  const wrappers = reports.flatMap((report) => report.wrappers ?? []);
  const isWrapper = (test: TestResult): boolean =>
    wrappers.some(({ name, suite }) => name === test.name && sameSuite(suite, test.suite));
  const groups = grouped(reports).filter(([{ test }]) => !isWrapper(test));
  for (const report of rerunsAmong(groups)) report.isRerun = true;
  const merged = new Map(groups.map((sightings) => [combined(sightings), sightings]));
  for (const copy of namelessCopies([...merged.keys()])) merged.delete(copy);
  return merged;
}

/** gotestsum shortens a package to its last folders, and a bare test binary prints none. */
export function sameSuite(a: string | undefined, b: string | undefined): boolean {
  if (a === undefined || b === undefined || a === b) return true;
  return a.endsWith(`/${b}`) || b.endsWith(`/${a}`) || fitsMasked(a, b) || fitsMasked(b, a);
}

/** GitHub prints `***` for any text that equals a secret, however harmless, so a log may name a test in part. */
function fitsMasked(masked: string, plain: string): boolean {
  if (!masked.includes(MASK)) return false;
  const pieces = masked.split(MASK);
  let from = 0;
  const inOrder = pieces.every((piece) => {
    const at = plain.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
  return inOrder && plain.startsWith(pieces[0] ?? '') && plain.endsWith(pieces.at(-1) ?? '');
}

export function fullName({ name, labels }: TestResult): string {
  return labels.length > 0 ? `${name} [${labels.join(', ')}]` : (name ?? '');
}

const TAG = /\[[^[\]]*\]/g;
const squeezed = (text: string): string => text.replace(/\s+/g, '');

function grouped(reports: FileReport[]): Sightings[] {
  const groups: Sightings[] = [];
  const byName = new Map<string, Sightings[]>();
  const byWords = new Map<string, Sightings[]>();
  for (const report of reports) {
    const join = (
      test: TestResult,
      candidates: Sightings[] | undefined,
      fits: (other: Sighting) => boolean,
    ): boolean => {
      const group = candidates?.find(
        (seen) => seen.at(-1)?.report !== report && sameSuite(seen[0].test.suite, test.suite) && fits(seen[0]),
      );
      group?.push({ test, report });
      return group !== undefined;
    };
    const exactly = (test: TestResult): boolean => join(test, byName.get(squeezed(fullName(test))), () => true);
    // Options leave labels out of JUnit, and `-vv` prints them on each container.
    const loosely = (test: TestResult): boolean =>
      join(
        test,
        byWords.get(wordsOf(test)),
        (other) => other.report.format !== report.format && tagsAgree(test, other.test),
      );
    const masked = (test: TestResult): boolean =>
      fullName(test).includes(MASK) &&
      join(test, groups, (other) => fitsMasked(squeezed(fullName(test)), squeezed(fullName(other.test))));
    const unmatched = [exactly, loosely, masked].reduce(
      (tests, joins) => tests.filter((test) => test.name === null || !joins(test)),
      report.tests,
    );
    for (const test of unmatched) {
      const group: Sightings = [{ test, report }];
      groups.push(group);
      if (reports.length === 1) continue;
      index(byName, squeezed(fullName(test)), group);
      index(byWords, wordsOf(test), group);
    }
  }
  return groups;
}

function index(groups: Map<string, Sightings[]>, key: string, group: Sightings): void {
  const known = groups.get(key);
  if (known) known.push(group);
  else groups.set(key, [group]);
}

function wordsOf({ name }: TestResult): string {
  return squeezed((name ?? '').replace(TAG, '')) || (name ?? '');
}

function tagsAgree(a: TestResult, b: TestResult): boolean {
  const tagsOf = (test: TestResult): string[] =>
    (fullName(test).match(TAG) ?? []).flatMap((tag) => tag.slice(1, -1).split(', '));
  const [first, second] = [tagsOf(a), tagsOf(b)];
  return first.every((tag) => second.includes(tag)) || second.every((tag) => first.includes(tag));
}

/** A rerun runs only tests that failed elsewhere. Any other report that passes one is another job, and excuses nothing. */
function rerunsAmong(groups: Sightings[]): Set<FileReport> {
  const reruns = new Set(groups.flatMap((sightings) => sightings.map(({ report }) => report)));
  for (const sightings of groups) {
    const failures = sightings.filter(({ test }) => hasFailed(test)).length;
    for (const { test, report } of sightings) {
      if (test.status !== 'skipped' && failures === Number(hasFailed(test))) reruns.delete(report);
    }
  }
  return reruns;
}

export function combined(sightings: Sightings): TestResult {
  if (sightings.length === 1) return sightings[0].test;
  const ran = sightings.filter(({ test }) => test.status !== 'skipped');
  const failed = ran.filter(({ test }) => hasFailed(test));
  const candidates = [failed, ran].find((some) => some.length > 0) ?? sightings;
  const best = candidates.reduce((a, b) => (isRicher(b.test, a.test) ? b : a));
  const others = candidates.map(({ test }) => test);
  const test: TestResult = {
    ...best.test,
    name: sightings[0].test.name,
    labels: sightings[0].test.labels,
    suite: sightings.map((one) => one.test.suite).reduce((a, b) => (a === undefined || b?.endsWith(`/${a}`) ? b : a)),
    durationMs: best.test.durationMs ?? others.find((one) => one.durationMs !== undefined)?.durationMs,
    output:
      best.test.output.length > 0 ? best.test.output : (others.find(({ output }) => output.length > 0)?.output ?? []),
  };
  if (others.some(({ status }) => status === 'flaked')) return { ...test, status: 'flaked' };
  const retry = ran.find((one) => one.test.status === 'passed' && one.report.isRerun && isLater(one, best, sightings));
  return retry && test.status === 'failed' ? afterRetry(test, retry.test) : test;
}

/** Without times, the rerun is the shorter report, or the one further down the same log. */
function isLater(pass: Sighting, failure: Sighting, sightings: Sightings): boolean {
  const [passedAt, failedAt] = [pass.test.startedAt, failure.test.failures[0]?.at];
  if (passedAt !== undefined && failedAt !== undefined && pass.test.zoneless === failure.test.zoneless)
    return passedAt >= failedAt;
  const ranIn = ({ report }: Sighting): number => report.tests.filter(({ status }) => status !== 'skipped').length;
  return (
    ranIn(pass) < ranIn(failure) ||
    (pass.report.path === failure.report.path && sightings.indexOf(pass) > sightings.indexOf(failure))
  );
}

function isRicher(a: TestResult, b: TestResult): boolean {
  const merits = ({ failures, steps, zoneless, startedAt }: TestResult): number[] => [
    Number(failures.some(({ message }) => message)),
    Number(steps.length > 0),
    Number(!zoneless && startedAt !== undefined),
    failures.filter(({ message }) => message).length,
    Number(failures.some(({ phase }) => phase)),
    Number(steps.some(({ phase }) => phase)),
    steps.length,
  ];
  const theirs = merits(b);
  return (
    (merits(a)
      .map((merit, position) => merit - (theirs[position] ?? 0))
      .find((lead) => lead !== 0) ?? 0) > 0
  );
}

/** A pasted failure is a copy when another test failed with the same words, or at the same place and time. */
function namelessCopies(tests: TestResult[]): TestResult[] {
  if (!tests.some(({ name }) => name === null)) return [];
  const keysOf = ({ failures }: TestResult): string[] =>
    failures.map(({ message, location, at }) => (at === undefined ? squeezed(message) : `${location} ${at}`));
  const known = new Set<string>();
  const remember = (test: TestResult): void => {
    for (const key of [...keysOf(test), ...test.failures.map(({ message }) => squeezed(message))])
      if (key) known.add(key);
  };
  for (const test of tests) if (test.name !== null) remember(test);
  return tests.filter((test) => {
    if (test.name !== null) return false;
    const isCopy = known.has(keysOf(test)[0] ?? '');
    remember(test);
    return isCopy;
  });
}
