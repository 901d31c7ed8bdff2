// Reads every test-output file of the public-files data set, and compares the counts with upstream's own.
//
//   node scripts/check-public-tests.js <public-files folder>
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { falseCitations } from '../test/evidence/tests/true-citations.js';

const [root] = process.argv.slice(2);
if (!root || !existsSync(join(root, 'SOURCES.md'))) {
  console.error('usage: node scripts/check-public-tests.js <public-files folder>');
  process.exit(2);
}

const read = (path) => readFileSync(join(root, path), 'utf8');
const list = (folder, pattern) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((path) => pattern.test(path))
    .map((path) => `${folder}/${path}`)
    .sort();
const counts = (passed, failed = 0, skipped = 0, flaked = 0) => ({ passed, failed, skipped, flaked });
const tally = (statuses) =>
  counts(...['passed', 'failed', 'skipped'].map((wanted) => statuses.filter((one) => one === wanted).length));

const SUREFIRE = { add: { passed: -1, flaked: 1 }, why: 'a pass after a <flakyFailure> is flaked' };

/** Where our counting rules differ from upstream's, as what to add to its counts. */
const DIFFERENCES = {
  'junit/enricomi/no-attributes.xml': {
    add: { passed: 1, failed: 2, skipped: 1 },
    why: 'upstream drops cases without a name, which would hide two failures',
  },
  'junit/mikepenz/flaky_retries/flaky_all_failures.xml': {
    add: { failed: -2 },
    why: 'three attempts of one test count once',
  },
  'junit/mikepenz/flaky_retries/flaky_success_first.xml': {
    add: { failed: -1 },
    why: 'a name that comes again after a failure is a retry; after a pass it is another test',
  },
  'junit/mikepenz/flaky_retries/flaky_with_classname_file.xml': {
    add: { passed: -1, failed: -2, flaked: 1 },
    why: 'two failures and a pass are one flaked test',
  },
  'junit/mikepenz/issues/testDisabled.xml': { add: { passed: -10, skipped: 10 }, why: 'status="disabled" is skipped' },
  'junit/mikepenz/issues/testFailedDisabled.xml': {
    add: { failed: -1, skipped: 1 },
    why: 'status="disabled" is skipped, even with a <failure>',
  },
  'junit/mikepenz/junit-server-test/report.xml': {
    add: { passed: -1, failed: -1, flaked: 1 },
    why: "gotestsum's rerun passed, so the test flaked",
  },
  'junit/mikepenz/junit_flaky_failure/marathon_junit_report.xml': SUREFIRE,
  'junit/mikepenz/junit_flaky_failure/mixed_flaky_and_passed.xml': SUREFIRE,
  'junit/mikepenz/maven_surefire_flaky/surefire-report.xml': SUREFIRE,
};

const INVALID = {
  'junit/enricomi/non-junit.xml': /root element is <suites>/,
  'junit/enricomi/no-cases-but-tests.xml': /declares 6 tests but lists none/,
  'junit/enricomi/pytest/corrupt-xml.xml': /cut short/,
  'junit/mikepenz/corrupt-junit/e2e-tests/corrupt/target/sf-reports/TEST-test.CorruptTest.xml': /cut short/,
  'gotest/tparse/prescan/test_03.txt': /not a whole go test event/,
};

