import { realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { admitting } from '../../src/mcp/allowed.ts';
import { folderWith } from '../support/source-files.js';

test('a path must really lie in an allowed folder', () => {
  const root = realpathSync(folderWith({ 'runs/..a/log': '', 'runs-2/log': '' }));
  symlinkSync(join(root, 'runs-2'), join(root, 'runs/out'));
  const admit = admitting([join(root, 'runs')]);
  expect(admit(`${root}/runs/..a/`)).toBe(join(root, 'runs/..a'));
  for (const path of [
    root,
    `${root}/runs-2`,
    `${root}/runs/../runs-2`,
    `${root}/runs/out/log`,
    `${root}/runs/none`,
    '-',
  ])
    expect(() => admit(path), path).toThrow(/not under what the user allowed/);
});

// No link here is opened.
const admit = admitting([
  'https://ci.example/view/gs/bucket/logs',
  'gs://bucket/logs/',
  'https://ci.example/p/_build/results?buildId=7',
]);

test.each([
  'https://ci.example/view/gs/bucket/logs/job/1',
  'gs://bucket/logs/job/1',
  'https://ci.example/p/_build/results?buildId=7&j=a',
])('%s is under a prefix', (link) => expect(admit(link)).toBe(link));

test.each([
  'https://ci.example/view/gs/bucket/logs-private/job/1',
  'https://ci.example/view/gs/bucket/logs/../private/1',
  'https://ci.example/view/gs/bucket/logs/..%2Fprivate/1',
  'https://ci.example.other.example/view/gs/bucket/logs/job/1',
  'https://ci.example@other.example/view/gs/bucket/logs/job/1',
  'http://ci.example/view/gs/bucket/logs/job/1',
  'https://ci.example/p/_build/results?buildId=8',
  'gs://bucket-2/logs/job/1',
  'gs://bucket/logs/%2e%2e/private',
])('%s is not', (link) => expect(() => admit(link)).toThrow(/not under what the user allowed/));
