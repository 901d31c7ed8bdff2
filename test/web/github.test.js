import { beforeAll, expect, test } from 'vitest';
import { explain } from '../../src/report/explain.ts';
import { renderGitHub } from '../../src/report/formats/github.ts';

let report;
beforeAll(async () => {
  report = await explain('examples/slow-cni-pull');
});

const withFailures = (...changes) =>
  renderGitHub({ ...report, failures: changes.map((change) => ({ ...report.failures[0], ...change })) });

test('artifact text can neither end an annotation nor begin another', () => {
  const { annotations } = withFailures({ test: 'a,file=x::b', headline: '100%0A\r\n::add-mask::x ##[error]y' });
  expect(annotations).toMatch(
    /^::error title=a%2Cfile=x%3A%3Ab::Cause: [^\r\n]*%0A100%250A ::add-mask::x # #\[error\]y\n$/,
  );
});

test.each([
  ['/home/runner/work/turtles/turtles/test/e2e/import.go:31', 'file=test/e2e/import.go,line=31,title='],
  ['/__w/turtles/turtles/a_test.go:7', 'file=a_test.go,line=7,title='],
  ['/home/runner/go/pkg/mod/sigs.k8s.io/cluster-api/test@v1.9.0/framework/helpers.go:181', 'title='],
])('%s is annotated only if it is in the checkout', (location, start) => {
  expect(withFailures({ location }).annotations.slice(0, start.length + 8)).toBe(`::error ${start}`);
});

test('a lead is not called a cause', () => {
  const lead = { ...report.failures[0].diagnoses[0], confidence: 'possible' };
  expect(withFailures({ diagnoses: [lead] }).annotations).toContain(
    '::Cause: the artifacts do not say.%0ALead: Pulling',
  );
});

test('failures that share a cause and bystanders get no annotation, and a flake gets a warning', () => {
  expect(withFailures({}, { sameCauseAs: 0 }, { status: 'interrupted' }).annotations.match(/^::/gm)).toHaveLength(1);
  const flaked = renderGitHub({ ...report, failures: [], flakes: [{ ...report.failures[0], status: 'flaked' }] });
  expect(flaked.annotations).toMatch(/^::warning title=Passed on retry%3A When/);
});

test("a run with many failures stays within GitHub's limits", () => {
  const { summary, annotations } = withFailures(...Array(400).fill({}));
  expect(annotations.match(/^::/gm)).toHaveLength(10);
  expect(Buffer.byteLength(summary)).toBeLessThan(1 << 20);
  expect(summary).toMatch(/<\/details>\n\nThe rest does not fit/);
});
