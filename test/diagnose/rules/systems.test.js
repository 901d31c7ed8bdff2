// Every run here is constructed, from the formats that each system's source shows.
import { describe, expect, test } from 'vitest';
import {
  condition,
  event,
  journal,
  klog,
  lines,
  object,
  resources,
  time,
  timedOut,
} from '../../support/constructed-run.js';
import {
  agentBakerLog,
  crustTree,
  describedPod,
  MISSING_IMAGE,
  PULL_ERROR,
} from '../../support/constructed-systems.js';
import { diagnose, explainFiles } from '../../support/explain-files.js';

const unpulled = (name) => {
  const pod = object('Pod', name, {
    spec: { nodeName: 'n', containers: [{ name: 'c', image: MISSING_IMAGE }] },
    status: {
      phase: 'Pending',
      conditions: [condition('Ready', false, -10)],
      containerStatuses: [{ name: 'c', state: { waiting: { reason: 'ErrImagePull', message: PULL_ERROR } } }],
    },
  });
  return [pod, event(pod, 'Failed', PULL_ERROR, 200)];
};

describe('AgentBaker', () => {
  const TAINT = 'node.cloudprovider.kubernetes.io/uninitialized';
  const PAUSE = 'registry.example/pause:3.10.2-windows-ltsc2022-amd64';
  const nodeLine = (taints, ready = condition('Ready', true, 0, 'KubeletReady')) =>
    `node win000000 is ${ready.status === 'True' ? '' : 'not '}ready. Taints: ${JSON.stringify(taints)} Conditions: ${JSON.stringify([ready])}`;
  const podWait = (taints, refusal = `1 node(s) had untolerated taint {${TAINT}: true}`) => {
    const Message = `0/9 nodes are available: ${refusal}, 8 node(s) didn't match Pod's node affinity/selector.`;
    const summary = {
      Name: 'win000000-test-pod',
      Namespace: 'default',
      Containers: [{ Name: 'c', Image: 'servercore', Ports: null }],
      Conditions: [{ Reason: 'Unschedulable', Message }],
      Phase: 'Pending',
      StartTime: null,
      Events: [{ Reason: 'FailedScheduling', Message, Count: 0, LastTimestamp: null }],
      Logs: '',
    };
    return agentBakerLog('Test_Windows', [
      [887, nodeLine(taints)],
      [890, '→ waiting for pod  metadata.name=win000000-test-pod in "default" namespace...'],
      [1250, JSON.stringify(summary, null, 2)],
      [1250, '🔴 FAIL: failed to wait for pod "win000000-test-pod" to be in running state: context deadline exceeded'],
    ]);
  };
  const TAINTS = [{ key: TAINT, value: 'true', effect: 'NoSchedule' }];
  const sandboxError = (pod) =>
    klog(
      'E',
      9,
      `"CreatePodSandbox for pod failed" err=${JSON.stringify(`rpc error: code = NotFound desc = failed to get sandbox image "${PAUSE}": ${PAUSE}: not found`)} pod="kube-system/${pod}"`,
    );
  const FOLDER = 'artifacts/scenario-logs-17/Test_Windows';
  const KUBELET = `${FOLDER}/collected-node-logs.zip/kubelet.err.log`;

  test('the log alone leads to the taint, advises against a toleration, and says what is missing', async () => {
    const found = await diagnose({ 'log.txt': podWait(TAINTS) });
    expect(found).toMatchObject({ cause: 'node/not-initialized', blamed: 'Node/win000000' });
    expect(found.avoid.join()).toMatch(/toleration/);
    expect(found.missing.join()).toMatch(/cloud-node-manager/);
    expect(found.question).toMatch(/not its taints/);
  });

  test('so does the same output as go test -json, or behind the time stamps of Azure Pipelines', async () => {
    const asEvent = (Action, rest) =>
      JSON.stringify({ Time: time(0), Action, Package: 'e2e', Test: 'Test_Windows', ...rest });
    const output = podWait(TAINTS).split('\n').slice(0, -3);
    const json = lines(
      asEvent('run'),
      output.map((line) => asEvent('output', { Output: `${line}\n` })),
      asEvent('fail'),
    );
    for (const text of [json, podWait(TAINTS).replace(/^(?=.)/gm, '2026-03-10T12:00:00.1234567Z ')])
      expect((await diagnose({ 'test-log.json': text })).cause).toBe('node/not-initialized');
  });

  test('with scenario-logs it leads to the pause image, and quotes no key', async () => {
    const files = {
      'log.txt': podWait(TAINTS, '1 node(s) had untolerated taint(s)'),
      [KUBELET]: lines(sandboxError('cloud-node-manager-windows-x2x2x'), sandboxError('csi-node-b4b4b')),
      [`${FOLDER}/sshkey`]: 'FAIL: not for quoting',
    };
    const found = await diagnose(files);
    expect(found).toMatchObject({
      cause: 'image/not-found',
      blamed: 'Pod/cloud-node-manager-windows-x2x2x',
      topic: PAUSE,
    });
    expect(found.avoid.join()).toMatch(/toleration/);
    expect(JSON.stringify(await explainFiles(files))).not.toContain('not for quoting');
  });

  test.each([
    ["another test's node", { [KUBELET.replace('Test_Windows', 'Test_Other')]: lines(sandboxError('a')) }],
    [
      'a pull that later worked',
      { [KUBELET]: lines(sandboxError('a'), klog('I', 30, 'RunPodSandbox returns sandbox id "1"')) },
    ],
  ])('the image is not blamed for %s', async (_, logs) => {
    expect((await diagnose({ 'log.txt': podWait(TAINTS), ...logs })).cause).toBe('node/not-initialized');
  });

  test('a taint that the test set itself is no start-up fault', async () => {
    const log = podWait([{ key: 'testkey1', effect: 'NoSchedule' }], '1 node(s) had untolerated taint {testkey1: }');
    expect((await diagnose({ 'log.txt': log })).cause).not.toBe('node/not-initialized');
  });

  test('a Node that never turns Ready', async () => {
    const down = condition('Ready', false, 0, 'KubeletNotReady', 'container runtime is down');
    const log = agentBakerLog('Test_Ubuntu', [
      [100, nodeLine(null, down)],
      [700, '🔴 FAIL: failed to wait for "win" (win000000) to be ready: context deadline exceeded'],
    ]);
    expect((await diagnose({ 'log.txt': log })).cause).toBe('node/runtime-down');
  });

  const failedWith = (message) => ({ 'log.txt': agentBakerLog('Test_Ubuntu', [[300, `🔴 FAIL: ${message}`]]) });
  const CSE = `create vmss: ERROR CODE: VMExtensionProvisioningError\n"message": "VM has reported a failure when processing extension 'vmssCSE'. Enable failed: command terminated with exit status=50"`;
  test("a failed provisioning script, with the command from the node's log", async () => {
    const found = await diagnose({
      ...failedWith(CSE),
      'scenario-logs/Test_Ubuntu/cluster-provision.log': lines(
        '+ curl registry.example',
        'curl: (28) Connection timed out',
        '+ exit 50',
      ),
    });
    expect(found.cause).toBe('node/bootstrap-failed');
    expect(found.summary).toContain('no outbound connection');
    expect(found.claims.at(-1)).toContain('curl: (28)');
  });

  test("a Node that never registers leads to its kubelet, not to a script's clean exit", async () => {
    const found = await diagnose({
      ...failedWith('"vmss1" did not appear in the Kubernetes API server: context deadline exceeded'),
      'scenario-logs/Test_Ubuntu/cluster-provision.log': lines('+ exit 0'),
      'scenario-logs/Test_Ubuntu/kubelet.log': lines(
        journal('vmss1000000', 'kubelet', 5, 'Error: unknown flag: --old'),
      ),
    });
    expect(found.summary).toContain('unknown flag: --old');
  });
});

