import { describe, expect, it } from 'vitest';
import { condition, klog, lines, object, resources, timedOut } from '../../support/constructed-run.js';
import { deployment, looping, nodeFile, pod, podLog, running } from '../../support/constructed-workloads.js';
import { diagnose } from '../../support/explain-files.js';

const waitFor = (what, objects, files) =>
  diagnose({ ...timedOut(`Timed out waiting for ${what}`), ...resources('e2e', objects), ...files });
const killed = (app, options) => pod(app, { state: looping(137, { reason: 'OOMKilled' }), ...options });
const WEB = 'Deployment shop/web to be available';
const managerLog = (at, error) =>
  nodeFile('kube-controller-manager.log', lines(klog('E', at, `"Unhandled Error" err=${JSON.stringify(error)}`)));
const QUOTA = 'pods "x" is forbidden: exceeded quota: few, requested: pods=1, used: pods=1, limited: pods=1';

describe('a wait for a kind that the dump lacks', () => {
  it('goes on through the Pods that it owns', async () => {
    expect(await waitFor(WEB, [killed('api'), killed('web')])).toMatchObject({
      cause: 'container/oom-killed',
      confidence: 'proven',
      blamed: 'Pod/web-5d9c-x7k2p',
    });
  });

  it("infers an operator's Pods from their names", async () => {
    const found = await waitFor('Memcached shop/cache to be Ready', [killed('cache-server')]);
    expect(found).toMatchObject({ cause: 'container/oom-killed', confidence: 'likely' });
  });

  it.each([
    ['another workload fails', WEB, [pod('web'), killed('web-admin')]],
    ['its namesake in another namespace fails', WEB, [pod('web'), killed('other/web')]],
    ['that kind was collected', WEB, [deployment('api'), killed('web')]],
    ['it is something that Pods need', 'Secret shop/web to exist', [killed('web')]],
    ['it should be gone', 'Deployment shop/web to be deleted', [killed('web')]],
    ['a failed Pod was replaced', WEB, [pod('web'), killed('web', { suffix: 'b4n8q', status: { phase: 'Failed' } })]],
  ])('names no cause when %s', async (_, what, objects) => {
    expect((await waitFor(what, objects)).cause).toBeUndefined();
  });

  it.each([
    ['Deployment', 200, `sync "shop/web-5d9c" failed with ${QUOTA}`, 'quota/pods'],
    ['DaemonSet', 200, `shop/web failed with : ${QUOTA}`, 'quota/pods'],
    ['Deployment', 200, `sync "shop/web-admin-5d9c" failed with ${QUOTA}`, undefined],
    ['Deployment', 0, `sync "shop/web-5d9c" failed with ${QUOTA}`, undefined],
  ])("reads a %s's refusals in the controller manager's log, at %is: %s", async (kind, at, error, cause) => {
    expect((await waitFor(`${kind} shop/web to be ready`, [pod('web')], managerLog(at, error))).cause).toBe(cause);
  });

  it("reads in the kubelet's log why a container started late", async () => {
    const late = pod('web', { state: running(310), status: { conditions: [condition('Ready', true, 310)] } });
    const error = 'failed to "StartContainer" for "main" with CreateContainerConfigError: "secret \\"tls\\" not found"';
    const entry = (at) => klog('E', at, `"Error syncing pod" err=${JSON.stringify(error)} pod="shop/web-5d9c-x7k2p"`);
    const found = await waitFor(WEB, [late], nodeFile('kubelet.log', lines(entry(2), entry(295))));
    expect(found.summary).toBe('Secret tls was created too late for Pod web-5d9c-x7k2p, which needs it.');
  });
});

describe('a Service that the dump lacks', () => {
  const web = pod('web', { state: looping() });
  const refused = podLog(web, ['dial tcp db-primary:5432: connect: connection refused']);

  it('is followed to the Pods that are named like it', async () => {
    const found = await waitFor(WEB, [web, killed('db')], refused);
    expect(found).toMatchObject({ blamed: 'Pod/db-5d9c-x7k2p', confidence: 'likely' });
  });

  it.each([
    ['a closer namesake is Ready', pod('db-primary')],
    ['Services were collected', object('Service', 'default/kubernetes')],
  ])('is not when %s', async (_, other) => {
    expect((await waitFor(WEB, [web, killed('db'), other], refused)).blamed).not.toBe('Pod/db-5d9c-x7k2p');
  });
});
