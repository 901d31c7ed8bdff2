// Constructed runs.
import { expect, test } from 'vitest';
import { memorySource } from '../../src/sources/memory.ts';
import { managerLog, reconcile } from '../support/constructed-cluster.js';
import { condition, object, resources, timedOut } from '../support/constructed-run.js';
import { diagnose } from '../support/explain-files.js';

function run(suffix, { ready, image, cache, said }) {
  const status = { conditions: [condition('Ready', ready, 1)] };
  const database = {
    ...object('Database', `shop-${suffix}/orders-${suffix}`, { spec: { cache, backupOf: `old-${suffix}` }, status }),
    apiVersion: 'example.com/v1',
  };
  const pod = object('Pod', `shop-${suffix}/proxy-${suffix}`, { spec: { containers: [{ image }] } });
  const entries = [`"Reconciling orders-${suffix}"`, ...said].map((text, index) =>
    reconcile('I', database, 5 + index, text),
  );
  return { ...resources('kind', [database, pod]), ...managerLog('widgets', [], entries, 'kind') };
}

const passed = `Running Suite: e2e - /e2e
------------------------------
• [20.000 seconds]
A suite works
test/e2e/spec.go:10

  Timeline >>
  STEP: Creating orders-k7d2x @ 03/10/26 11:59:50.000
  STEP: Waiting for orders-k7d2x @ 03/10/26 12:00:00.000
  STEP: Cleaning up @ 03/10/26 12:00:09.000
  << Timeline
------------------------------
`;

test('a baseline shows what is slower, different and new, and nothing that merely has another name', async () => {
  const baseline = memorySource('passing', {
    'build-log.txt': passed,
    ...run('k7d2x', { ready: true, image: 'proxy:1.4', cache: 'on', said: [] }),
  });
  const steps = [
    ['Creating orders-xwvtq', -11],
    ['Waiting for orders-xwvtq', 0],
  ];
  const failed = {
    ...timedOut('', { steps }),
    ...run('xwvtq', { ready: false, image: 'proxy:1.5', cache: 'off', said: ['"Rebuilding the index"'] }),
  };
  const found = await diagnose(failed, { baseline });
  expect(found.baseline).toMatchObject([
    { type: 'slower-step', text: 'Step "Waiting for orders-xwvtq"', baseline: '9s', current: 'over 5m00s' },
    { type: 'image', text: 'proxy', baseline: '1.4', current: '1.5' },
    { type: 'setting', text: 'Database spec.cache', baseline: 'on', current: 'off' },
    { type: 'new-log-message', text: 'New in widgets-controller-manager (1 time): Rebuilding the index' },
  ]);
});