/** The ground truth column of SOURCES.md, which is prose. Each row must still hold the words it was taken from. */
function fromSources() {
  const rows = [
    ['prow/kueue-multikueue-slow-container-exit', /build-log|e2e\.json/, '14 pass, 3 fail', counts(14, 3)],
    ['prow/kueue-webhook-after-rollout-a', /shard0/, '18 pass, 1 fail, 2 skip', counts(18, 1, 2)],
    ['prow/kueue-verify-lint', /build-log/, 'not e2e', counts(0)],
    ['prow/k8s-2016-build-5043', /build-log|junit/, '274 cases, 7 fail, 85 skip', counts(274 - 7 - 85, 7, 85)],
    ['capi-artifacts/capd-e2e-early', /junit/, '1 test, 1 failure', counts(0, 1)],
    ['ci-logs/ado-agentbaker-pass', /\.txt$/, 'VHD test step, not e2e', counts(0)],
    ['ci-logs/gha-containerd-integration', /\.log$/, 'TestContainerExecLargeOutputWithTTY fails', { failed: 1 }],
    ['ginkgo/zenlayer-k8s-storage-e2e', /\.log$/, '37 pass, 1 fail, 7636 skip', counts(37, 1, 7636)],
    ['ginkgo/karpenter-json', /\.json$/, '58 specs pass', counts(58)],
    // Five of the cases are suite nodes that passed.
    ['ginkgo/k8s-conformance-1.35-junit', /\.xml$/, '7353 cases, 0 fail, 6907 skip', counts(7353 - 6907 - 5, 0, 6907)],
    ['ginkgo/capc-v1-junit', /\.xml$/, '25 cases, 1 skip', counts(24, 0, 1)],
    ['dumps/sonobuoy-4-failures', /e2e\.log|junit_01/, '21 pass, 4 fail, 5746 skip', counts(21, 4, 5746)],
  ];
  const shards = [
    ['ginkgo/kubevirt-junit/network', 'network shards 3+3+2, network/junit.functest 1', 9],
    ['ginkgo/kubevirt-junit/conflict', 'conflict/junit.functest 1', 1],
    ['ginkgo/kubevirt-junit/testoverride', 'testoverride shard 2: 1', 1],
  ];
  const alone = (paths) => (paths.length > 1 ? paths.map((path) => [path]) : []);
  return [
    ...rows.flatMap(([folder, pattern, says, expected]) => {
      const paths = list(folder, pattern);
      return [paths, ...alone(paths)].map((some) => ({ paths: some, says, expected }));
    }),
    ...shards.map(([folder, says, failed]) => ({ paths: list(folder, /\.xml$/), says, expected: { failed } })),
  ];
}

/** Each `<testcase>` by plain pattern matching, for files with no other expected result. */
function casesOf(path) {
  const [, ...cases] = read(path)
    .replace(/<!--[\s\S]*?-->/g, '')
    .split(/<testcase(?=[\s/>])/);
  return cases.map((text) => ({
    name: /\sname="([^"]*)"/.exec(text)?.[1],
    suite: /\sclassname="([^"]*)"/.exec(text)?.[1],
    status: /<(?:failure|error)[\s/>]/.test(text) ? 'failed' : /<skipped[\s/>]/.test(text) ? 'skipped' : 'passed',
  }));
}

const statusesOf = (cases) => tally(cases.map(({ status }) => status));

/** Upstream lists each repeat of a name, and adds a case for a package that broke outside its tests. */
function fromGoJUnitReport() {
  return list('gotest/go-junit-report', /\.txt$/).flatMap((input) => {
    const report = input.replace(/(\/\d{3})-[^/]*$/, '$1-report.xml');
    const listed = casesOf(report).filter(({ name }) => !/^(?:Failure|\[\w+ failed\])$/.test(name));
    const cases = [...new Map(listed.map((one) => [`${one.suite} ${one.name}`, one])).values()];
    // In go test's own output a benchmark has a result only if it fails or skips.
    const tests = cases.filter(({ name, status }) => status !== 'passed' || !name.startsWith('Benchmark'));
    return [
      { paths: [input], expected: statusesOf(tests) },
      { paths: [report], expected: statusesOf(cases) },
    ];
  });
}

