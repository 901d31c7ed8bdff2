import { groupBy } from '../../formats/group-by.ts';
import { hasFailed } from '../../formats/tests/test-report.ts';
import type { TestResult } from '../../formats/tests/test-result.ts';
import { nearestZoneOffset } from '../../formats/zone-offset.ts';
import { type FolderOf, folderHolding } from '../job-folders.ts';
import { combined, type Sighting, type Sightings } from './merge.ts';

type Execution = { folder?: string; failed: TestResult; seen: Sightings };

/** A job's log may be timed by the CI system, which sees each line a little later than the test's own report. */
const LONGEST_LAG = 30_000;

/** How far apart two failures were, where both are timed. Some reports leave the zone out, so that does not count. */
function timeApart({ failures: [a] }: TestResult, { failures: [b] }: TestResult): number | undefined {
  if (a?.at === undefined || b?.at === undefined) return undefined;
  return Math.abs(a.at - b.at - nearestZoneOffset(a.at - b.at));
}

/** GitHub prints `***` for any text that equals a secret, and a summary gives no message at all. */
function sameWords({ failures: [a] }: TestResult, { failures: [b] }: TestResult): boolean {
  const [first = '', second = ''] = [a, b].map(
    (one) => one?.message.replace(/\s+/g, '').slice(0, 300).split('***', 1)[0],
  );
  return first.startsWith(second) || second.startsWith(first);
}

/** Two jobs often fail in the same words after the same timeout, so only the time tells a copy. */
const isCopy = (a: TestResult, b: TestResult): boolean => sameWords(a, b) && timeApart(a, b) === 0;

/** The execution that a log outside every job's folder repeats. */
function repeatedIn(test: TestResult, executions: readonly Execution[]): Execution | undefined {
  const distance = ({ failed }: Execution): number => timeApart(failed, test) ?? LONGEST_LAG;
  const alike = executions.filter((one) => sameWords(one.failed, test) && distance(one) <= LONGEST_LAG);
  return alike.sort((a, b) => distance(a) - distance(b))[0];
}

/** A failed test counts once, but each job in which it failed may have its own reason. */
export function executionsOf(test: TestResult, sightings: readonly Sighting[], folderOf: FolderOf): TestResult[] {
  const byFolder = groupBy(sightings, ({ report }) => folderOf(report.path));
  const executions: Execution[] = [];
  for (const [folder, seen] of byFolder) {
    const failed = seen.find((one) => hasFailed(one.test))?.test;
    if (folder === undefined || !failed) continue;
    // An archive beside its unpacked copy is one job, and either may lack files.
    const original = executions.find((one) => isCopy(one.failed, failed));
    if (original) original.folder = undefined;
    else executions.push({ folder, failed, seen: seen as Sightings });
  }
  if (executions.length === 0) return [test];
  for (const shared of byFolder.get(undefined)?.filter((one) => hasFailed(one.test)) ?? []) {
    const known = repeatedIn(shared.test, executions);
    if (known) known.seen.push(shared);
    else
      executions.push({ folder: folderHolding(shared.report.path) || undefined, failed: shared.test, seen: [shared] });
  }
  return executions.map(({ folder, seen }) => ({ ...combined(seen), name: test.name, labels: test.labels, folder }));
}
