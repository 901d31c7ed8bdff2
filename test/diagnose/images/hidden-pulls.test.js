import { describe, expect, it } from 'vitest';
import { condition, containerd, event, lines } from '../../support/constructed-run.js';
import { node, nodeFile, pod, running, waitedFor, waiting } from '../../support/constructed-workloads.js';

const PAUSE = 'registry.k8s.io/pause:3.10';
const SANDBOX = 'RunPodSandbox for &PodSandboxMetadata{Name:web-5d9c-x7k2p,Uid:1,Namespace:shop,Attempt:0,}';
const SANDBOX_UP = `${SANDBOX} returns sandbox id "ab"`;
const STORED = `ImageCreate event &ImageCreate{Name:${PAUSE},Labels:map[string]string{},}`;
const started = [-50, `Start cri plugin with config {SandboxImage:${PAUSE} StatsCollectPeriod:10}`];
const log = (...entries) => nodeFile('containerd.log', lines(entries.map((one) => containerd('worker', ...one))));
const creating = (app) => pod(app, { state: waiting('ContainerCreating') });

describe("the sandbox image's pull", () => {
  it('shows as the time until it was stored', async () => {
    const web = pod('web', { state: running(311), status: { conditions: [condition('Ready', true, 311)] } });
    const found = await waitedFor([web], log(started, [1, SANDBOX], [310, STORED], [310, SANDBOX_UP]));
    expect(found).toMatchObject({ summary: `Pulling ${PAUSE} took 5m09s on worker.`, confidence: 'proven' });
    expect(found.diagnoses).toHaveLength(1);
  });

  it('is inferred while it runs', async () => {
    const found = await waitedFor([creating('web')], log(started, [1, SANDBOX]));
    expect(found).toMatchObject({ cause: 'image/slow-pull', confidence: 'likely' });
  });

  it('is not called slow where the log stops in a new try at a pull that fails', async () => {
    const web = creating('web');
    const failed = event(web, 'FailedCreatePodSandBox', `failed to get sandbox image "${PAUSE}": not found`, 290);
    const { diagnoses } = await waitedFor([web, failed], log(started, [1, SANDBOX]));
    expect(diagnoses.map(({ code, confidence }) => `${code} ${confidence}`)).toEqual([
      'image/not-found proven',
      'image/slow-pull possible',
    ]);
  });

  const loaded = node('worker');
  loaded.status.images = [{ names: [PAUSE] }];
  it.each([
    ['it was stored earlier', [], [[-20, STORED]]],
    ['another sandbox ran', [], [[-20, SANDBOX_UP.replace('web', 'api')]]],
    ['the Node lists it', [loaded], []],
  ])('is not blamed when %s', async (_, objects, before) => {
    const found = await waitedFor([creating('web'), ...objects], log(started, ...before, [1, SANDBOX]));
    expect(found.cause).toBeUndefined();
  });
});

describe('a pull that is queued, with no Events', () => {
  const [objects, ahead] = [
    [creating('web'), creating('model')],
    [-5, 'PullImage "model:1"'],
  ];

  it('blames the Pod whose pull is ahead', async () => {
    const found = await waitedFor(objects, log(ahead, [1, SANDBOX], [2, SANDBOX_UP]));
    expect(found).toMatchObject({ cause: 'image/slow-pull', blamed: 'Pod/model-5d9c-x7k2p' });
  });

  it('needs a sandbox first', async () => {
    expect((await waitedFor(objects, log(ahead, [1, SANDBOX]))).cause).toBeUndefined();
  });
});

it('suspects no pull while an init container runs', async () => {
  const web = pod('web', {
    state: waiting('PodInitializing'),
    spec: { initContainers: [{ name: 'setup', image: 'setup:1' }] },
    status: { initContainerStatuses: [{ name: 'setup', ...running(2, false) }] },
  });
  expect((await waitedFor([web], log([1, 'PullImage "web:1"']))).diagnoses).toEqual([]);
});

it('names the imagePullSecret that the kubelet could not read', async () => {
  const web = pod('web', { state: waiting('ErrImagePull', 'failed to pull image "r.test/a/web:1": 401 Unauthorized') });
  const warning = event(web, 'FailedToRetrieveImagePullSecret', 'Unable to retrieve some image pull secrets (key)', 9);
  expect((await waitedFor([web, warning])).fix).toMatch(/^Create the imagePullSecret key in namespace shop/);
  expect((await waitedFor([web])).fix).toMatch(/^Give the Pod/);
});
