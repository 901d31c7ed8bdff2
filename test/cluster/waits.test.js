import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { InputError, WaitError, wait } from '../../src/public/live.ts';
import { atEnd, explained, flaketrace, IN_LAB, newNamespace, scratch, sleep, started } from './support/cluster.js';
import { compactUpTo, kubeconfigFile, relay, secondCluster, setRegistryRules } from './support/lab.js';
import { condition, configMap, crd, deployment, installCrds, ownedBy, pod, podSpec } from './support/objects.js';

const here = newNamespace();
const { options, kubectl, create, patch, setStatus } = here;
atEnd(installCrds(here, [crd('waits.flaketrace.test', 'Widget')]));

const widget = (name, metadata) =>
  create({
    apiVersion: 'waits.flaketrace.test/v1',
    kind: 'Widget',
    metadata: { name, ...metadata },
    spec: { size: 1 },
  });
const failureOf = (waiting) =>
  waiting.then(
    () => expect.unreachable('the wait passed'),
    (error) => error,
  );

describe('checks', () => {
  test('a Deployment that does not exist yet becomes ready, rolls out and is deleted', async () => {
    const waiting = started((more) => wait.ready('deploy/web', { ...options, ...more }));
    await waiting.sees(/Deployment web does not exist in the namespace/);
    create(deployment('web'));
    await waiting.result;
    expect(kubectl('get', 'deploy/web', '-o', 'jsonpath={.status.availableReplicas}')).toBe('1');

    kubectl('set', 'env', 'deploy/web', 'ROUND=2');
    const { code, stdout } = await flaketrace('wait', 'rollout', 'deployments.apps/web', ...here.flags);
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/^✓ Waited \S+ for deployments.apps\/web to finish its rollout\n$/),
    ]);
    expect(JSON.parse(kubectl('get', 'deploy/web', '-o', 'json')).status).toMatchObject({
      observedGeneration: 2,
      replicas: 1,
      updatedReplicas: 1,
    });

    await wait.ready('pods', { ...options, selector: 'app=web' });
    kubectl('delete', 'deploy/web', '--wait=false');
    await wait.deleted('pods', { ...options, selector: 'app=web' });
    expect(kubectl('get', 'pods', '-l', 'app=web', '-o', 'name')).toBe('');
  });

  test('no status, or one for an older generation, is not ready', async () => {
    widget('stale');
    const waiting = started((more) => wait.ready('widget/stale', { ...options, ...more }));
    await waiting.sees(/no status/);
    patch('widget/stale', { spec: { size: 2 } });
    setStatus('widget/stale', { observedGeneration: 1, conditions: [condition('Ready', 'True')] });
    await waiting.sees(/generation 2, but its status is for 1/);
    const named = started((more) => wait.condition('widget/stale', 'ready', { ...options, ...more }));
    await named.sees(/older generation/);
    setStatus('widget/stale', { observedGeneration: 2 });
    await Promise.all([waiting.result, named.result]);
  });

  test('a kind that has no status is ready once it exists', async () => {
    create(configMap('plain'));
    await expect(wait.ready('cm/plain', { ...options, timeout: 0 })).resolves.toMatchObject({
      goal: 'cm/plain to be ready',
    });
  });

  test('stable passes after a quiet period, whatever other objects do', async () => {
    create(configMap('owned', ownedBy(widget('calm'))));
    create(configMap('bystander'));
    const waiting = started((more) => wait.stable('widget/calm', { ...options, ...more, settle: '4s', for: '3s' }));
    await waiting.sees(/without a change/);
    patch('cm/owned', { data: { early: 'yes' } });
    await waiting.sees(/2 objects must now hold still/);
    patch('cm/bystander', { data: { late: 'yes' } });
    expect((await waiting.result).seen).toBe('2 objects did not change');
  });
});

