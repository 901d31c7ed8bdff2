import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventually } from '../../src/public/live.ts';
import {
  allTextIn,
  atEnd,
  changesIn,
  explained,
  filesIn,
  flaketrace,
  IN_LAB,
  newNamespace,
  scratch,
} from './support/cluster.js';
import { kubeconfigFile, kubeconfigSecret, kubeconfigText, secondCluster } from './support/lab.js';
import { configMap, crd, FOREVER, installCrds, pod } from './support/objects.js';

const here = newNamespace();
const SOON = { timeout: 60_000, interval: 200 };

/** Records a shell script that then stays until it is told to finish. */
function recording(script, ...flags) {
  const [output, gate] = [join(scratch(), 'recording'), join(scratch(), 'gate')];
  const suite = `${script}; touch ${gate}.began; until [ -e ${gate} ]; do sleep 0.1; done; touch ${gate}.ended; exit 1`;
  const running = flaketrace('record', '-o', output, ...flags, '--', 'sh', '-c', suite);
  async function finish() {
    writeFileSync(gate, '');
    await eventually(() => existsSync(`${gate}.ended`));
    return running;
  }
  atEnd(finish);
  const began = () => expect.poll(() => existsSync(`${gate}.began`), SOON).toBe(true);
  const history = (cluster, name) =>
    changesIn(output, cluster)
      .filter(({ object }) => object.metadata.name === name)
      .map(({ type }) => type);
  return { output, running, finish, began, history };
}

test('keeps the log of a container that crashed and was deleted, and survives being killed', async () => {
  const { output, running, began, finish } = recording('echo "suite: begins"', ...here.flags);
  await began();
  here.create(pod('crasher', { script: 'echo "panic: assignment to entry in nil map"; exit 2' }));
  const logs = () => filesIn(output).filter((path) => path.includes('/logs/'));
  await expect.poll(logs, SOON).toContainEqual(expect.stringMatching(/crasher\/app(\.previous)?\.log$/));
  running.child.kill('SIGKILL');
  await finish();
  here.kubectl('delete', 'pod/crasher');

  expect(readFileSync(join(output, 'build-log.txt'), 'utf8')).toBe('suite: begins\n');
  expect((await explained(output)).failures[0].diagnoses[0].code).toBe('container/panic');
});

test("takes a kubeconfig from a glob, and follows a controller's log through a restart without repeats", async () => {
  const folder = scratch();
  const flags = ['--kubeconfig', '/dev/null', '--kubeconfig-glob', `${folder}/*.conf`, '-n', here.namespace];
  const { output, began, finish } = recording('true', ...flags);
  await began();
  writeFileSync(join(folder, 'e2e.conf'), here.kubectl('config', 'view', '--flatten', '--minify'));
  const script = `if [ -e /state/ran ]; then echo second; ${FOREVER}; fi; touch /state/ran; echo first; until [ -e /state/stop ]; do sleep 1; done`;
  const state = {
    container: { volumeMounts: [{ name: 'state', mountPath: '/state' }] },
    volumes: [{ name: 'state', emptyDir: {} }],
  };
  here.create(pod('widget-operator', { script, ...state }));
  const lines = () => {
    const log = filesIn(output).find((path) => path.endsWith('widget-operator/app.log'));
    return readFileSync(join(output, log), 'utf8').match(/\w+$/gm);
  };
  await expect.poll(lines, SOON).toEqual(['first']);
  here.kubectl('exec', 'widget-operator', '--', 'touch', '/state/stop');
  await expect.poll(lines, SOON).toContain('second');
  await finish();
  expect(lines()).toEqual(['first', 'second']);
});

describe.runIf(IN_LAB)('in the lab', () => {
  test('finds a cluster made after the start, and follows CRDs and workload clusters as they come and go', async () => {
    const made = kubeconfigFile('kind-e2e');
    const { output, began, finish, history } = recording(`cp ${made} "$(mktemp)"`, '--kubeconfig', '/nowhere');
    await began();
    await expect.poll(() => history('kind-e2e', here.namespace), SOON).toEqual(['ADDED']);

    for (const round of ['first', 'second']) {
      const uninstall = installCrds(here, [crd('record.flaketrace.test', 'Gadget')]);
      here.create({ apiVersion: 'record.flaketrace.test/v1', kind: 'Gadget', metadata: { name: round } });
      await expect.poll(() => history('kind-e2e', round), SOON).toEqual(['ADDED']);
      here.patch(`gadget/${round}`, { spec: { size: 2 } });
      uninstall();
      await expect.poll(() => history('kind-e2e', round), SOON).toEqual(['ADDED', 'MODIFIED', 'DELETED']);
    }

    const server = await secondCluster('workload');
    const there = newNamespace(server.kubeconfig);
    await server.kill();
    const kubeconfig = kubeconfigText('workload', server.port);
    here.create(kubeconfigSecret('workload', kubeconfig));
    await server.start();
    there.create(configMap('inside'));
    await expect.poll(() => history('workload', 'inside'), SOON).toEqual(['ADDED']);
    await server.kill();
    here.kubectl('delete', 'secret/workload-kubeconfig');

    const { code, stderr } = await finish();
    expect([code, stderr.match(/recording \S+/g)]).toEqual([1, ['recording kind-e2e', 'recording workload']]);
    const text = allTextIn(output);
    for (const secret of [btoa(kubeconfig), JSON.parse(kubeconfig).users[0].user.token])
      expect(text.includes(secret)).toBe(false);
  });
});
