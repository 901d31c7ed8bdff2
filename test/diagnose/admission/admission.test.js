import { describe, expect, it } from 'vitest';
import { object, timedOut } from '../../support/constructed-run.js';
import { deployment, replicaSet, waitedFor } from '../../support/constructed-workloads.js';
import { diagnose } from '../../support/explain-files.js';

const exceeded = (resource) =>
  `exceeded quota: caps, requested: ${resource}=2,pods=1, used: ${resource}=3,pods=1, limited: ${resource}=4,pods=9`;

function refused(why, ...others) {
  const web = deployment('web');
  return waitedFor([web, replicaSet(web, { refusal: `pods "web-5d9c-" is forbidden: ${why}` }), ...others]);
}

const failedOn = (error) =>
  diagnose(
    timedOut('', { body: `Unexpected error:\n    <*errors.StatusError | 0xc0>: \n    ${error}\n    {}\noccurred` }),
  );

describe('a refused Pod', () => {
  it.each([
    [exceeded('requests.cpu'), 'quota/cpu', 'ResourceQuota/caps'],
    [exceeded('limits.memory'), 'quota/memory', 'ResourceQuota/caps'],
    [exceeded('count/pods'), 'quota/pods', 'ResourceQuota/caps'],
    [exceeded('requests.nvidia.com/gpu'), 'quota/other', 'ResourceQuota/caps'],
    ['failed quota: caps: must specify limits.memory for: main', 'quota/memory', 'ResourceQuota/caps'],
    ['maximum cpu usage per Container is 1, but limit is 2', 'quota/cpu', 'ReplicaSet/web-5d9c'],
    [
      'error looking up service account shop/robot: serviceaccount "robot" not found',
      'config/missing-service-account',
      'ServiceAccount/robot',
    ],
    ['no PriorityClass with name high was found', 'config/missing-reference', 'PriorityClass/high'],
    ['violates PodSecurity "restricted:latest": runAsNonRoot != true', 'webhook/denied', 'ReplicaSet/web-5d9c'],
  ])('reads %s', async (why, cause, blamed) => {
    expect(await refused(why)).toMatchObject({ cause, blamed });
  });

  it('does not call an object missing that was there all along', async () => {
    expect(
      (await refused('serviceaccount "robot" not found', object('ServiceAccount', 'shop/robot'))).cause,
    ).toBeUndefined();
  });
});

describe('an error in a failure message', () => {
  it.each([
    [`services "db" is forbidden: ${exceeded('services.nodeports')}`, 'quota/services'],
    [`persistentvolumeclaims "data" is forbidden: ${exceeded('requests.storage')}`, 'quota/storage'],
    ['secrets "token" not found', 'config/missing-secret'],
    ['configmaps "settings" not found', 'config/missing-configmap'],
    ['Secret "blue-kubeconfig" not found', undefined],
    ['the quota was not exceeded', undefined],
  ])('reads %s', async (error, cause) => {
    expect((await failedOn(error)).cause).toBe(cause);
  });
});
