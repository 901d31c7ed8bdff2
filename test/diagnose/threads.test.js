// The five kinds of failure that the product was designed around. Every run here is constructed.
import { describe, expect, test } from 'vitest';
import {
  asV1beta1,
  cluster,
  cniPod,
  controlPlane,
  failing,
  healthy,
  machine,
  managerLog,
  ref,
  tree,
  workers,
} from '../support/constructed-cluster.js';
import { condition, containerd, event, lines, object, resources, time, timedOut } from '../support/constructed-run.js';
import { diagnose } from '../support/explain-files.js';

describe('a slow CNI pull during an upgrade', () => {
  const message =
    'Timed out waiting for all control-plane machines in Cluster ns/c to be upgraded to kubernetes version v1.34.0';
  const owner = controlPlane(3);
  const late = machine('cp-3', owner, { created: 5, reached: { data: 7, provisioned: 40, joined: 88, ready: 724 } });
  const parts = [
    cluster(),
    owner,
    healthy('cp-1', owner),
    healthy('cp-2', owner),
    late,
    cniPod('cp-3', { created: 88, started: 700 }),
  ];
  const pulled =
    'Pulled image "kindest/kindnetd:v1" with image id "sha256:df38", repo tag "docker.io/kindest/kindnetd:v1", repo digest "", size "38996835" in 10m5.527686443s';
  const rest = {
    ...timedOut(message, { waited: 720 }),
    'clusters/c/machines/cp-3/containerd.log': lines(
      containerd('cp-3', 93, 'PullImage "kindest/kindnetd:v1"'),
      containerd('cp-3', 698.5, pulled),
    ),
  };

  test('is proven from a dump that has healed', async () => {
    const found = await diagnose({ ...tree(parts), ...rest });
    expect(found).toMatchObject({
      cause: 'image/slow-pull',
      confidence: 'proven',
      blamed: 'Pod/kindnet-abcde',
      pace: 'slow',
    });
    expect(found.paceReason).toBe('Slow, not stuck: the Node turned Ready 4s after the test gave up.');
    expect(found.claims).toEqual([
      '1 of 3 Machines of KubeadmControlPlane c-cp had no healthy Node',
      'Machine cp-3 was not Ready until 12:12:04',
      'Node cp-3 was not Ready until 12:12:04',
      "Pod kindnet-abcde provides that Node's network",
      'Pod kindnet-abcde was not Ready until 12:11:40',
      'Pulling kindest/kindnetd:v1 took 10m05s, from 12:01:32',
      'The image is not in the preLoadImages of DockerMachine cp-3',
    ]);
    expect(found.fix).toContain('preLoadImages');
    expect(found.avoid.join()).toContain('A longer timeout');
    expect(found.timeline.filter(({ decisive }) => decisive)).toMatchObject([
      { type: 'pull', until: '2026-03-10T12:11:38.500Z' },
    ]);
    expect(found.graph.nodes.filter(({ state }) => state === 'healthy').map(({ name }) => name)).toEqual([
      'cp-1',
      'cp-2',
    ]);
  });

  test('is found in v1beta1 objects, whose Machine is Ready throughout', async () => {
    expect(await diagnose({ ...tree(parts, { convert: asV1beta1 }), ...rest })).toMatchObject({
      cause: 'image/slow-pull',
      pace: 'slow',
    });
  });

  test('is found after a pivot, where the move back left a second, newer copy of everything', async () => {
    const movedBack = [
      cluster({ created: 800 }),
      controlPlane(3, { created: 800 }),
      ...['cp-1', 'cp-2', 'cp-3'].map((name) => healthy(name, owner, 800).machine),
    ];
    const found = await diagnose({ ...tree(movedBack), ...tree(parts, { management: 'c' }), ...rest });
    expect(found.cause).toBe('image/slow-pull');
    expect(found.chain[1].evidence[0].path).toBe('clusters/c/resources/ns/Machine/cp-3.yaml');
  });

  test('is only a lead without the runtime log, which is then asked for', async () => {
    const found = await diagnose({ ...tree(parts), ...timedOut(message, { waited: 720 }) });
    expect(found).toMatchObject({ code: 'image/slow-pull', confidence: 'possible' });
    expect(found.missing.join()).toContain('containerd.log from cp-3');
  });

  test.each([-8 * 3600, 5.5 * 3600, 13 * 3600])(
    "is the same when the runner's clock is %i s from UTC",
    async (shift) => {
      const found = await diagnose({ ...tree(parts), ...rest, ...timedOut(message, { waited: 720, shift }) });
      expect(found).toMatchObject({ cause: 'image/slow-pull', failedAt: '2026-03-10T12:12:00.000Z' });
      expect(found.notes.join()).toContain("The runner's clock was taken to be UTC");
    },
  );
});

