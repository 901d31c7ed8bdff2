import { describe, expect, it } from 'vitest';
import { deployment, listensOn, looping, pod, service, waitedFor } from '../../support/constructed-workloads.js';

const web = pod('web', { container: listensOn(8080) });
const clusterFault = ({ cause }) => (cause?.startsWith('test/') ? undefined : cause);

describe('a Service', () => {
  it.each([
    ['service/selector', service('web', undefined, { selector: { app: 'site' } })],
    ['service/selector', service('front', undefined, { selector: { name: 'web' } })],
    ['service/target-port', service('web', [{ port: 80, targetPort: 9090 }])],
    ['service/target-port', service('web', [{ port: 80, targetPort: 'http' }])],
    ['service/protocol', service('web', [{ port: 80, targetPort: 8080, protocol: 'UDP' }])],
  ])('is %s (%#)', async (cause, broken) => {
    expect(await waitedFor([broken, web])).toMatchObject({ cause, blamed: `Service/${broken.metadata.name}` });
  });

  it.each([
    ['the Pod declares no ports', service('web'), pod('web')],
    [
      'a flag opens the port',
      service('web'),
      pod('web', { container: listensOn(9443, { args: ['--metrics-bind-address=:8080'] }) }),
    ],
    ['only an extra port is unserved', service('web', [{ port: 8080 }, { port: 9090 }]), web],
    ['it forwards both protocols', service('web', [{ port: 8080, protocol: 'UDP' }, { port: 8080 }]), web],
    ['it is headless', service('web', [{ port: 1 }], { clusterIP: 'None' }), web],
    ['no Pod looks meant for it', service('mail'), web],
  ])('is not blamed when %s', async (_, ...objects) => {
    expect(clusterFault(await waitedFor(objects))).toBeUndefined();
  });

  it('leads to its Pods, or to the workload that has none', async () => {
    expect((await waitedFor([service('web'), pod('web', { state: looping() })])).code).toBe('container/crashed');
    expect((await waitedFor([service('web'), deployment('web', { replicas: 0 })])).cause).toBe('config/zero-replicas');
  });

  it('is reached from a Ready workload that the test waited on', async () => {
    const ready = [deployment('web', { ready: 1 }), web];
    expect((await waitedFor([...ready, service('web', [{ port: 80 }])])).cause).toBe('service/target-port');
    expect((await waitedFor([...ready, service('web', undefined, { selector: { app: 'site' } })])).cause).toBe(
      'service/selector',
    );
  });
});
