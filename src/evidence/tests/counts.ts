import { isSuiteNode } from '../../formats/tests/ginkgo/spec.ts';
import { isGoTestName } from '../../formats/tests/go/go-output.ts';
import type { Counts, Summary } from '../../formats/tests/test-report.ts';
import type { TestResult } from '../../formats/tests/test-result.ts';

import { sameSuite } from './merge.ts';

const STATUSES = ['passed', 'failed', 'skipped', 'flaked'] as const;
const total = (counts: Counts): number => counts.passed + counts.failed + counts.skipped + counts.flaked;

/** The named tests, and those that a runner only counted. */
export function countTests(tests: TestResult[], summaries: Summary[]): Counts {
  const counts = tally(tests);
  const distinct = [...new Map(summaries.toReversed().map((one) => [one.text, one])).values()];
  const bySuite = new Map<string, Summary[]>();
  for (const summary of distinct) {
    const key = `${summary.runner} ${summary.suite}`;
    bySuite.set(key, [...(bySuite.get(key) ?? []), summary]);
  }
  const suites = [...new Set(distinct.flatMap(({ suite }) => suite ?? []))];
  const isSummarised = (suite?: string): boolean => suite !== undefined && suites.some((one) => sameSuite(one, suite));
  for (const runs of bySuite.values()) {
    const { runner, suite } = runs[0] ?? {};
    const covers = (test: TestResult): boolean =>
      runner === 'go'
        ? isGoTestName(test.name)
        : !isGoTestName(test.name) &&
          !isSuiteNode(test.name) &&
          (suite === undefined ? !isSummarised(test.suite) : test.suite !== undefined && sameSuite(test.suite, suite));
    const named = tally(tests.filter(covers));
    // gotestsum counts every repeat of a test, so a report that names the passes knows better.
    if (runner === 'go' && named.passed > 0) continue;
    const printed = together(runs, named);
    // A named test keeps its own status, so the totals only add what is missing.
    let missing = total(printed) - total(named);
    for (const status of ['failed', 'flaked', 'passed', 'skipped'] as const) {
      const added = Math.max(0, Math.min(missing, printed[status] - named[status]));
      counts[status] += added;
      missing -= added;
    }
  }
  return counts;
}

function tally(tests: TestResult[]): Counts {
  const counts = { passed: 0, failed: 0, skipped: 0, flaked: 0 };
  for (const { status } of tests) counts[status]++;
  return counts;
}

/** Shards and reruns of a Ginkgo suite each count the whole suite, with the others' specs as skipped. */
function together(runs: Summary[], named: Counts): Counts {
  const sum = tally([]);
  for (const { counts } of runs) for (const status of STATUSES) sum[status] += counts[status];
  const sizes = new Set(runs.map(({ counts }) => total(counts)));
  const [size = 0] = sizes;
  if (runs.length === 1 || sizes.size > 1 || runs[0]?.runner === 'go') return sum;
  // Console logs name every failure, and a test that failed and then passed is in both of those sums.
  const failed = named.failed + named.flaked > 0 ? named.failed : sum.failed;
  const flaked = Math.max(named.flaked, sum.flaked);
  const passed = Math.max(0, Math.min(sum.passed - (flaked - sum.flaked), size - failed - flaked));
  return { passed, failed, flaked, skipped: Math.max(0, size - passed - failed - flaked) };
}
