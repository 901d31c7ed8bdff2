import { isGoTestName } from '../../formats/tests/go/go-output.ts';
import { hasFailed } from '../../formats/tests/test-report.ts';
import type { TestResult } from '../../formats/tests/test-result.ts';

const TEARDOWN = /After|Cleanup/;
const DEEPEST_SUBTEST = 100;
const ORDER = ['real', 'cleanup', 'bystander'];

/** Says why each failed test failed, and puts the first real failure first. The other tests keep their order. */
export function withRoles(tests: TestResult[]): TestResult[] {
  const failed = tests.filter(hasFailed);
  const parents = new Set(failed.flatMap(parentsOf));
  for (const test of failed) {
    test.role = roleOf(test);
    if (parents.has(`${test.suite} ${test.name} ${test.status}`)) test.failedThroughSubtest = true;
  }
  const rank = (test: TestResult): number =>
    (test.failedThroughSubtest ? 20 : 0) + (test.status === 'flaked' ? 10 : 0) + ORDER.indexOf(test.role ?? 'real');
  const failedAt = ({ failures }: TestResult): number => failures[0]?.at ?? Number.MAX_SAFE_INTEGER;
  failed.sort((a, b) => rank(a) - rank(b) || failedAt(a) - failedAt(b));
  return failed.concat(tests.filter((test) => !hasFailed(test)));
}

function roleOf({ failures: [first] }: TestResult): TestResult['role'] {
  if (first?.state === 'interrupted' || first?.message.startsWith('A suite timeout occurred')) return 'bystander';
  return TEARDOWN.test(first?.phase ?? '') ? 'cleanup' : 'real';
}

function parentsOf({ name, suite, status }: TestResult): string[] {
  if (!name || !isGoTestName(name)) return [];
  const parts = name.split('/', DEEPEST_SUBTEST);
  return parts.slice(1).map((_, depth) => `${suite} ${parts.slice(0, depth + 1).join('/')} ${status}`);
}