describe('Rancher Turtles', () => {
  const inGroup = (apiVersion, one) => ({ ...one, apiVersion });
  const cluster = (rest) =>
    object('Cluster', 'spec-1/gke', {
      metadata: { uid: 'c' },
      status: { conditions: [condition('Available', true, -100)] },
      ...rest,
    });
  const owned = {
    'cluster-api.cattle.io/capi-cluster-owner': 'gke',
    'cluster-api.cattle.io/capi-cluster-owner-ns': 'spec-1',
  };
  const record = (isDeployed) =>
    inGroup(
      'management.cattle.io/v3',
      object('Cluster', 'c-x7k2p', {
        labels: owned,
        status: { conditions: [condition('AgentDeployed', isDeployed, -5)] },
      }),
    );
  const fleetCluster = inGroup(
    'fleet.cattle.io/v1alpha1',
    object('Cluster', 'spec-1/gke', { status: { conditions: [condition('Ready', false, -5)] } }),
  );
  const waited = (step, description = '', options = {}) =>
    timedOut(description, { steps: [['Creating namespace spec-1'], [step, 0]], ...options });
  const AGENT_STEP = 'Waiting for the rancher cluster to have a deployed agent';

  test.each([
    ['gke-bootstrap-import', 'gke-workload-import'],
    ['gkebootstrapimport', 'gkeimport'],
  ])("a wait with no words leads to the agent in the spec's own trees: %s", async (management, workload) => {
    const found = await diagnose({
      ...waited(AGENT_STEP),
      ...crustTree(`kind/${management}`, [cluster(), fleetCluster, record(false)]),
      ...crustTree(`kind/${workload}`, unpulled('cattle-system/cattle-cluster-agent-x')),
      ...crustTree('kind/other-bootstrap-import', [cluster(), record(true)]),
    });
    expect(found).toMatchObject({ cause: 'image/not-found', blamed: 'Pod/cattle-cluster-agent-x' });
  });

  test("another cluster's broken agent is not blamed", async () => {
    const found = await diagnose({
      ...waited(AGENT_STEP),
      ...crustTree('kind/gke-bootstrap-import', [cluster(), record(false)]),
      ...crustTree('kind/eks-bootstrap-import', []),
      ...crustTree('kind/eks-workload-import', unpulled('cattle-system/cattle-cluster-agent-x')),
    });
    expect(found.cause).toBeUndefined();
    expect(found.missing.join()).toContain('cattle-cluster-agent');
  });

  test("a Cluster that never appears leads through Fleet's Bundle", async () => {
    const fleet = (kind, name, message, labels) =>
      inGroup(
        'fleet.cattle.io/v1alpha1',
        object(kind, `fleet-local/${name}`, {
          labels,
          status: { conditions: [condition('Ready', false, 1, 'NotReady', message)] },
        }),
      );
    const denied = 'admission webhook "validation.gcp.example" denied the request: region is required';
    const found = await diagnose({
      ...waited('Waiting for the CAPI cluster to appear'),
      ...crustTree('kind/gke-bootstrap-import', [
        fleet('GitRepo', 'repo', '0/1 ready'),
        fleet('Bundle', 'b', denied, { 'fleet.cattle.io/repo-name': 'repo' }),
      ]),
    });
    expect(found.cause).toBe('webhook/denied');
  });

  const pool = (rest) =>
    object('GCPManagedMachinePool', 'spec-1/pool', {
      owner: cluster(),
      metadata: { uid: 'p' },
      finalizers: ['gcpmanagedmachinepool.infrastructure.cluster.x-k8s.io'],
      status: { conditions: [condition('GKEMachinePoolDeleting', false, -300)] },
      ...rest,
    });
  const keys =
    'controller="gcpmanagedmachinepool" controllerKind="GCPManagedMachinePool" GCPManagedMachinePool="spec-1/pool"';
  const deletion = waited('Waiting for cluster spec-1/gke to be deleted', 'waiting for cluster deletion timed out', {
    phase: 'AfterEach',
  });
  const before = crustTree('kind/gke-bootstrap-import', [cluster(), fleetCluster, pool()]);

  test.each([
    [
      'an error',
      (at) =>
        klog(
          'E',
          at,
          `"Reconcile error" err=<\n\trpc error: code = FailedPrecondition desc = Cluster is running incompatible operation operation-1.\n > ${keys}`,
        ),
    ],
    [
      "v1.8.1's info line",
      (at) => klog('I', at, `"Cannot perform delete while another operation is running, requeuing" ${keys}`),
    ],
  ])("a stuck deletion leads to GKE's other operation, as %s", async (_, entry) => {
    const found = await diagnose({
      ...deletion,
      ...before,
      ...crustTree('kind/bootstrap', [
        cluster({ deleted: 0, finalizers: ['cluster.cluster.x-k8s.io'] }),
        pool({ deleted: 1 }),
      ]),
      'kind/bootstrap/namespaces/capg-system/v1/pod/capg-controller-manager-7c6b5d4f8c-x2x2x/manager/current.log':
        lines([5, 90, 200, 290].map(entry)),
    });
    expect(found).toMatchObject({ cause: 'cloud/busy', blamed: 'GCPManagedMachinePool/pool', pace: 'stuck' });
  });

  test('trees from before the deletion name no cause', async () => {
    const found = await diagnose({ ...deletion, ...before });
    expect(found.cause).toBeUndefined();
    expect(found.missing.join()).toMatch(/after the deletion/);
  });
});