describe('"Machine count does not match existing nodes count"', () => {
  const body =
    'The function passed to Eventually returned the following error:\n    Machine count does not match existing nodes count';
  const output = timedOut('Timed out waiting for Machine Deployment ns/c-md to have 2 replicas', { body });
  const [deployment, set] = workers(2);
  const stuck = machine('w-2', set, { reached: { data: 2 } });

  test('alone names no cause, and says what it means', async () => {
    const found = await diagnose(output);
    expect(found.diagnoses).toEqual([]);
    expect(found.question).toContain('every Machine of MachineDeployment ns/c-md has a status.nodeRef');
    expect(found.missing.join()).toContain('artifacts/clusters/');
  });

  test('names the Machine and its first failed step, in a clusterctl upgrade', async () => {
    const management = 'clusterctl-upgrade-management-a1b2c3';
    const other = tree([object('Cluster', `ns/${management}`, { status: { phase: 'Provisioned' } })]);
    const oldManager = managerLog('capd', [stuck.host], [], management);
    const found = await diagnose({
      ...output,
      ...other,
      ...tree([cluster(), deployment, set, healthy('w-1', set), stuck], { management, convert: asV1beta1 }),
      ...Object.fromEntries(Object.entries(oldManager).map(([path, text]) => [path.replace('x2x4z', 'old99'), text])),
      ...managerLog(
        'capd',
        [stuck.host],
        failing(
          stuck.host,
          'failed to exec DockerMachine bootstrap: stderr: error execution phase preflight: could not validate the identity of the API Server',
        ),
        management,
      ),
    });
    expect(found).toMatchObject({ cause: 'node/bootstrap-failed', blamed: 'DockerMachine/w-2', pace: 'stuck' });
    expect(found.claims.slice(0, 2)).toEqual([
      '1 of 2 Machines of MachineDeployment c-md had no Node',
      'Machine w-2 has no nodeRef',
    ]);
  });
});