describe('failure', () => {
  test('a failed Job stops the wait, whose error points here and whose artifacts say the same', async () => {
    const template = { spec: podSpec({ script: 'echo "cannot open the ledger"; exit 3', restartPolicy: 'Never' }) };
    create({ apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'migrate' }, spec: { backoffLimit: 0, template } });
    const error = await failureOf(wait.condition('job/migrate', 'Complete', { ...options, artifacts: scratch() }));
    expect(error).toBeInstanceOf(WaitError);
    expect(error.reason).toBe('hopeless');
    expect(error.diagnosis.code).toBe('container/crashed');
    expect(error.message).toContain('cannot open the ledger');
    expect(error.stack.slice(error.message.length).match(/at .*/)[0]).toContain('waits.test.js');
    expect((await explained(error.artifacts)).failures[0].diagnoses[0]).toEqual(error.diagnosis);

    const patient = await flaketrace(
      'wait',
      'ready',
      'job/migrate',
      '--no-fail-fast',
      '-t',
      '1s',
      '-f',
      'json',
      ...here.flags,
    );
    expect([patient.code, JSON.parse(patient.stdout).reason]).toEqual([1, 'timeout']);
  });

  test('mistakes are refused, and not waited for', async () => {
    const refusals = await Promise.all([
      flaketrace('wait', 'ready', 'deploymnet/web', ...here.flags),
      flaketrace('wait', 'usable', 'pod/web', ...here.flags),
      flaketrace('wait', 'ready', 'pods', '-l', 'a in b', ...here.flags),
    ]);
    expect(refusals.map(({ code, stderr }) => [code, stderr])).toEqual([
      [2, expect.stringMatching(/^flaketrace: The cluster has no kind "deploymnet".*\n$/)],
      [2, 'flaketrace: "usable" is for Nodes, not for a Pod.\n'],
      [2, expect.stringMatching(/^flaketrace: .*refused.*\n$/)],
    ]);
  });

  test('a signal aborts it', async () => {
    const controller = new AbortController();
    const waiting = started((more) => wait.ready('pod/never', { ...options, ...more, signal: controller.signal }));
    await waiting.sees(/does not exist/);
    controller.abort(new Error('enough'));
    await expect(waiting.result).rejects.toThrow('enough');
  });
});

describe.runIf(IN_LAB)('stopping early', () => {
  const MISSING = { match: ':gone$', status: 404 };

  test('stops on a tag that does not exist', async () => {
    setRegistryRules(MISSING);
    create(deployment('typo', { image: 'registry.test/typo:gone' }));
    const error = await failureOf(wait.ready('deploy/typo', { ...options, timeout: '2m' }));
    expect([error.reason, error.diagnosis.code]).toEqual(['hopeless', 'image/not-found']);
    expect((await explained('--live', 'deploy/typo', ...here.flags)).failures[0].diagnoses[0].code).toBe(
      'image/not-found',
    );
  });

  test('goes on while the corrected image is pulled, beside the Pod with the wrong one', async () => {
    setRegistryRules(MISSING, { match: ':slow$', seconds: 8 });
    kubectl('set', 'image', 'deploy/typo', 'app=registry.test/typo:slow');
    await wait.rollout('deploy/typo', { ...options, timeout: '2m' });
    expect(kubectl('get', 'deploy/typo', '-o', 'jsonpath={.status.availableReplicas}')).toBe('1');
  });

  test("goes on through a rate limit, and past another Pod's missing image", async () => {
    setRegistryRules(MISSING, { match: ':limited$', status: 429 });
    create(pod('neighbour', { image: 'registry.test/other:gone' }));
    create(pod('limited', { image: 'registry.test/app:limited' }));
    const waiting = started((more) => wait.ready('pod/limited', { ...options, ...more }));
    await expect.poll(() => kubectl('get', 'events'), { timeout: 60_000, interval: 500 }).toMatch(/429|Too Many/i);
    await sleep(4000);
    expect(waiting.isOver).toBe(false);
    setRegistryRules(MISSING);
    await waiting.result;
    kubectl('delete', 'pod/neighbour', '--wait=false');
  });
});