describe('the Azure provider', () => {
  const machine = object('Machine', 'ns/m-0', {
    spec: {
      clusterName: 'w',
      infrastructureRef: { apiGroup: 'infrastructure.cluster.x-k8s.io', kind: 'AzureMachine', name: 'vm-0' },
    },
    status: {
      phase: 'Provisioning',
      conditions: [condition('Ready', false, 0), condition('InfrastructureReady', false, 0)],
    },
  });
  const run = (message, files) =>
    diagnose({
      ...timedOut('Machine ns/m-0 is not ready'),
      ...resources('bootstrap', [
        machine,
        object('AzureMachine', 'ns/vm-0', {
          owner: machine,
          status: { ready: false, conditions: [condition('Ready', false, 9, 'Failed', message)] },
        }),
      ]),
      ...files,
    });
  const EXTENSION = 'extension state failed. ERROR CODE: VMExtensionProvisioningError';

  test("a failed bootstrap extension leads to the machine's own log", async () => {
    const output = {
      'clusters/w/machines/m-0/cloud-init-output.log': lines(
        'error execution phase preflight: could not reach the API server',
      ),
    };
    expect((await run(EXTENSION, output)).cause).toBe('node/bootstrap-failed');
    expect((await run(EXTENSION, {})).cause).toBe('cloud/error');
  });

  test.each([
    ['vm-0', 'cloud/quota'],
    ['vm-01', undefined],
  ])('the activity log has a refusal for %s', async (name, code) => {
    const statusMessage = JSON.stringify({
      error: { code: 'SkuNotAvailable', message: 'The size is not available here.' },
    });
    const entry = { properties: { entity: `/subscriptions/s/virtualMachines/${name}`, statusMessage } };
    const { diagnoses } = await run('creating', {
      'clusters/w/azure-activity-logs/w.log': JSON.stringify(entry, null, 4),
    });
    expect(diagnoses.find((one) => one.code.startsWith('cloud/'))?.code).toBe(code);
  });

  test('a Pod is known from its description alone', async () => {
    const found = await diagnose({
      ...timedOut('Pod shop/web-1 never ran'),
      'clusters/w/shop/web-1/pod-describe.txt': describedPod(),
    });
    expect(found.cause).toBe('image/not-found');
  });
});