describe('a deletion that hangs in AfterEach', () => {
  const steps = [
    ['Creating a cluster', -760],
    ['Deleting cluster ns/c', -1],
    ['Waiting for cluster ns/c to be deleted', 0],
  ];
  const output = timedOut('waiting for cluster deletion timed out', { waited: 1800, phase: 'AfterEach', steps });
  const pool = object('MachinePool', 'ns/c-mp', {
    owner: cluster(),
    deleted: 1,
    finalizers: ['machinepool.cluster.x-k8s.io'],
  });
  const finalizers = ['gcpmanagedmachinepool.infrastructure.cluster.x-k8s.io'];
  const nodePool = object('GCPManagedMachinePool', 'ns/c-mp', {
    owner: pool,
    deleted: 2,
    finalizers,
    status: { ready: true },
  });
  const error = 'rpc error: code = FailedPrecondition desc = Cluster is running incompatible operation operation-17-5f';
  const files = {
    ...output,
    ...tree([cluster()]),
    ...resources('c', [cluster({ deleted: 0 }), pool, nodePool], 'clusters-afterDeletionTimedOut'),
    ...managerLog(
      'capg',
      [nodePool],
      [...failing(nodePool, error), ...failing(nodePool, error, { from: 1500, until: 1800 })],
    ),
  };

  test('shows where the time went, and that the body had passed', async () => {
    const found = await diagnose(output);
    expect(found.notes).toEqual([
      'The test body had passed: the first failure is in AfterEach.',
      '"Waiting for cluster ns/c to be deleted" took 30m00s of the test\'s 42m40s.',
    ]);
    expect(found.diagnoses).toEqual([]);
  });

  test("leads to the deepest finalizer and its controller's repeating error", async () => {
    const found = await diagnose(files);
    expect(found).toMatchObject({ cause: 'cloud/busy', blamed: 'GCPManagedMachinePool/c-mp', pace: 'stuck' });
    expect(found.claims[2]).toBe(`GCPManagedMachinePool c-mp is held by ${finalizers[0]} since 12:00:02`);
    expect(found.avoid.join()).toContain('Stripping the finalizer');
  });

  test('matches a known issue, and compares the running version with the fixed one', async () => {
    const issue = {
      name: 'GKE is busy',
      cause: 'cloud/busy',
      log: 'incompatible operation',
      link: 'https://example.com/7',
    };
    const known = async (fixedIn) =>
      (await diagnose(files, { config: { path: 'f', data: { known: [{ ...issue, fixedIn }] } } })).known;
    expect(await known({ component: 'capg', version: 'v1.8.1' })).toMatchObject([
      { link: issue.link, summary: 'fixed in v1.8.1, this run has v1.8.0' },
    ]);
    expect((await known({ component: 'capg', version: 'v1.7.10' }))[0].summary).toContain(
      'either the fix did not hold',
    );
    expect((await known({ component: 'capz', version: 'v1.8.1' }))[0].summary).toContain('is not in the artifacts');
  });
});

describe('resourceVersions that do not stay stable', () => {
  const revisions = {
    'Cluster/ns/c': [100, 209],
    'KubeadmControlPlane/ns/c-cp': [101, 207],
    'Machine/ns/cp-1': [102, 203],
  };
  const sections = Object.entries(revisions).map(([key, [before, after]]) =>
    [
      `Object with changed resourceVersion ${key}:`,
      '  strings.Join({',
      '  \t... // 600 identical bytes',
      '  \t"ration: Update\\n    subresource: status\\n    time: \\"2026-03-10T12:",',
      '- \t"00:01",',
      '+ \t"01:19",',
      '  \t"Z\\"\\n  resourceVersion: \\"",',
      `- \t"${before}",`,
      `+ \t"${after}",`,
      '  \t"\\"\\n",',
      '  }, "")',
      '',
    ].join('\n'),
  );
  const map = Object.entries(revisions).flatMap(([key, [before, after]]) => [
    `- \t"${key}": "${after}",`,
    `+ \t"${key}": "${before}",`,
  ]);
  const body = [
    'Detected objects with changed resourceVersion',
    '',
    ...sections,
    'Expected object to be comparable, diff:   map[string]string{',
    ...map,
    '  }',
  ].join('\n');
  const output = timedOut("Resource versions didn't stay stable", { preamble: 'Failed', waited: 80, body });

  test('come down to three status writes, the Machine first by inference, with the field unknown', async () => {
    const found = await diagnose(output);
    expect(found).toMatchObject({ cause: 'churn/status-write', confidence: 'likely', blamed: 'Machine/cp-1' });
    expect(found.summary).toBe(
      '3 objects (Machine, KubeadmControlPlane and Cluster) had their status written at 12:01:19, Machine cp-1 first.',
    );
    expect(found.chain[1].inferred).toBe(true);
    expect(found.missing.join()).toContain('flaketrace record');
  });

  test('name the field and the writer, given a recording, even though it changed back', async () => {
    const version = (resourceVersion, seconds, bootID) => {
      const managedFields = [
        {
          manager: 'machine-manager',
          subresource: 'status',
          time: time(seconds),
          fieldsV1: { 'f:status': { 'f:nodeInfo': { 'f:bootID': {} } } },
        },
      ];
      const changed = object('Machine', 'ns/cp-1', {
        metadata: { resourceVersion, managedFields },
        status: { nodeInfo: { bootID } },
      });
      return JSON.stringify({ at: time(seconds), type: 'MODIFIED', object: changed });
    };
    const found = await diagnose({
      ...output,
      'clusters/kind/changes.jsonl': lines(version('102', 1, 'a'), version('150', 75, 'b'), version('203', 79, 'a')),
    });
    expect(found).toMatchObject({ cause: 'churn/status-write', confidence: 'proven' });
    expect(found.summary).toBe(
      'machine-manager changed status.nodeInfo.bootID of Machine cp-1 from a to b, and later back.',
    );
    expect(found.changes.map(({ from, to }) => `${from}${to}`)).toEqual(['ab', 'ba']);
  });
});

