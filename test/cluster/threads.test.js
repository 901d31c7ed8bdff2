// Four failures that people once traced by hand, brought about on a real kubelet and API server.
// The wait, the recording and a dump taken afterwards must name one cause.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { wait } from '../../src/public/live.ts';
import { CLI, explained, flaketrace, IN_LAB, inNamespace, newNamespace, scratch } from './support/cluster.js';
import { clusterApi, installClusterApi } from './support/cluster-api.js';
import { kubeconfigSecret, kubeconfigText, NODE, secondCluster, setRegistryRules } from './support/lab.js';
import { condition, deployment, FOREVER, ownedBy, pod, workload } from './support/objects.js';

const SOON = { timeout: 90_000, interval: 500 };
const causeOf = (report) => report.failures[0]?.diagnoses[0];

/** Records a suite of one wait, which begins once `arrange` is done. `during` runs beside it. */
async function reproduce({ flags, arrange, check, during }) {
  const folder = scratch();
  const [recording, dump, gate] = ['recording', 'dump', 'gate'].map((name) => join(folder, name));
  const kept = process.env.FLAKETRACE_TEST_KEEP;
  if (kept)
    onTestFinished(({ task }) => cpSync(folder, join(kept, task.name.replace(/\W+/g, '-')), { recursive: true }));
  const suite = ['sh', '-c', `echo begun >&2; until [ -e ${gate} ]; do sleep 0.1; done; exec "$@"`, 'suite'];
  const waitArgs = ['wait', ...check, ...flags, '--artifacts', folder];
  const running = flaketrace(
    'record',
    '-o',
    recording,
    ...flags.slice(0, 2),
    '--',
    ...suite,
    process.execPath,
    CLI,
    ...waitArgs,
  );
  onTestFinished(() => void running.child.kill());
  let progress = '';
  running.child.stderr.on('data', (text) => {
    progress += text;
  });
  const sees = (pattern) => expect.poll(() => progress, { ...SOON, interval: 50 }).toMatch(pattern);
  await sees(/begun/);
  await arrange?.();
  writeFileSync(gate, '');
  await during?.(sees);
  const { code, stdout } = await running;
  expect(code).toBe(1);
  await flaketrace('collect', '-o', dump, ...flags.slice(0, 2));
  const artifacts = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('wait-')),
  );
  const [left, recorded, collected] = await Promise.all(
    [artifacts, recording, dump].map((source) => explained(source)),
  );
  return { stdout, left, recorded, collected };
}

function expectCause({ stdout, left, recorded, collected }, code) {
  expect(stdout).toMatch(new RegExp(`Cause +${code} \\((proven|likely)\\)`));
  const causes = Object.entries({ left, recorded, collected }).map(([source, report]) => [
    source,
    causeOf(report)?.code,
  ]);
  expect(Object.fromEntries(causes)).toEqual({ left: code, recorded: code, collected: code });
}

