import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readProwMetadata } from '../../../src/formats/ci/prow.ts';

// Constructed from the types in Prow's source.
const [BASE, HEAD, FINAL, OTHER] = ['a', 'b', 'c', 'd'].map((digit) => digit.repeat(40));
const REFS = { org: 'acme', repo: 'shop', base_ref: 'main' };
const TOOLS = { org: 'acme', repo: 'tools', base_ref: 'master' };
const STARTED = { timestamp: 1_770_000_000, repos: { 'acme/shop': 'main' }, 'repo-commit': 'main' };
const FINISHED = { timestamp: 1_770_000_060, passed: false, result: 'FAILURE', revision: 'main' };
const JOB = {
  spec: { job: 'periodic-shop', extra_refs: [{ ...TOOLS, auxiliary: true }, REFS] },
  status: { state: 'pending', build_id: '1976359094839152641' },
};
const CLONES = [{ refs: { org: '', repo: '' } }, { refs: TOOLS, final_sha: OTHER }, { refs: REFS, final_sha: FINAL }];

function read(...values) {
  const warnings = [];
  const files = values.map((value, index) => ({
    path: `file-${index}`,
    text: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
  }));
  const lineOf = ({ path, line }) => files.find((file) => file.path === path).text.split('\n')[line - 1];
  return { ...readProwMetadata(files, (path, message) => warnings.push(`${path}: ${message}`)), warnings, lineOf };
}

test("a periodic's commit is its main repository's clone, in any order of files", () => {
  fc.assert(
    fc.property(fc.shuffledSubarray([STARTED, FINISHED, JOB, CLONES], { minLength: 4 }), (values) => {
      expect(read(...values).run).toEqual({
        system: 'prow',
        job: 'periodic-shop',
        id: '1976359094839152641',
        repository: 'acme/shop',
        branch: 'main',
        commit: FINAL,
        startedAt: 1_770_000_000_000,
        finishedAt: 1_770_000_060_000,
        result: 'failed',
      });
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a branch name is no commit, and no finished.json is no result', () => {
  expect(read(STARTED).run).toEqual({
    system: 'prow',
    repository: 'acme/shop',
    branch: 'main',
    startedAt: 1_770_000_000_000,
  });
  expect(read(STARTED, JOB).run.result).toBe('running');
});

test('a pull request is known by its head and base, not by the local merge', () => {
  const { run } = read({
    ...STARTED,
    pull: '7',
    repos: { 'acme/a': 'main', 'acme/shop': `main:${BASE},7:${HEAD}` },
    'repo-commit': FINAL,
  });
  expect(run).toMatchObject({ repository: 'acme/shop', pullRequest: '7', commit: HEAD, baseCommit: BASE });
});

test("the reporter's lower-case result", () => {
  expect(read({ ...FINISHED, result: 'aborted' }).run.result).toBe('aborted');
});

test.each([
  ['Evicted', { pod: { status: { reason: 'Evicted', message: 'The node was low on resource: memory.' } } }],
  [
    'OOMKilled',
    { pod: { status: { containerStatuses: [{ name: 'test', state: { terminated: { reason: 'OOMKilled' } } }] } } },
  ],
  [
    'DeletionByTaintManager',
    {
      pod: { status: { conditions: [{ type: 'DisruptionTarget', status: 'True', reason: 'DeletionByTaintManager' }] } },
    },
  ],
])('a Pod that was %s', (reason, info) => {
  const { podTrouble, lineOf } = read(FINISHED, info);
  expect(podTrouble.reason).toBe(reason);
  expect(lineOf(podTrouble.citation)).toContain(podTrouble.citation.quote);
  expect(read({ ...FINISHED, result: 'SUCCESS' }, info).podTrouble).toBeUndefined();
});

test('a Pod that Prow lost, and one whose test merely failed', () => {
  expect(
    read({ ...JOB, status: { state: 'error', description: 'Pod got deleted unexpectedly' } }).podTrouble.reason,
  ).toBe('PodLost');
  const failed = {
    pod: { status: { containerStatuses: [{ state: { terminated: { reason: 'Error' } } }] } },
    events: [{ reason: 'Killing' }],
  };
  expect(read(failed).podTrouble).toBeUndefined();
});

test("a failed clone cites git's words", () => {
  const commands = [{ output: 'Auto-merging a\nCONFLICT (content): Merge conflict in a\n', error: 'exit status 1' }];
  const { cloneFailure, lineOf } = read([{ refs: REFS, failed: true, commands }]);
  expect(cloneFailure.quote).toBe('CONFLICT (content): Merge conflict in a');
  expect(lineOf(cloneFailure)).toContain(cloneFailure.quote);
});

test('a broken file is named, and the rest is read', () => {
  expect(read('{"timestamp": 17', FINISHED)).toMatchObject({
    run: { result: 'failed' },
    warnings: [expect.stringMatching(/^file-0: .*cut short/)],
  });
});

test('no JSON makes it throw', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (a, b) => {
      expect(
        read({ timestamp: 1, repos: a }, { pod: b }, [{ refs: a, failed: true, commands: b }], JSON.stringify(a)).run,
      ).toBeTypeOf('object');
    }),
    { seed: 1 },
  );
});
