// Constructed runs of an operator whose kinds no rule knows.
import { describe, expect, test } from 'vitest';
import { defineRule } from '../../src/public/index.ts';
import { cniPod, failing, managerLog, reconcile } from '../support/constructed-cluster.js';
import { condition, event, object, resources, timedOut } from '../support/constructed-run.js';
import { diagnose } from '../support/explain-files.js';

const widget = (kind, name, rest) => ({ ...object(kind, `shop/${name}`, rest), apiVersion: 'widgets.example.com/v1' });
const notReady = { conditions: [condition('Ready', false, 1, 'Progressing', 'waiting')] };
const database = widget('Database', 'orders', { status: notReady });
const forDatabase = (objects, files, options) =>
  diagnose({ ...timedOut('database "orders" never became ready'), ...resources('kind', objects), ...files }, options);

describe('the walk', () => {
  test('follows what the object owns, and passes over an unrelated fault', async () => {
    const pod = (name, image, owner) => {
      const one = cniPod('n-1', { created: 1, image });
      one.status.containerStatuses[0].state.waiting = { reason: 'ErrImagePull', message: `${image}: not found` };
      return object('Pod', `shop/${name}`, { created: 1, owner, spec: one.spec, status: one.status });
    };
    const shard = widget('Shard', 'orders-a', { owner: database, status: notReady });
    const found = await forDatabase([database, shard, pod('orders-a-0', 'db:9', shard), pod('noise', 'noise:1')]);
    expect(found).toMatchObject({ cause: 'image/not-found', blamed: 'Pod/orders-a-0' });
    expect(found.affected.map(({ kind }) => kind)).toEqual(['Shard', 'Database']);
  });

  test("reads its controller's log", async () => {
    expect(
      await forDatabase([database], managerLog('widgets', [database], failing(database, 'no free shard'), 'kind')),
    ).toMatchObject({ cause: 'controller/error', blamed: 'Database/orders' });
  });

  test('sees from observedGeneration that a silent controller never saw the change', async () => {
    const stale = widget('Database', 'orders', {
      metadata: { generation: 3 },
      status: { observedGeneration: 2, conditions: [condition('Ready', true, -950)] },
    });
    expect((await forDatabase([stale], managerLog('widgets', [stale], [], 'kind'))).cause).toBe('controller/down');
  });

  test('gives the last proven link and what is missing when nothing says why', async () => {
    const found = await forDatabase([database]);
    expect(found.diagnoses).toEqual([]);
    expect(found.claims[0]).toBe('Database orders has Ready=False (waiting)');
    expect(found.missing.join()).toContain('The log of the controller');
  });

  test('ends although two objects own each other', async () => {
    const other = widget('Shard', 'a', {
      owner: database,
      spec: { peerRef: { kind: 'Database', name: 'orders' } },
      status: notReady,
    });
    expect(
      (await forDatabase([{ ...database, spec: { shardRef: { kind: 'Shard', name: 'a' } } }, other])).cause,
    ).toBeUndefined();
  });
});

describe('the subject', () => {
  const held = widget('Database', 'orders', { deleted: 0, finalizers: ['widgets.example.com/backup'] });

  test.each([
    'Database shop/orders was not deleted',
    'waiting for database/orders to be gone',
    'databases.widgets.example.com "orders" should be removed',
  ])('is found in: %s', async (message) => {
    expect((await diagnose({ ...timedOut(message), ...resources('kind', [held]) })).code).toBe('deletion/finalizer');
  });

  test('is found in the last step when the message names nothing', async () => {
    const steps = [
      ['Creating Shard shop/a', -9],
      ['Waiting until Database orders is deleted', 0],
    ];
    expect((await diagnose({ ...timedOut('', { steps }), ...resources('kind', [held]) })).blamed).toBe(
      'Database/orders',
    );
  });

  test('is not guessed from a common word, nor among namespaces', async () => {
    expect(
      (await diagnose({ ...timedOut('no orders were deleted'), ...resources('kind', [held]) })).cause,
    ).toBeUndefined();
    const twin = { ...held, metadata: { ...held.metadata, namespace: 'other' } };
    expect(
      (await diagnose({ ...timedOut('Database orders was not deleted'), ...resources('kind', [held, twin]) })).cause,
    ).toBeUndefined();
  });
});

test("a project's own rule takes part in the walk", async () => {
  const noLicence = { code: 'widgets/no-licence', meaning: 'm', evidence: 'e', fix: 'Buy one.', avoid: [] };
  const rule = defineRule({
    name: 'licence',
    answers: ['reconciled'],
    kinds: ['Database'],
    causes: [noLicence],
    async apply({ subject }, { events }) {
      const [found] = await events.about(subject);
      return {
        links: [{ claim: 'It has no licence', evidence: [found.cite()] }],
        cause: { kind: noLicence, summary: 'No licence.', culprit: subject },
      };
    },
  });
  const found = await forDatabase([database, event(database, 'Unlicensed', 'no licence', 9)], {}, { rules: [rule] });
  expect(found).toMatchObject({
    cause: 'widgets/no-licence',
    fix: 'Buy one.',
    claims: ['Database orders has Ready=False (waiting)', 'It has no licence'],
  });
});

describe('a known issue', () => {
  const log = (about) =>
    managerLog('widgets', [database], [reconcile('I', about, 50, '"Shard \\"a\\" is cold"')], 'kind');
  const known = async (issue, files) =>
    (await forDatabase([database], files, { config: { path: 'flaketrace.yaml', data: { known: [issue] } } })).known;

  test("matches a log line about this failure's objects, and not one about another spec's", async () => {
    expect(await known({ log: 'Shard "a" is cold' }, log(database))).toMatchObject([
      { summary: 'no fix is recorded', evidence: [{ line: 4 }] },
    ]);
    expect(await known({ log: 'is cold' }, log(widget('Database', 'users')))).toEqual([]);
  });

  test('matches only when all that it names does', async () => {
    expect(await known({ message: 'never became ready', test: 'A suite' })).toHaveLength(1);
    expect(await known({ message: 'never became ready', cause: 'image' })).toEqual([]);
  });

  test('is refused, by its place, when it is malformed', async () => {
    await expect(known({ note: 'x' })).rejects.toThrow('flaketrace.yaml: known.0: needs one of cause, message or log');
    await expect(known({ cause: 'x', fixedIn: { component: 'a', version: 'soon' } })).rejects.toThrow(
      'known.0.fixedIn.version',
    );
  });
});
