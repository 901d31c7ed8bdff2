import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { object, resources, timedOut } from '../support/constructed-run.js';
import { filesIn } from '../support/example-runs.js';
import { folderWith } from '../support/source-files.js';

const [CLI, SLOW_PULL, PASSING] = ['dist/flaketrace.js', 'examples/slow-cni-pull', 'examples/passing'].map((path) =>
  resolve(path),
);

function flaketrace(args, { env, ...options } = {}) {
  const plain = { ...process.env, NO_COLOR: undefined, FORCE_COLOR: undefined, COLUMNS: undefined };
  return spawnSync(process.execPath, [CLI, ...args], {
    encoding: 'utf8',
    input: '',
    env: { ...plain, ...env },
    ...options,
  });
}

describe('the terminal report', () => {
  test('has the cause, the pace and the fix on its first screen, within the width', () => {
    const { stdout, stderr, status } = flaketrace(['explain', SLOW_PULL], { env: { COLUMNS: '80' } });
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout.split('\n', 24).join('\n')).toMatch(
      /Cause {3}image\/slow-pull \(proven\).*Pace {4}Slow.*Fix.*Avoid.*1\. /s,
    );
    expect(stdout.split('\n').filter((line) => line.length > 80 && /\S \S.* /.test(line.trim()))).toEqual([]);
  });

  test('is coloured only on request, and NO_COLOR wins', () => {
    const isColoured = (env) => flaketrace(['explain', SLOW_PULL], { env }).stdout.includes('\u001b[');
    expect([{}, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }].map(isColoured)).toEqual([
      false,
      true,
      false,
    ]);
  });

  test("is the same in any of the machine's time zones", () => {
    const [first, second] = ['UTC', 'Asia/Kathmandu'].map(
      (TZ) => flaketrace(['explain', SLOW_PULL, '--verbose'], { env: { TZ } }).stdout,
    );
    expect(second).toBe(first);
  });

  test('is what the README shows', () => {
    const shown = /```text\n(.*?)```/s.exec(readFileSync('README.md', 'utf8'))[1];
    expect(flaketrace(['explain', SLOW_PULL]).stdout).toContain(shown);
  });
});

test('an empty folder or stdin is refused, since it is more likely a mistake than a clean run', () => {
  const refusal = (text) => ({ status: 2, stdout: '', stderr: expect.stringContaining(text) });
  expect(flaketrace(['explain'])).toMatchObject(refusal('Nothing came on stdin'));
  expect(flaketrace(['explain', folderWith({})])).toMatchObject(refusal('holds no files'));
});

test('pasted text is read from stdin, and cited as -', () => {
  const input = timedOut('', {
    body: 'Expected success, but got an error:\n    <*errors.errorString | 0xc0>: \n    admission webhook "v.example.com" denied the request: no',
  })['build-log.txt'];
  const [best] = JSON.parse(flaketrace(['explain', '--format', 'json'], { input }).stdout).failures[0].diagnoses;
  expect([best.code, best.chain[0].evidence[0].path]).toEqual(['webhook/denied', '-']);
});

describe('bad input', () => {
  test.each([
    [['explain', 'no/such/run'], 'no/such/run'],
    [['explain', SLOW_PULL, '--nope'], "unknown option '--nope'"],
    [['explain', SLOW_PULL, '--format', 'pdf'], 'Allowed choices'],
    [['explain', SLOW_PULL, '--context', 'x'], '--context goes with --live'],
    [['explain', SLOW_PULL, '--rules', 'absent.js'], 'Cannot load the rules in absent.js'],
    [['explain', SLOW_PULL, '--config', 'absent.yaml'], 'absent.yaml'],
    [['explain', SLOW_PULL, '--baseline', 'LICENSE'], 'holds no test results'],
    [['causes', 'no/such'], 'no cause or family'],
    [['explian'], 'Did you mean explain?'],
  ])('%j gets one line and exit 2', (args, text) => {
    const { stdout, stderr, status } = flaketrace(args);
    expect([status, stdout, stderr.trimEnd().split('\n').length]).toEqual([2, '', 1]);
    expect(stderr).toContain(text);
  });

  test('a damaged file gets a warning that names it, and the rest is explained', () => {
    const files = filesIn(SLOW_PULL);
    const sibling = Object.keys(files).find((path) => path.includes('/Machine/') && path.includes('nr2tm'));
    const report = JSON.parse(
      flaketrace(['explain', folderWith({ ...files, [sibling]: 'kind: [', 'artifacts/junit_2.xml': '' }), '-f', 'json'])
        .stdout,
    );
    expect(report.warnings.map(({ path }) => path)).toEqual([sibling, 'artifacts/junit_2.xml']);
    expect(report.failures[0].diagnoses[0].code).toBe('image/slow-pull');
  });

  test('no test results is not a pass', () => {
    const { stdout, status } = flaketrace(['explain', folderWith({ 'notes.txt': 'hello\n' })]);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^No test results were found/)]);
    expect(flaketrace(['explain', PASSING]).stdout).toBe('✓ No failures: 5 passed.\n');
  });
});

describe('configuration', () => {
  const config = { 'flaketrace.yaml': 'known:\n  - name: Slow registry\n    cause: image\n' };

  test('is read from the working folder', () => {
    expect(flaketrace(['explain', SLOW_PULL], { cwd: folderWith(config) }).stdout).toContain('Known   Slow registry');
  });

  test('is not read from the artifacts, even when they are the working folder', () => {
    const run = folderWith({ ...filesIn(SLOW_PULL), ...config });
    expect(flaketrace(['explain', '.'], { cwd: run }).stdout).not.toContain('Slow registry');
    expect(flaketrace(['explain', run]).stdout).not.toContain('Slow registry');
  });
});

test("the manual's example rule works as written", () => {
  const module = /```js\n(.*?)```/s.exec(readFileSync('docs/writing-a-rule.md', 'utf8'))[1];
  const database = {
    ...object('Database', 'shop/orders', { status: { phase: 'Pending', licence: 'Expired' } }),
    apiVersion: 'example.com/v1',
  };
  const rules = join(folderWith({ 'rules.mjs': module }), 'rules.mjs');
  const run = folderWith({ ...timedOut('the shop never opened'), ...resources('kind', [database]) });
  expect(flaketrace(['explain', run, '--rules', rules]).stdout).toContain('shop/licence-expired (proven)');
  expect(flaketrace(['causes', 'shop', '--rules', rules]).stdout).toContain('shop/licence-expired');
});
