import { describe, expect, test } from 'vitest';
import { parseTime } from '../../../src/history/groups/filter.ts';
import { addHistory } from '../../../src/public/history.ts';
import { explain } from '../../../src/report/explain.ts';
import { folderWith } from '../../support/source-files.js';
import { HOUR, START, times, writeRuns } from '../support/prow-runs.js';
import { historyOf, ingestInto, newStore, opened, storeOf } from '../support/stores.js';

const [REFUSED, LEADER, QUOTA] = [
  "the webhook's port refused 100% of calls",
  'etcd has no leader',
  'the quota is used up',
];
const RUNS = [
  ...times(6, (hour) => ({ hour, tests: { scale: hour % 2 === 1 || REFUSED, upgrade: hour !== 0 || LEADER } })),
  ...times(4, (at) => ({
    hour: 10 + at,
    job: 'e2e-release-1-10',
    branch: 'release-1.10',
    tests: { scale: at !== 0 || QUOTA, upgrade: at !== 1 || REFUSED },
  })),
];
const titles = async (history, filter) =>
  (await history.groups(filter)).groups.map(({ title, failures }) => [title.replace('<n>', '100'), failures]);
const idsOf = async (history) => (await history.groups()).groups.map(({ id }) => id);

test('groups are ranked by the time they cost, which those that fail a run together share', async () => {
  const { groups, total } = await (await historyOf(RUNS)).groups({ limit: 2 });
  expect(groups.map(({ lostMs }) => lostMs / HOUR)).toEqual([1.75, 0.5]);
  expect(total).toEqual({ groups: 3, runs: 10, failedRuns: 5, from: START, to: START + 13 * HOUR });
});

test('each filter narrows the list, and its text is only text', async () => {
  const history = await historyOf(RUNS);
  expect(await titles(history, { job: 'RELEASE', test: 'scale' })).toEqual([[QUOTA, 1]]);
  expect(await titles(history, { branch: 'release-1.1' })).toEqual([]);
  expect(await titles(history, { branch: 'release-*', text: "webhook's" })).toEqual([[REFUSED, 1]]);
  expect(await titles(history, { since: START + HOUR, until: START + 4 * HOUR })).toEqual([[REFUSED, 1]]);
  expect(await titles(history, { text: '%' })).toEqual([[REFUSED, 4]]);
  expect(await titles(history, { cause: 'image/' })).toEqual([]);
  expect(await titles(history, { job: "' OR true --\\" })).toEqual([]);
});

test('groups do not depend on the order of ingests, and keep their ids as runs arrive', async () => {
  const [folders, store] = [writeRuns(folderWith(), RUNS), newStore()];
  await ingestInto(store, folders.slice(5).reverse());
  const early = await idsOf(await opened(store));
  await ingestInto(store, folders.slice(0, 5));
  expect(await (await opened(store)).groups()).toEqual(await (await historyOf(RUNS)).groups());
  expect(await idsOf(await opened(store))).toEqual(expect.arrayContaining(early));
});

test('the runs, the grid and a report are there for pages', async () => {
  const history = await historyOf(RUNS);
  const { runs, tests } = await history.grid({ job: 'release', limit: 3 });
  expect(runs.map(({ status, groups }) => [status, groups.length])).toEqual([
    ['passed', 0],
    ['passed', 0],
    ['failed', 1],
  ]);
  expect(tests.map(({ test: name, cells }) => [name, cells.map(({ status }) => status).join()])).toEqual([
    ['upgrade', 'passed,passed,failed'],
    ['scale', 'passed,passed,passed'],
  ]);
  expect((await history.report(runs[2].run)).failures[0].message).toBe(REFUSED);
  expect(await history.report(runs[0].run)).toBeUndefined();
});

describe('flaketrace.yaml', () => {
  test('merges, names and links groups, and the merged id still leads there', async () => {
    const store = await storeOf(RUNS);
    const [first, second, third] = await idsOf(await opened(store));
    const history = await opened(store, [
      { name: 'Infrastructure', ids: [second, third], link: 'https://example.com/1' },
    ]);
    expect(await idsOf(history)).toEqual([first, second]);
    expect((await history.group(third.slice(0, 6))).group).toMatchObject({
      id: second,
      title: 'Infrastructure',
      link: 'https://example.com/1',
      failures: 2,
      aliases: [third],
    });
  });

  test('splits a group', async () => {
    const store = await storeOf(RUNS);
    const [first] = await idsOf(await opened(store));
    const history = await opened(store, [{ name: 'Refused in upgrades', ids: [first], match: { test: 'upgrade' } }]);
    expect(await titles(history, { text: 'refused' })).toEqual([
      [REFUSED, 3],
      ['Refused in upgrades', 1],
    ]);
  });

  test.each([
    [{ a: 1 }, '"groups" must be a list'],
    [[{ name: 'x' }], 'group 1 needs "ids", "match" or both'],
    [[{ ids: [12] }], '12 is no group id'],
    [[{ match: { text: 'x' } }], 'needs a "name"'],
    [[{ name: 'x', match: { message: 'x' } }], 'unknown key "message"'],
    [[{ name: 'x', match: { branch: 1.1 } }], '"branch" must be text'],
    [[{ ids: ['0123456789'], link: 'javascript:x' }], 'http or https'],
  ])('refuses %j', async (groups, message) => {
    await expect(opened(newStore(), groups)).rejects.toThrow(message);
  });
});

describe('explain with a store', () => {
  const summaryOf = async (run, { isStored = false } = {}) => {
    const [folder] = writeRuns(folderWith(), [{ hour: 50, ...run }]);
    const store = await storeOf(isStored ? [...RUNS, { hour: 50, ...run }] : RUNS);
    return (await addHistory(await explain(folder), store)).failures[0].history.summary;
  };

  test('says how often it was seen, and that it fails without this pull request', async () => {
    expect(await summaryOf({ pull: 7, tests: { scale: REFUSED } })).toBe(
      'Seen before: 4 of 10 runs (40%), on 2025-10-01. It also fails without this pull request: 4 of 10 runs (40%).',
    );
  });

  test.each([false, true])('a run is not its own precedent (stored: %s)', async (isStored) => {
    expect(await summaryOf({ pull: 7, tests: { scale: 'a new thing broke' } }, { isStored })).toBe(
      'New: not seen in 10 stored runs of this test. Never seen without this pull request, in 10 runs.',
    );
  });
});

test('times are UTC, and what is no time is refused', () => {
  expect(['2025-10-01', '2025-10-01T02:00+02:00', '2d'].map((text) => parseTime(text, START + 48 * HOUR))).toEqual([
    START,
    START,
    START,
  ]);
  expect(['10/01/2025', '2025-02-30', '2025-13-01', 'soon'].map((text) => parseTime(text))).toEqual(
    times(4, () => undefined),
  );
});
