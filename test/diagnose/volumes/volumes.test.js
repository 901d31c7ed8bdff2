import { describe, expect, it } from 'vitest';
import { event, object } from '../../support/constructed-run.js';
import { looping, pod, unscheduled, waitedFor, waiting } from '../../support/constructed-workloads.js';

const FITTING = { accessModes: ['ReadWriteOnce'], storageClassName: '' };
const claim = (spec, rest) =>
  object('PersistentVolumeClaim', 'shop/data', {
    spec: { ...FITTING, resources: { requests: { storage: '1Gi' } }, ...spec },
    status: { phase: 'Pending' },
    ...rest,
  });
const volume = (name, spec) =>
  object('PersistentVolume', name, {
    spec: { ...FITTING, capacity: { storage: '1Gi' }, ...spec },
    status: { phase: spec?.claimRef ? 'Bound' : 'Available' },
  });
const storageClass = (name) => object('StorageClass', name, { provisioner: 'disk.example.com' });
const user = (reasons = 'pod has unbound immediate PersistentVolumeClaims') =>
  unscheduled('web', reasons, { spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] } });
const taken = volume('taken', { claimRef: { namespace: 'shop', name: 'other' } });

describe('a claim that cannot bind', () => {
  it.each([
    ['volume/capacity', {}, [volume('small', { capacity: { storage: '1G' } }), taken]],
    ['volume/access-mode', { accessModes: ['ReadWriteMany'] }, [volume('one')]],
    ['volume/access-mode', { volumeMode: 'Block' }, [volume('one')]],
    ['volume/selector', { selector: { matchLabels: { tier: 'gold' } } }, [volume('one')]],
    ['volume/selector', { volumeName: 'typo' }, [volume('one')]],
    ['volume/already-bound', {}, [taken]],
    ['volume/storage-class', { storageClassName: 'fast' }, [storageClass('slow'), volume('one')]],
    ['volume/storage-class', {}, [volume('one', { storageClassName: 'manual' })]],
    [
      'volume/storage-class',
      { storageClassName: 'fast' },
      [storageClass('fast'), event(claim(), 'ProvisioningFailed', 'disk type unknown', 200)],
    ],
  ])('is %s (%#)', async (cause, spec, others) => {
    expect(await waitedFor([user(), claim(spec), ...others])).toMatchObject({
      cause,
      blamed: 'PersistentVolumeClaim/data',
    });
  });

  it('names no cause while a volume fits', async () => {
    expect((await waitedFor([user(), claim(), volume('one'), taken])).cause).toBeUndefined();
  });

  it('is not blamed when it only waits for its Pod', async () => {
    const found = await waitedFor([
      claim({ storageClassName: 'fast' }),
      user('3 Insufficient cpu'),
      storageClass('fast'),
    ]);
    expect(found.diagnoses.map(({ code }) => code)).toEqual(['schedule/cpu']);
  });
});

describe('a claim that does not exist', () => {
  const orphan = user('persistentvolumeclaim "data" not found');
  const quota = (used) =>
    object('ResourceQuota', 'shop/disks', {
      status: { hard: { 'requests.storage': '5Gi' }, used: { 'requests.storage': used } },
    });

  it('is put down to a quota only if that has no room', async () => {
    expect(await waitedFor([orphan, quota('5Gi')])).toMatchObject({ cause: 'quota/storage', confidence: 'likely' });
    expect((await waitedFor([orphan, quota('1Gi'), volume('one')])).cause).toBe('config/missing-reference');
  });
});

describe('a mount', () => {
  const spec = { volumes: [{ name: 'certs', secret: { secretName: 'tls' } }] };
  const creating = pod('web', { state: waiting('ContainerCreating'), spec });
  const failed = (why) =>
    event(creating, 'FailedMount', `MountVolume.SetUp failed for volume "certs" : ${why}`, 250, { first: 1 });

  it.each([
    ['secret "tls" not found', 'config/missing-secret'],
    ['references non-existent secret key: ca.crt', 'config/missing-secret'],
    ['hostPath type check failed: /data is not a directory', 'volume/attach'],
    ['failed to sync secret cache: timed out waiting for the condition', undefined],
  ])('reads %s', async (why, cause) => {
    expect((await waitedFor([creating, failed(why)])).cause).toBe(cause);
  });

  it('is not blamed once the Pod got past it', async () => {
    const found = await waitedFor([pod('web', { state: looping(), spec }), failed('secret "tls" not found')]);
    expect(found.diagnoses.map(({ code }) => code)).toEqual(['container/crashed']);
  });

  it('takes a Secret that is not in the dump as a lead only', async () => {
    expect(await waitedFor([creating])).toMatchObject({ code: 'config/missing-secret', confidence: 'possible' });
  });
});