describe('clusterctl', () => {
  const failed = (command, error) =>
    timedOut(`Failed to run clusterctl ${command}`, {
      body: `Unexpected error:\n    <*errors.withStack | 0xc01>: \n    ${error}\noccurred`,
    });
  const NOT_READY = 'deployment "capx-controller-manager" is not ready after 5m0s';

  test("an upgrade leads to the provider's Pod, unless several clusters have one", async () => {
    const pods = unpulled('capx-system/capx-controller-manager-x');
    const files = { ...failed('upgrade', NOT_READY), ...resources('management', pods) };
    expect((await diagnose(files)).cause).toBe('image/not-found');
    expect((await diagnose({ ...files, ...resources('bootstrap', pods) })).cause).toBeUndefined();
  });

  test('a Deployment that could not be read is not blamed', async () => {
    const unread = failed('upgrade', `${NOT_READY}: Get "https://cp.example:6443/apis/apps/v1": i/o timeout`);
    const found = await diagnose({
      ...unread,
      ...resources('management', unpulled('capx-system/capx-controller-manager-x')),
    });
    expect(found).toMatchObject({ code: 'control-plane/unreachable', confidence: 'possible' });
  });

  test('a move leads to the Machine that it names', async () => {
    const error = 'cannot start the move operation while "/, Kind=Machine" ns/m-0 is still provisioning the node';
    const found = await diagnose({
      ...failed('move', error),
      ...resources('bootstrap', [object('Machine', 'ns/m-0', { status: { phase: 'Provisioning' } })]),
    });
    expect(found.claims[0]).toContain('Machine m-0');
  });

  test('its own log has the error that the message lacks', async () => {
    const log = {
      'clusters/bootstrap/clusterctl-init.log': lines(
        'Fetching providers',
        'Error: value for variables [TOKEN_URL] is not set',
      ),
    };
    expect((await diagnose({ ...failed('init', 'exit status 1'), ...log })).cause).toBe('config/missing-variable');
    expect((await diagnose({ ...failed('move', 'exit status 1'), ...log })).cause).toBeUndefined();
  });
});
