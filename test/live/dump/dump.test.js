import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dumpObjects } from '../../../src/live/dump/dump-objects.ts';
import { memoryOutput, pathSegment } from '../../../src/live/dump/output.ts';
import { redactedLog } from '../../../src/live/dump/redacted-log.ts';

const object = (name, apiVersion = 'v1') => ({ apiVersion, kind: 'Thing', metadata: { name, namespace: 'ns' } });

function dumped(objects) {
  const files = {};
  dumpObjects(objects, 'c', memoryOutput(files));
  return files;
}

test('no object is lost, whatever the names and however many', () => {
  const names = fc.array(fc.constantFrom('a', 'A', 'b', 'system:b', 'system_b', '..', '../up'), {
    minLength: 1,
    maxLength: 4,
  });
  const many = fc.constantFrom(50, 51, 500, 501).map((length) => Array.from({ length }, (_, index) => `n${index}`));
  const property = fc.property(fc.oneof(names, many), (list) => {
    const files = dumped(list.map((name, index) => object(name, `group${index}/v1`)));
    const read = Object.values(files).flatMap((text) => JSON.parse(text).items ?? JSON.parse(text));
    expect(read.map(({ metadata }) => metadata.name)).toEqual(list);
    for (const path of Object.keys(files)) expect(path).toMatch(/^c\/resources\/ns\/Thing(\.json|\/\w+\.yaml)$/);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a name never leaves its folder', () => {
  expect(['..', '', 'arn:aws:eks:1/prod', 'a\\b'].map(pathSegment)).toEqual(['_.', '_', 'arn_aws_eks_1_prod', 'a_b']);
});

test.each([
  ['the timer', 'start\n', 150],
  ['its size', 'filling\n'.repeat(2 ** 17 - 2), 0],
])('a log that is flushed by %s is not cut inside a manifest', async (_, start, delay) => {
  let stored = '';
  const log = redactedLog((text) => {
    stored += text;
  });
  log.write(start);
  await sleep(delay);
  log.write('data:\n  phrase: c3dvcmRmaXNo\n');
  await sleep(delay);
  log.write('kind: Secret\n');
  log.end();
  expect(stored.slice(start.length)).toBe('data:\n  phrase: [redacted]\nkind: Secret\n');
});

test('a secret that arrives in pieces is still redacted', async () => {
  let stored = '';
  const log = redactedLog((text) => {
    stored += text;
  });
  const pieces = [
    'before\npass',
    'word=hunter2hunter2\n-----BEGIN RSA PRIVATE KEY-----\n',
    'MIIEowIBAAKCAQEAu1SU1LfVLPHCozMx\n',
    '-----END RSA PRIVATE KEY-----\nafter',
  ];
  for (const piece of pieces) {
    log.write(piece);
    await sleep(250);
  }
  expect(stored).toContain('before\n');
  log.end();
  expect(stored).not.toMatch(/hunter2|MIIE/);
  expect(stored).toMatch(/after$/);
});