describe.runIf(IN_LAB)('a bad connection', () => {
  test('misses no change while it is down', async () => {
    const link = await relay();
    widget('flips');
    const waiting = started((more) =>
      wait.stable('widget/flips', { ...options, ...more, kubeconfig: link.kubeconfig, settle: 0 }),
    );
    await waiting.sees(/hold still/);
    link.cut();
    await waiting.sees(/cannot reach|lost the connection/);
    patch('widget/flips', { spec: { size: 2 } });
    patch('widget/flips', { spec: { size: 1 } });
    link.mend();
    const { changes } = (await failureOf(waiting.result)).report.failures[0];
    expect(changes.map(({ field, from, to }) => [field, from, to])).toEqual([
      ['spec.size', '1', '2'],
      ['spec.size', '2', '1'],
    ]);
  });

  test('lists again after 410 Gone, and notices a deletion that it missed', async () => {
    const link = await relay();
    widget('compacted');
    const waiting = started((more) =>
      wait.deleted('widget/compacted', { ...options, ...more, kubeconfig: link.kubeconfig }),
    );
    await waiting.sees(/nobody has deleted it/);
    link.cut();
    kubectl('delete', 'widget/compacted');
    create(configMap('later'));
    await compactUpTo(create(configMap('latest')));
    link.mend();
    await expect(waiting.result).resolves.toMatchObject({ seen: expect.stringContaining('does not exist') });
  });

  test('outlives a restart of the API server, and can begin during one', async () => {
    const server = await secondCluster('restarting');
    const there = newNamespace(server.kubeconfig);
    const begin = () => started((more) => wait.ready('cm/after', { ...there.options, ...more, timeout: '3m' }));
    const before = begin();
    await before.sees(/does not exist/);
    await server.kill();
    const during = begin();
    await during.sees(/cannot reach/);
    await server.start();
    there.create(configMap('after'));
    await Promise.all([before.result, during.result]);
    await server.kill();
  });
});

describe.runIf(IN_LAB)('credentials', () => {
  const TARGET = 'serviceaccount/reader';
  const MET = { seen: 'ServiceAccount reader' };
  const token = () => kubectl('create', 'token', 'reader').trim();

  beforeAll(() => {
    kubectl('create', 'serviceaccount', 'reader');
    kubectl(
      'create',
      'rolebinding',
      'reader',
      '--clusterrole=view',
      `--serviceaccount=${here.namespace}:reader`,
      '--user=lab',
    );
  });

  test('a client certificate', async () => {
    const [certificate, key] = ['crt', 'key'].map((type) => readFileSync(`/etc/kubernetes/pki/lab.${type}`, 'base64'));
    const kubeconfig = kubeconfigFile('certified', 6443, {
      'client-certificate-data': certificate,
      'client-key-data': key,
    });
    expect(await wait.ready(TARGET, { ...options, kubeconfig })).toMatchObject(MET);
    await expect(wait.ready('secret/any', { ...options, kubeconfig })).rejects.toThrow(InputError);
  });

  test('an exec plugin', async () => {
    const answer = join(scratch(), 'credential.json');
    writeFileSync(answer, JSON.stringify({ status: { token: token() } }));
    const kubeconfig = kubeconfigFile('plugin', 6443, { exec: { command: 'cat', args: [answer] } });
    expect(await flaketrace('wait', 'ready', TARGET, ...here.flags, '--kubeconfig', kubeconfig)).toMatchObject({
      code: 0,
    });
  });

  test("a Pod's service account", async () => {
    // /var/run is the lab's own.
    const folder = '/var/run/secrets/kubernetes.io/serviceaccount';
    mkdirSync(folder, { recursive: true });
    const files = { token: token(), namespace: here.namespace, 'ca.crt': readFileSync('/etc/kubernetes/pki/lab.crt') };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    vi.stubEnv('KUBECONFIG', join(scratch(), 'none'));
    vi.stubEnv('KUBERNETES_SERVICE_HOST', '10.96.0.1');
    vi.stubEnv('KUBERNETES_SERVICE_PORT', '443');
    expect(await wait.ready(TARGET).finally(() => vi.unstubAllEnvs())).toMatchObject(MET);
  });
});