describe.runIf(IN_LAB)('real failures', () => {
  const system = inNamespace('kube-system');
  const everywhere = { tolerations: [{ operator: 'Exists' }], hostNetwork: true };

  afterEach(async () => {
    setRegistryRules();
    await wait.usable(NODE, { timeout: '90s', failFast: false });
  });

  test('a throttled CNI pull', async () => {
    const server = await secondCluster('bootstrap');
    const management = newNamespace(server.kubeconfig);
    installClusterApi(management, 'v1beta2');
    const objects = clusterApi(management, 'v1beta2', 'self-hosted');
    const plane = objects.controlPlane(objects.cluster(), 1, 'v1.34.0');
    management.create(kubeconfigSecret('self-hosted', kubeconfigText('self-hosted')));
    onTestFinished(async () => {
      await server.kill();
      system.kubectl('delete', 'ds/kindnet');
    });

    const outcome = await reproduce({
      flags: management.flags,
      check: ['upgraded', 'cluster/self-hosted', 'v1.34.0', '--timeout', '70s'],
      async arrange() {
        rmSync('/etc/cni/net.d/10-lab.conflist');
        await wait.condition(`node/${NODE}`, 'Ready=False');
        const machine = objects.machine(NODE, plane, 'v1.34.0');
        objects.make(
          'DockerMachine',
          NODE,
          { providerID: `docker:////${NODE}`, preLoadImages: ['registry.test/manager:dev'] },
          ownedBy(machine),
        );
        management.setStatus(`dockermachine/${NODE}`, { conditions: [condition('Ready', 'True')] });
        const message = system.kubectl(
          'get',
          'node',
          NODE,
          '-o',
          'jsonpath={.status.conditions[?(@.type=="Ready")].message}',
        );
        objects.join(NODE, NODE, 'False', `* Node.Ready: ${message}`);
        setRegistryRules({ match: 'kindnetd', seconds: 200 });
        const cni = {
          ...everywhere,
          image: 'docker.io/kindest/kindnetd:v20250214-acbabc1a',
          script: `cp /cni/lab.conflist /cni/net.d/10-lab.conflist; ${FOREVER}`,
          container: { volumeMounts: [{ name: 'cni', mountPath: '/cni' }] },
          volumes: [{ name: 'cni', hostPath: { path: '/etc/cni' } }],
        };
        system.create(workload('DaemonSet', 'kindnet', cni));
      },
    });
    expectCause(outcome, 'image/slow-pull');
    expect(causeOf(outcome.left).culprit.name).toMatch(/^kindnet/);
    expect(outcome.stdout).toMatch(/Timed out after 1m/);
  });

  test('a stuck finalizer', async () => {
    const here = newNamespace();
    const uninstall = installClusterApi(here, 'v1beta2');
    const objects = clusterApi(here, 'v1beta2', 'gke');
    const hold = (kind) => ({ finalizers: [`${kind}.cluster.x-k8s.io`] });
    const machine = objects.machine('gke-pool', objects.cluster(hold('cluster')), 'v1.34.0', hold('machine'));
    objects.make(
      'DockerMachine',
      'gke-pool',
      { customImage: 'node' },
      { ...ownedBy(machine), ...hold('dockermachine.infrastructure') },
    );
    const held = ['cluster/gke', 'machine/gke-pool', 'dockermachine/gke-pool'];
    onTestFinished(() => {
      for (const target of held) here.patch(target, { metadata: { finalizers: null } });
      here.kubectl('delete', 'deploy', '--all');
      uninstall();
    });

    // A stand-in for the provider: a real container that logs what the real one did.
    const error =
      'rpc error: code = FailedPrecondition desc = Cluster is running incompatible operation operation-1735897045343.';
    const line = `1 controller.go:316] "Reconciler error" err="${error}" controller="dockermachine" controllerKind="DockerMachine" DockerMachine="${here.namespace}/gke-pool"`;
    const script = `while sleep 1; do echo "$(date +'E%m%d %H:%M:%S').000000      " '${line}'; done`;
    const outcome = await reproduce({
      flags: here.flags,
      // In a dump with no wait to go by, a younger deletion counts as merely under way.
      check: ['deleted', 'cluster/gke', '--timeout', '60s'],
      async arrange() {
        here.kubectl('delete', ...held, '--wait=false');
        here.create(
          deployment(
            'capd-controller-manager',
            { name: 'manager', script },
            { 'cluster.x-k8s.io/provider': 'infrastructure-docker' },
          ),
        );
        await wait.ready('deploy/capd-controller-manager', here.options);
      },
    });
    expectCause(outcome, 'cloud/busy');
    expect(causeOf(outcome.recorded).culprit).toMatchObject({ kind: 'DockerMachine', name: 'gke-pool' });
    expect(outcome.left.failures[0].pace).toBe('stuck');
  });

  test('a field that flips and flips back', async () => {
    const here = newNamespace();
    onTestFinished(installClusterApi(here, 'v1beta2'));
    const objects = clusterApi(here, 'v1beta2', 'quick-start');
    objects.machine('cp-1', objects.controlPlane(objects.cluster(), 1, 'v1.34.0'), 'v1.34.0');
    const report = (status) =>
      here.setStatus(
        'machine/cp-1',
        { conditions: [condition('EtcdMemberHealthy', status)] },
        '--field-manager=capi-kubeadmcontrolplane',
      );
    report('True');

    const { stdout, left, recorded } = await reproduce({
      flags: here.flags,
      check: ['stable', 'cluster/quick-start', '--settle', '1s', '--for', '2m'],
      async during(sees) {
        await sees(/3 objects must now hold still/);
        report('Unknown');
        report('True');
      },
    });
    expect(stdout).toMatch(/Cause +churn\/status-write/);
    const field = 'status.conditions[EtcdMemberHealthy].status';
    for (const { failures } of [left, recorded]) {
      expect(failures[0].diagnoses[0].code).toBe('churn/status-write');
      expect(failures[0].changes.filter((change) => change.field === field)).toMatchObject([
        { object: { kind: 'Machine', name: 'cp-1' }, from: 'True', to: 'Unknown', manager: 'capi-kubeadmcontrolplane' },
        { object: { kind: 'Machine', name: 'cp-1' }, from: 'Unknown', to: 'True', manager: 'capi-kubeadmcontrolplane' },
      ]);
    }
  });

  test('a missing pause image', async () => {
    const here = newNamespace();
    const TAINT = 'node.cloudprovider.kubernetes.io/uninitialized';
    const PAUSE = 'registry.test/pause:3.10.1';
    setRegistryRules({ match: '^pause:', status: 404 });
    onTestFinished(() => system.kubectl('delete', 'ds/cloud-node-manager'));

    const outcome = await reproduce({
      flags: here.flags,
      check: ['usable', `node/${NODE}`, '--timeout', '2m'],
      arrange() {
        const images = (...args) => execFileSync('ctr', ['-n', 'k8s.io', 'images', ...args], { encoding: 'utf8' });
        const rows = images('ls')
          .split('\n')
          .map((row) => row.split(/ +/));
        const digest = rows.find(([name]) => name === PAUSE)?.[2];
        if (digest) images('rm', '--sync', ...rows.filter((row) => row[2] === digest).map(([name]) => name));
        system.kubectl('taint', 'node', NODE, `${TAINT}=true:NoSchedule`);
        system.create(workload('DaemonSet', 'cloud-node-manager', everywhere));
        here.create(pod('validation'));
      },
    }).finally(() => system.kubectl('taint', 'node', NODE, `${TAINT}-`));
    expectCause(outcome, 'image/not-found');
    expect(outcome.stdout).toMatch(/Gave up after/);
    expect(outcome.stdout).toContain(`is Ready, but still has the taint ${TAINT}`);
    expect(causeOf(outcome.left).summary).toContain(PAUSE);
    expect(await flaketrace('check-images', PAUSE)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('does not exist'),
    });
  });
});
