// Every log here is constructed, in the words that the real tools print.
import { describe, expect, test } from 'vitest';
import { lines, timedOut } from '../../support/constructed-run.js';
import { diagnose, explainFiles } from '../../support/explain-files.js';

const log = (...said) => ({ 'build-log.txt': lines('+ make ci', said) });
const finished = (passed) => ({ 'finished.json': JSON.stringify({ timestamp: 1773144000, passed }) });
const prowExit = (code) => [`+ EXIT_VALUE=${code}`, '+ set +o xtrace', 'Cleaning up after docker in docker.'];
const chatter = (count) => Array.from({ length: count }, (_, index) => `Deleted image layer ${index}`);
const makeFailed = (target) => `make: *** [Makefile:12: ${target}] Error 1`;
const CURL = 'curl: (22) The requested URL returned error: 503';
const COMPILE_ERROR = 'internal/controller/widget.go:41:9: missing return';

describe('the command that ended the job', () => {
  test.each([
    [
      'a compile error',
      ['# example.com/op/internal/controller', COMPILE_ERROR, makeFailed('build'), prowExit(2)],
      'ci/build',
      'missing return',
    ],
    [
      'a compile error in an image build',
      [`#14 31.02 ${COMPILE_ERROR}`, chatter(20), makeFailed('docker-build')],
      'ci/build',
      'widget.go:41',
    ],
    [
      'a linter',
      ['api/types.go:9:2: field x is unused (unused)', makeFailed('lint')],
      'ci/build',
      'A check of the code failed in make lint',
    ],
    [
      'a check that says nothing known',
      ['--- a/crd.yaml', '+++ b/crd.yaml', makeFailed('verify-gen')],
      'ci/build',
      'make verify-gen failed',
    ],
    [
      'a missing tool',
      ['./hack/e2e.sh: line 9: kind: command not found', makeFailed('test-e2e')],
      'ci/build',
      'kind: command not found',
    ],
    [
      'a missing tool before a long cleanup',
      ['./e2e.sh: line 9: yq: command not found', chatter(50), prowExit(127)],
      'ci/build',
      'yq',
    ],
    ['a missing target', ["make: *** No rule to make target 'e2e'.  Stop."], 'ci/build', 'No rule to make target'],
    [
      'an old Docker client',
      ['Error response from daemon: client version 1.41 is too old', prowExit(1)],
      'ci/build',
      'too old',
    ],
    [
      'a module download',
      [
        'main.go:5:2: example.com/x@v1.0.0: Get "https://proxy.example/x.zip": dial tcp 203.0.113.9:443: i/o timeout',
        makeFailed('build'),
      ],
      'ci/download',
      'i/o timeout',
    ],
    [
      'the download behind a missing tool',
      [CURL, './e2e.sh: line 9: ./bin/kind: No such file or directory', prowExit(127)],
      'ci/download',
      '503',
    ],
    [
      'a rate-limited base image',
      ['ERROR: failed to solve: golang:1.24: 429 toomanyrequests: pull limit', makeFailed('docker-build')],
      'ci/download',
      'toomanyrequests',
    ],
    [
      'a failed GitHub step',
      ['##[group]Run ./install.sh', '##[endgroup]', CURL, '##[error]Process completed with exit code 22.'],
      'ci/download',
      '503',
    ],
    [
      'a failed Azure task',
      ['##[section]Starting: Build', COMPILE_ERROR, "##[error]Bash exited with code '1'."],
      'ci/build',
      'missing return',
    ],
    [
      'a compile error after a download that was retried',
      [CURL, 'retrying', COMPILE_ERROR, makeFailed('build')],
      'ci/build',
      'missing return',
    ],
    [
      'a cloud that refuses the cluster',
      ["ERROR: (gcloud.compute.instances.create) Quota 'CPUS' exceeded.", prowExit(1)],
      'cloud/quota',
      'CPUS',
    ],
  ])('%s', async (_, said, code, words) => {
    const found = await diagnose(log(...said.flat()));
    expect(found).toMatchObject({ test: null, cause: code });
    expect(found.summary).toContain(words);
  });

  test('the innermost of parallel makes is named, however much the others print after it', async () => {
    const found = await diagnose(
      log(
        '  ^-- SC2086 (info): Double quote',
        'make[1]: *** [verify.mk:3: verify-shell] Error 1',
        ...chatter(400),
        makeFailed('verify'),
        ...prowExit(2),
      ),
    );
    expect(found.summary).toBe('A check of the code failed in make verify-shell: SC2086 (info): Double quote.');
  });

  test('a log with any name, no metadata and a time on each line', async () => {
    const said = lines('checking', COMPILE_ERROR, makeFailed('build')).replace(
      /^(?=.)/gm,
      '2026-03-10T12:00:00.1234567Z ',
    );
    expect((await diagnose({ 'download (2).txt': said })).cause).toBe('ci/build');
  });

  test("of an Azure run's tasks, only the one that failed", async () => {
    const task = (name, ...said) => lines(`##[section]Starting: ${name}`, said, `##[section]Finishing: ${name}`);
    const { diagnoses } = await diagnose({
      'jobs/E2E/1 Fetch/build-log.txt': task('Fetch', CURL),
      'jobs/E2E/2 Build/build-log.txt': task('Build', COMPILE_ERROR, "##[error]Bash exited with code '1'."),
    });
    expect(diagnoses.map(({ code }) => code)).toEqual(['ci/build']);
  });

  const SCARY = [CURL, 'x.sh: line 1: jq: command not found', COMPILE_ERROR, makeFailed('lint')];
  test.each([
    ['by its exit code', log(...SCARY, ...prowExit(0))],
    ['by finished.json', { ...log(...SCARY), ...finished(true) }],
    ['with no word on its end', log(...SCARY, 'all done')],
    ['on Azure', log('##[section]Starting: Test', ...SCARY, '##[section]Finishing: Test')],
    ['on a second try', log(...SCARY, ...prowExit(2), ...prowExit(0))],
    ["though a Pod's command failed", log(COMPILE_ERROR, 'Error: command terminated with exit code 1', 'done')],
    ['with an ignored error', log('make: [Makefile:3: clean] Error 1 (ignored)')],
  ])('a job that passed %s gives nothing', async (_, files) => {
    expect((await explainFiles(files)).failures).toEqual([]);
  });

  test.each([
    ['a download that it survived', [CURL, ...chatter(30), 'assertion 4 did not hold', ...prowExit(1)]],
    ['a call to the cluster', ['curl: (7) Failed to connect to localhost port 8080', makeFailed('test-e2e')]],
    [
      'a tool missing in a container',
      ['OCI runtime exec failed: exec: "sh": executable file not found in $PATH', ...prowExit(1)],
    ],
    ['a traced command', ["+ grep 'x: command not found' log", ...prowExit(1)]],
    ['an earlier step', ['##[group]Run a', CURL, '##[group]Run b', '##[error]Process completed with exit code 1.']],
    ['a make that was allowed to fail', [makeFailed('lint'), ...chatter(40), ...prowExit(1)]],
  ])('a failed job is not blamed on %s', async (_, said) => {
    expect(await diagnose(log(...said))).toMatchObject({ test: null, cause: undefined });
  });
});

