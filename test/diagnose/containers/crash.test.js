import { describe, expect, it } from 'vitest';
import { condition, event } from '../../support/constructed-run.js';
import {
  deployment,
  ended,
  looping,
  pod,
  podLog,
  running,
  service,
  waitedFor,
  waiting,
} from '../../support/constructed-workloads.js';

const web = pod('web', { state: looping(1, { from: 230, to: 299 }) });
const endsWith = (...texts) => waitedFor([web], podLog(web, texts));
const USAGE = Array.from({ length: 60 }, (_, index) => `  -option${index} string`);

describe('a container that exits', () => {
  it.each([
    ['container/bad-argument', ['flag provided but not defined: -x', 'Usage of web:', ...USAGE]],
    ['container/bad-argument', ['sh: serve: not found']],
    ['container/port-in-use', ['httpd: bind: Address already in use']],
    ['container/permission-denied', ['mkdir /data/db: read-only file system']],
    [
      'container/panic',
      [
        'panic: runtime error: index out of range',
        '',
        'goroutine 1 [running]:',
        'main.main()',
        '\t/src/main.go:9 +0x1d',
      ],
    ],
    ['controller/panic', ['panic: nil map', 'goroutine 7 [running]:', 'main.(*Widgets).Reconcile(0xc000)']],
    ['controller/down', ['E0310 12:04:31.000000 1 main.go:1] "problem running manager" err="leader election lost"']],
    ['node/host-limit', ['failed to create fsnotify watcher: too many open files']],
    ['dependency/unreachable', ['panic: dial tcp 10.0.0.9:5432: connect: connection refused']],
    ['container/crashed', ['the licence has expired']],
    ['container/crashed', ['level=info msg="skipping /proc/1: permission denied"', 'fatal: no licence']],
  ])('is %s (%#)', async (cause, texts) => {
    expect((await endsWith(...texts)).cause).toBe(cause);
  });

  it('is only likely where other errors follow the telling one', async () => {
    expect((await endsWith('open /data: permission denied', 'fatal: giving up')).confidence).toBe('likely');
  });

  it('names the memory limit', async () => {
    const container = { resources: { limits: { memory: '16Mi' } } };
    const found = await waitedFor([pod('web', { container, state: looping(137, { reason: 'OOMKilled' }) })]);
    expect(found.summary).toBe('The kernel kills container main in web at its memory limit of 16Mi.');
  });

  it('asks for the log where there is none', async () => {
    expect((await waitedFor([web])).claims).toEqual([
      'Container main of Pod web-5d9c-x7k2p exited with code 1, and has restarted 4 times',
    ]);
    expect((await waitedFor([web])).missing.join()).toContain('kubectl logs --previous');
  });

  it('is not blamed for restarts that it has outlived', async () => {
    const healed = pod('web', { state: { ...running(20), ...ended(1, { from: 10, to: 12 }) } });
    expect((await waitedFor([healed])).code ?? '').not.toMatch(/^container/);
  });

  it('is blamed where it came up only after the wait', async () => {
    const status = { conditions: [condition('Ready', true, 320)] };
    expect((await waitedFor([pod('web', { state: { ...running(315), ...ended(1) }, status })])).code).toBe(
      'container/crashed',
    );
  });
});

describe('a container that cannot start', () => {
  it.each([
    [waiting('CreateContainerConfigError', 'secret "db" not found'), 'config/missing-secret'],
    [
      waiting('CreateContainerConfigError', "couldn't find key url in ConfigMap shop/settings"),
      'config/missing-configmap',
    ],
    [
      waiting('CreateContainerConfigError', 'container has runAsNonRoot and image will run as root'),
      'container/permission-denied',
    ],
    [
      looping(128, { reason: 'StartError', message: 'exec: "serve": executable file not found in $PATH' }),
      'container/bad-argument',
    ],
  ])('reads the kubelet (%#)', async (state, cause) => {
    expect((await waitedFor([pod('web', { state })])).cause).toBe(cause);
  });

  it.each([
    ['container init was OOM-killed (memory limit too low?)', 'container/oom-killed'],
    ['dial unix /run/containerd/containerd.sock: connect: no such file or directory', 'node/runtime-down'],
    ['context deadline exceeded', undefined],
  ])('reads a sandbox that fails with %s', async (why, cause) => {
    const creating = pod('web', { state: waiting('ContainerCreating') });
    const failed = event(creating, 'FailedCreatePodSandBox', `Failed to create pod sandbox: ${why}`, 280);
    expect((await waitedFor([creating, failed])).cause).toBe(cause);
  });

  it('follows an init container to what it polls for', async () => {
    const polling = pod('web', {
      state: waiting('PodInitializing'),
      spec: { initContainers: [{ name: 'wait' }] },
      status: { initContainerStatuses: [{ name: 'wait', ...running(5, false) }] },
    });
    const says = (text) =>
      waitedFor([polling, service('db'), deployment('db', { replicas: 0 })], podLog(polling, [text], 'wait'));
    expect((await says('dial tcp 10.96.0.20:80: connect: connection refused')).cause).toBe('config/zero-replicas');
    expect((await says('migrating table 7')).cause).toBeUndefined();
  });
});