test('a Pod that a taint keeps off its Node leads to the pause image, and not to a toleration', async () => {
  const key = 'node.cloudprovider.kubernetes.io/uninitialized';
  const node = object('Node', 'win-0', {
    spec: { taints: [{ key, value: 'true', effect: 'NoSchedule' }] },
    status: { conditions: [condition('Ready', true, -5)] },
  });
  const unschedulable = condition(
    'PodScheduled',
    false,
    0,
    'Unschedulable',
    '0/1 nodes are available: 1 node(s) had untolerated taint(s).',
  );
  const waiting = object('Pod', 'default/validation', {
    created: 0,
    spec: { containers: [{ name: 'c', image: 'a' }] },
    status: { phase: 'Pending', conditions: [unschedulable] },
  });
  const agent = cniPod('win-0', { created: -5, image: 'example.com/cloud-node-manager:v1' });
  agent.metadata.name = 'cloud-node-manager-windows-x7k2p';
  const pause = 'example.com/pause:3.10.2-windows-ltsc2022-amd64';
  const error = `Failed to create pod sandbox: rpc error: code = NotFound desc = failed to get sandbox image "${pause}": failed to pull image "${pause}": ${pause}: not found`;
  const found = await diagnose({
    ...timedOut('Timed out waiting for Pod default/validation to be Ready'),
    ...resources('c', [
      node,
      waiting,
      agent,
      event(agent, 'FailedCreatePodSandBox', error, 290, { first: 1, count: 22 }),
    ]),
  });
  expect(found).toMatchObject({
    cause: 'image/not-found',
    blamed: `Pod/${agent.metadata.name}`,
    pace: 'stuck',
    topic: pause,
  });
  expect(found.claims.join('\n')).toMatch(/uninitialized\n.*removes that taint\n.*never started\nIts sandbox needs/);
  expect(found.avoid[0]).toContain('A toleration');
});

describe('a MachinePool', () => {
  const instances = object('DockerMachinePool', 'ns/c-mp', { status: { ready: true } });
  const spec = {
    clusterName: 'c',
    replicas: 2,
    providerIDList: ['docker:////p-1', 'docker:////p-2'],
    template: { spec: { infrastructureRef: ref(instances) } },
  };
  const pool = (names) =>
    object('MachinePool', 'ns/c-mp', {
      owner: cluster(),
      spec,
      status: { replicas: 2, readyReplicas: 1, nodeRefs: names.map((name) => ({ name })) },
    });
  const output = timedOut('Timed out waiting for 2 ready replicas for MachinePool ns/c-mp');
  const first = healthy('p-1', pool([])).node;

  test('is followed to the Node that is not Ready', async () => {
    const second = machine('p-2', pool([]), { reached: { provisioned: 10, joined: 20 } }).node;
    const log = {
      'clusters/c/machine-pools/c-mp/p-2/containerd.log': lines(
        containerd('p-2', 25, 'PullImage "docker.io/kindest/kindnetd:v1"'),
      ),
    };
    const found = await diagnose({
      ...output,
      ...tree([cluster(), pool(['p-1', 'p-2']), instances, first, second, cniPod('p-2', { created: 21 })]),
      ...log,
    });
    expect(found.summary).toBe('Pulling docker.io/kindest/kindnetd:v1 was still running after 4m35s on p-2.');
  });

  test('names the instance that has no Node', async () => {
    const found = await diagnose({ ...output, ...tree([cluster(), pool(['p-1']), instances, first]) });
    expect(found).toMatchObject({ cause: 'node/never-joined', summary: expect.stringContaining('docker:////p-2') });
  });
});