describe('go test', () => {
  const failed = [
    '# example.com/op [example.com/op.test]',
    './op_test.go:7:2: missing return',
    'FAIL\texample.com/op [build failed]',
  ];
  test('a package that does not build', async () => {
    const found = await diagnose({ 'test.log': lines('ok  \texample.com/other\t0.1s', failed, 'FAIL') });
    expect(found.cause).toBe('ci/build');
    expect(found.summary).toContain('op_test.go:7:2: missing return');
  });

  test('its own time limit is a lead', async () => {
    const said = [
      '=== RUN   TestSlow',
      'panic: test timed out after 10m0s',
      '',
      'goroutine 1 [running]:',
      'FAIL\texample.com/op\t600.1s',
    ];
    const found = await diagnose({ 'test.log': lines(said) });
    expect(found).toMatchObject({ code: 'ci/job-timeout', confidence: 'possible' });
    expect(found.summary).toContain('which is the default');
  });
});

describe('a job that was stopped', () => {
  const TIMEOUT = '{"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}';
  test('a timeout outranks the make that it killed, and names the test that it interrupted', async () => {
    const found = await diagnose({ ...log('=== RUN   TestUpgrade', TIMEOUT, makeFailed('build')), ...finished(false) });
    expect(found).toMatchObject({
      cause: 'ci/job-timeout',
      summary: 'The job was stopped at its time limit of 2h0m0s.',
    });
    expect(found.claims[1]).toBe('It interrupted "TestUpgrade"');
  });

  test('a timeout comes before the Ginkgo spec that it interrupted, which gets no cause', async () => {
    const spec = timedOut('')
      ['build-log.txt'].replaceAll('FAILED', 'INTERRUPTED')
      .replace(/Timed out after \S+/, 'Interrupted by User');
    const { failures } = await explainFiles({ 'build-log.txt': lines(TIMEOUT) + spec, ...finished(false) });
    expect(failures.map(({ test: name, diagnoses }) => [name, diagnoses[0]?.code])).toEqual([
      [null, 'ci/job-timeout'],
      ['A suite works', undefined],
    ]);
  });

  test('an evicted Pod', async () => {
    const pod = { status: { reason: 'Evicted', message: 'The node was low on resource: ephemeral-storage.' } };
    const found = await diagnose({ 'podinfo.json': JSON.stringify({ pod }, null, 2), ...finished(false) });
    expect(found.cause).toBe('ci/pod-lost');
    expect(found.summary).toContain('ephemeral-storage');
  });

  test('a lost runner', async () => {
    const said = ['##[error]The runner has received a shutdown signal.', '##[error]The operation was canceled.'];
    expect((await diagnose(log(...said))).cause).toBe('ci/pod-lost');
  });

  test('a job that was only cancelled has no cause', async () => {
    const found = await diagnose({ ...log('Entrypoint received interrupt: terminated'), ...finished(false) });
    expect(found.diagnoses).toEqual([]);
  });

  test.each([
    ['CONFLICT (content): Merge conflict in go.mod', 'ci/build'],
    ["fatal: unable to access 'https://git.example/x.git/': Could not resolve host", 'ci/download'],
  ])('a clone that ends in %s', async (output, code) => {
    const records = [{ refs: { org: 'o', repo: 'r' }, failed: true, commands: [{ output, error: 'exit status 1' }] }];
    expect((await diagnose({ 'clone-records.json': JSON.stringify(records), ...finished(false) })).cause).toBe(code);
  });
});

describe("a suite's own setup", () => {
  const failedIn = (phase, error) => {
    const body = `Unexpected error:\n    <*errors.errorString | 0xc0001>: \n    ${error.replaceAll('\n', '\n    ')}\noccurred`;
    return {
      'build-log.txt': timedOut('', { phase, body })['build-log.txt'].replace(
        'Timed out after 300.000s.',
        'Setup failed',
      ),
    };
  };
  test.each([
    ['BeforeSuite', 'exec: "kind": executable file not found in $PATH', 'ci/build'],
    ['BeforeSuite', `make docker-build failed:\n${COMPILE_ERROR}\n${makeFailed('docker-build')}`, 'ci/build'],
    [
      'SynchronizedBeforeSuite',
      'failed to get https://files.example/v1/components.yaml: got status code 504',
      'ci/download',
    ],
    ['It', 'failed to get https://files.example/v1/components.yaml: got status code 504', undefined],
    ['BeforeSuite', 'failed to get https://cp.example:6443/version: i/o timeout', undefined],
    ['BeforeEach', 'sh: 1: curl: not found\ncommand terminated with exit code 127', undefined],
  ])('%s: %s', async (phase, error, code) => {
    expect((await diagnose(failedIn(phase, error))).cause).toBe(code);
  });
});
