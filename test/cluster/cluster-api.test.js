// The management cluster is a second API server. The lab's own cluster, with its real Node, is the workload cluster.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { checkImages, wait } from '../../src/public/live.ts';
import { flaketrace, IN_LAB, inNamespace, newNamespace, started } from './support/cluster.js';
import { clusterApi, installClusterApi } from './support/cluster-api.js';
import { kubeconfigSecret, kubeconfigText, NODE, secondCluster, setRegistryRules } from './support/lab.js';
import { condition, crd, deployment, installCrds, pod, workload } from './support/objects.js';

const OLD = 'v1.29.0';

describe.runIf(IN_LAB)('Cluster API', () => {
  const system = inNamespace('kube-system');
  let lab;
  let server;
  let version;

  beforeAll(async () => {
    setRegistryRules();
    lab = newNamespace();
    server = await secondCluster('management');
    version = lab
      .kubectl('get', 'node', NODE, '-o', 'jsonpath={.status.nodeInfo.kubeletVersion}')
      .replace(/[-+].*/, '');
  });

  describe.each(['v1beta1', 'v1beta2'])('%s', (api) => {
    let management;
    let objects;
    let cluster;
    let plane;
    let uninstall;
    const begin = (check, ...args) => started((more) => wait[check](...args, { ...management.options, ...more }));

    beforeAll(() => {
      management = newNamespace(server.kubeconfig);
      uninstall = installClusterApi(management, api);
      objects = clusterApi(management, api, 'prod');
      cluster = objects.cluster();
      plane = objects.controlPlane(cluster, 1, version, { clusterConfiguration: { dns: { imageTag: 'v1.12.0' } } });
      management.create(kubeconfigSecret('prod', kubeconfigText('prod')));
    });
    afterAll(() => uninstall());

    test('available', async () => {
      const waiting = begin('available', 'prod');
      const conditions = (status) =>
        api === 'v1beta1'
          ? [condition('Ready', 'True'), condition('ControlPlaneReady', status, 'etcd is starting')]
          : [condition('Available', status, 'etcd is starting')];
      management.setStatus('cluster/prod', { conditions: conditions('False') });
      await waiting.sees(/etcd is starting/);
      management.setStatus('cluster/prod', { conditions: conditions('True') });
      await waiting.result;
    });

    test('replicas: each Machine needs a healthy Node, and those of every MachineSet count', async () => {
      const workers = objects.workers('MachineDeployment', 'md', cluster, 2, version);
      const [first, second] = ['a', 'b'].map((name) => objects.workers('MachineSet', name, workers, 1, version));
      objects.machine('cp-old', plane, OLD);
      objects.join('cp-old', 'cp-old');
      await begin('replicas', 'kubeadmcontrolplane/prod-cp', 1).result;

      const waiting = begin('replicas', 'machinedeployment/md', 2);
      objects.machine('md-a', first, version);
      objects.join('md-a', 'md-a');
      objects.machine('md-b', second, version);
      await waiting.sees(/1 of 2 Machines with a healthy Node; Machine md-b has no Node/);
      objects.join('md-b', 'md-b', 'False', 'no CNI');
      await waiting.sees(/md-b has NodeHealthy=False \(no CNI\)/);
      objects.join('md-b', 'md-b');
      await waiting.result;

      objects.workers('MachinePool', 'pool', cluster, 1, version);
      const pool = begin('replicas', 'machinepool/pool', 1);
      await pool.sees(/0 of 1 replicas ready/);
      objects.fillPool('pool', 'vanished');
      await pool.result;
    });

    test('upgraded: the control plane, then kube-proxy and DNS, then workers', async () => {
      system.create(workload('DaemonSet', 'kube-proxy', { image: `registry.k8s.io/kube-proxy:${OLD}` }));
      system.create(deployment('coredns', { image: 'registry.k8s.io/coredns/coredns:v1.11.0' }));
      try {
        const waiting = begin('upgraded', 'cluster/prod', version);
        objects.machine('cp-new', plane, version);
        objects.join('cp-new', NODE);
        await waiting.sees(/1 of 1 Machines upgraded; Machine cp-old is at v1.29.0/);
        management.kubectl('delete', 'machine/cp-old');
        await waiting.sees(/kube-proxy is at v1.29.0/);
        system.kubectl('set', 'image', 'ds/kube-proxy', `app=registry.k8s.io/kube-proxy:${version}`);
        await waiting.sees(/coredns is at v1.11.0, not v1.12.0/);
        system.kubectl('set', 'image', 'deploy/coredns', 'app=registry.k8s.io/coredns/coredns:v1.12.0');
        await waiting.sees(/lists the Node vanished, which does not exist/);
        objects.fillPool('pool', NODE);
        await waiting.result;
      } finally {
        system.kubectl('delete', 'ds/kube-proxy', 'deploy/coredns');
      }
    });

    test('unreplaced', async () => {
      const names = management.kubectl('get', 'machines', '-o', 'name');
      const check = () =>
        flaketrace('wait', 'unreplaced', 'prod', '--machines', names, '--for', '1s', ...management.flags);
      expect((await check()).code).toBe(0);
      const waiting = begin('unreplaced', 'prod');
      await waiting.sees(/3 Machines must remain/);
      objects.machine('cp-extra', plane, version);
      await expect(waiting.result).rejects.toMatchObject({
        reason: 'changed',
        message: expect.stringContaining('cp-extra is new'),
      });
      management.kubectl('delete', 'machine/cp-extra', 'machine/md-a');
      expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining('Machine md-a was deleted') });
    });

    test('check-images lists what a Docker machine runs but does not preload', async () => {
      const preLoadImages = ['registry.test/manager:dev'];
      objects.make('DockerMachine', 'cp-new', { providerID: `docker:////${NODE}`, preLoadImages });
      lab.create(pod(`manager-${api}`, { image: preLoadImages[0], nodeName: NODE }));
      lab.create(pod(`cni-${api}`, { image: 'registry.test/kindnetd:v1', nodeName: NODE }));
      const { images, notPreloaded } = await checkImages({ ...management.options, live: true });
      expect(notPreloaded).toContainEqual({
        cluster: 'prod',
        image: 'registry.test/kindnetd:v1',
        machines: ['cp-new'],
      });
      expect(notPreloaded.map(({ image }) => image)).not.toContain(preLoadImages[0]);
      expect(images.find(({ image }) => image.includes('kindnetd'))).toMatchObject({
        status: 'ok',
        platforms: [expect.stringMatching(/^linux\//)],
      });
    });

    test.runIf(api === 'v1beta2')('imported, where three kinds are called Cluster', async () => {
      const rancher = [
        crd('management.cattle.io', 'Cluster', 'v3', 'Cluster'),
        crd('provisioning.cattle.io', 'Cluster'),
      ];
      installCrds(management, rancher);
      const waiting = begin('imported', 'cluster/prod');
      await waiting.sees(/Rancher has no record of Cluster prod/);
      const owner = 'cluster-api.cattle.io/capi-cluster-owner';
      const labels = { [owner]: 'prod', [`${owner}-ns`]: management.namespace };
      management.create({ apiVersion: 'management.cattle.io/v3', kind: 'Cluster', metadata: { name: 'c-x7', labels } });
      const report = (ready) =>
        management.setStatus('clusters.management.cattle.io/c-x7', {
          conditions: [condition('AgentDeployed', 'True'), condition('Ready', ready)],
        });
      report('False');
      await waiting.sees(/c-x7 has Ready=False/);
      report('True');
      await waiting.result;
    });
  });
});