/** gotestsum counts a package that failed outside its tests as a failed test. */
function fromGotestsum() {
  const inputs = {
    'bug-missing-skip-message': 'go-test-json-missing-skip-msg',
    'misattributed-output': 'go-test-json-misattributed',
    'missing-test-fail-event': 'go-test-json-missing-test-fail',
    'parallel-failures': 'go-test-json-with-parallel-fails',
    'root-test-has-subtest-failures': 'go-test-json',
    'with-attributes': 'go-test-json-with-attributes',
    'with-run-id': 'go-test-json',
  };
  return Object.entries(inputs).flatMap(([name, input]) => {
    const paths = [`gotest/gotestsum/summary/${name}`, `gotest/gotestsum/input/${input}.out`];
    const summary = read(paths[0]);
    const [total, skipped, failures] = [/(\d+) tests/, /(\d+) skipped/, /(\d+) failure/].map((pattern) =>
      Number(pattern.exec(summary.slice(summary.lastIndexOf('DONE')))?.[1] ?? 0),
    );
    const failed = failures - (summary.match(/^=== FAIL: \S+ {2}\(/gm)?.length ?? 0);
    const expected = counts(total - skipped - failed, failed, skipped);
    return [paths, [paths[0]], [paths[1]]].map((some) => ({ paths: some, expected }));
  });
}

/** Each test's last event. One that a panic left running has failed, and one that it left paused never ran. */
function fromGoEvents() {
  const STATUS = { pass: 'passed', skip: 'skipped', pause: 'skipped', fail: 'failed', run: 'failed', cont: 'failed' };
  const paths = [...list('gotest/tparse', /\.(?:jsonl|txt)$/), ...list('gotest/gotestsum/input', /\.(?:out|err)$/)];
  return paths.map((path) => {
    const events = read(path)
      .split('\n')
      .filter((line) => /^\{.*\}$/.test(line) && line.includes('"Test":'))
      .map((line) => JSON.parse(line));
    const last = new Map(
      events
        .filter(({ Action }) => STATUS[Action])
        .map((event) => [`${event.Package} ${event.Test}`, STATUS[event.Action]]),
    );
    return { paths: [path], expected: tally([...last.values()]) };
  });
}

function fromTparseTables() {
  return list('gotest/tparse/failed', /\.golden$/).map((golden) => {
    const rows = [...read(golden).matchAll(/│ +(\d+) +│ +(\d+) +│ +(\d+) +│$/gm)];
    const sum = (column) => rows.reduce((total, row) => total + Number(row[column]), 0);
    return { paths: [golden.replace('.golden', '.jsonl')], expected: counts(sum(1), sum(2), sum(3)) };
  });
}

function fromEnricoMi() {
  const STATUS = { success: 'passed', failure: 'failed', error: 'failed', skipped: 'skipped', disabled: 'skipped' };
  return list('junit/enricomi', /\.xml$/).map((path) => {
    const results = path.replace(/\.xml$/, '.results');
    const cases = existsSync(join(root, results)) ? [...read(results).matchAll(/^ +result='(\w+)'/gm)] : undefined;
    return { paths: [path], expected: cases ? tally(cases.map(([, result]) => STATUS[result])) : {} };
  });
}

function fromDorny() {
  const tables = list('junit/dorny/__outputs__', /\.md$/).map(read).join('\n');
  const rows = [...tables.matchAll(/^\|\[(fixtures\/[^\]]+)\][^|]*\|([^|]*)\|([^|]*)\|([^|]*)\|/gm)];
  const upstream = new Map(
    rows.map(([, path, ...cells]) => [
      `junit/dorny/${path}`,
      counts(...cells.map((cell) => Number.parseInt(cell, 10) || 0)),
    ]),
  );
  return list('junit/dorny', /\.xml$/).map((path) => ({
    paths: [path],
    expected: upstream.get(path) ?? statusesOf(casesOf(path)),
  }));
}

function fromElements() {
  const paths = [...list('junit/mikepenz', /\.xml$/), ...list('ginkgo/kubevirt-junit', /\.xml$/)];
  return paths.map((path) => ({ paths: [path], expected: statusesOf(casesOf(path)) }));
}

async function problemsOf({ paths, says, expected }, readTests) {
  const files = paths.map((path) => ({ path, text: read(path) }));
  const warnings = [];
  const run = await readTests(files, (_, message) => warnings.push(message));
  const { add = {} } = DIFFERENCES[paths[0]] ?? {};
  const wanted = Object.entries(expected).map(([status, count]) => [status, count + (add[status] ?? 0)]);
  const cause = INVALID[paths[0]];
  const [untrue] = falseCitations(run, files);
  return [
    says && !read('SOURCES.md').includes(says) && `SOURCES.md no longer says "${says}"`,
    ...wanted.map(
      ([status, count]) => run.counts[status] !== count && `${status}: ${run.counts[status]}, not ${count}`,
    ),
    cause ? !cause.test(warnings.join()) && `no warning like ${cause}` : warnings.length > 0 && `warned: ${warnings}`,
    untrue && `false citation: ${JSON.stringify(untrue).slice(0, 300)}`,
  ].filter(Boolean);
}

const entry = fileURLToPath(new URL('../src/evidence/tests/read-tests.ts', import.meta.url));
const { outputFiles } = await build({
  entryPoints: [entry],
  bundle: true,
  format: 'esm',
  platform: 'node',
  write: false,
});
const { readTests } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const checks = [
  fromSources,
  fromGoJUnitReport,
  fromGotestsum,
  fromGoEvents,
  fromTparseTables,
  fromEnricoMi,
  fromDorny,
  fromElements,
].flatMap((from) => from());
let mismatches = 0;
for (const check of checks) {
  const problems = await problemsOf(check, readTests);
  if (problems.length === 0) continue;
  mismatches++;
  console.log(`MISMATCH ${check.paths.join(' + ')}: ${problems.join('; ')}`);
}
for (const [path, { why }] of Object.entries(DIFFERENCES)) console.log(`differs on purpose: ${path}: ${why}`);
const files = new Set(checks.flatMap(({ paths }) => paths));
console.log(`${checks.length - mismatches} of ${checks.length} checks agree, over ${files.size} files.`);
process.exitCode = mismatches > 0 ? 1 : 0;
