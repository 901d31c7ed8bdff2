import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { collect, eventually, wait } from '../../src/public/live.ts';
import { allTextIn, atEnd, explained, filesIn, flaketrace, IN_LAB, newNamespace, scratch } from './support/cluster.js';
import { kubeconfigFile, kubeconfigSecret, kubeconfigText, NODE_ADDRESS, secondCluster } from './support/lab.js';
import { configMap, crd, deployment, FOREVER, installCrds, pod } from './support/objects.js';

const here = newNamespace();
const { namespace, kubectl, create } = here;
const PASSWORD = 'correct-horse-4711';
const json = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

beforeAll(async () => {
  kubectl('create', 'secret', 'generic', 'db', `--from-literal=phrase=${PASSWORD}`, '--save-config');
  create(
    deployment('talker', {
      script: `echo "listening"; echo "password=$PHRASE"; ${FOREVER}`,
      container: { env: [{ name: 'PHRASE', valueFrom: { secretKeyRef: { name: 'db', key: 'phrase' } } }] },
    }),
  );
  create(pod('crasher', { script: 'echo "panic: runtime error: index out of range"; exit 2' }));
  kubectl('create', 'poddisruptionbudget', 'talker', '--selector=app=talker', '--min-available=1');
  await wait.ready('deploy/talker', here.options);
  const restarts = () =>
    Number(kubectl('get', 'pod/crasher', '-o', 'jsonpath={.status.containerStatuses[0].restartCount}'));
  await eventually(() => restarts() > 0, { timeout: '90s', interval: 500 });
});

test('writes the Cluster API layout with logs and no secrets, and explain reads it', async () => {
  const output = scratch();
  const { code, stdout } = await flaketrace('collect', '-o', output, ...here.flags);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^\d+ objects and \d+ logs in /)]);
  const files = filesIn(output).map((path) => path.replace(/^clusters\/[^/]+\//, ''));
  const inNamespace = ['Pod/crasher.yaml', 'PodDisruptionBudget/talker.yaml', 'Secret/db.yaml', 'Event.json'];
  expect(files).toEqual(expect.arrayContaining(inNamespace.map((path) => `resources/${namespace}/${path}`)));
  expect(files).toContainEqual(expect.stringMatching(/^resources\/Node[/.]/));
  expect(files).toContainEqual(expect.stringMatching(/^logs\/[^/]+\/talker\/talker-[^/]+\/app\.log$/));
  expect(files.filter((path) => path.includes('kube-system/'))).toEqual([]);

  const text = allTextIn(output);
  expect(text).toMatch(/^\d{4}-\d\d-\d\dT\S+ listening$/m);
  expect(text).toContain('"phrase": "[redacted]"');
  for (const secret of [PASSWORD, btoa(PASSWORD)]) expect(text.includes(secret)).toBe(false);

  const causes = await Promise.all([explained(output), explained('--live', ...here.flags)]);
  expect(causes.map(({ failures }) => failures[0].diagnoses[0].code)).toEqual(['container/panic', 'container/panic']);
  expect((await explained('--live', 'deploy/talker', ...here.flags)).failures).toEqual([]);
  expect(await flaketrace('collect', '-o', output)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is not empty'),
  });
});

describe.runIf(IN_LAB)('in the lab', () => {
  test('a user confined to one namespace gets that, and one warning for the rest', async () => {
    kubectl('create', 'serviceaccount', 'reader');
    kubectl('create', 'rolebinding', 'reader', '--clusterrole=view', `--serviceaccount=${namespace}:reader`);
    const kubeconfig = kubeconfigFile('narrow', 6443, { token: kubectl('create', 'token', 'reader').trim() });
    execFileSync('kubectl', [
      'config',
      'set-context',
      '--current',
      `--namespace=${namespace}`,
      `--kubeconfig=${kubeconfig}`,
    ]);
    const output = scratch();
    const { warnings } = await collect({ kubeconfig, output });
    expect(warnings).toEqual([{ path: 'clusters/narrow', message: expect.stringMatching(/^not allowed to list /) }]);
    const { namespaces, kinds, failed } = json(output, 'clusters/narrow/collected.json');
    expect(namespaces).toEqual([namespace]);
    expect(kinds).toContainEqual({ group: '', kind: 'Pod' });
    expect(kinds).not.toContainEqual({ group: '', kind: 'Secret' });
    expect(failed).toContainEqual({ group: '', kind: 'Secret', reason: expect.stringContaining('forbidden') });
  });

  test('follows kubeconfig Secrets, with inline credentials only', async () => {
    atEnd(installCrds(here, [crd('cluster.x-k8s.io', 'Cluster', 'v1beta2')]));
    const server = await secondCluster('up');
    const there = newNamespace(server.kubeconfig);
    const many = Array.from({ length: 1100 }, (_, index) => configMap(`many-${index}`));
    there.createAll(many);
    const marker = join(scratch(), 'ran');
    const kubeconfigs = {
      // Away from loopback, answers are compressed.
      up: kubeconfigText('up', server.port).replace('127.0.0.1', NODE_ADDRESS),
      down: kubeconfigText('down', 1),
      itself: kubeconfigText('itself'),
      plugin: kubeconfigText('plugin', server.port, { exec: { command: 'touch', args: [marker] } }),
    };
    for (const [name, text] of Object.entries(kubeconfigs)) {
      create({ apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster', metadata: { name } });
      create(kubeconfigSecret(name, text));
    }
    const output = scratch();
    const { clusters, warnings } = await collect({ ...here.options, output, logs: 'none' });
    expect(clusters.map(({ name }) => name)).toEqual(['lab', 'up']);
    expect(Object.fromEntries(warnings.map(({ path, message }) => [path, message]))).toEqual({
      'clusters/down': expect.stringContaining('cannot reach https://127.0.0.1:1'),
      'clusters/plugin': expect.stringContaining('only inline credentials'),
    });
    expect(existsSync(marker)).toBe(false);
    expect(json(output, 'clusters/up/resources', there.namespace, 'ConfigMap.json').items).toHaveLength(many.length);
    expect(allTextIn(output).includes(btoa(kubeconfigs.up))).toBe(false);
  });
});
