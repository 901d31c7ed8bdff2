// Constructed runs.
import { expect, test } from 'vitest';
import { object, resources, timedOut } from '../support/constructed-run.js';
import { diagnose } from '../support/explain-files.js';

const held = object('ConfigMap', 'shop/settings', { deleted: 1, finalizers: ['example.com/keep'] });
const run = (message, deleted) =>
  diagnose({ ...timedOut(message), ...resources('kind', [object('Namespace', 'shop', { deleted }), held]) });

test('a Namespace is the subject of a wait for its deletion', async () => {
  expect(await run('Namespace shop was not deleted', 0)).toMatchObject({
    cause: 'deletion/finalizer',
    blamed: 'ConfigMap/settings',
  });
});

test('a Namespace that is only the place of something else is not', async () => {
  expect((await run('the job in namespace shop never finished')).cause).toBeUndefined();
});
