// Every dump here is constructed, in the layout that each tool's source shows.
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { loadRun } from '../../src/evidence/run.ts';
import { memorySource } from '../../src/sources/memory.ts';
import { isTrueCitation } from '../support/citations.js';
import { journal, klog, lines, object, yaml } from '../support/constructed-run.js';
import { crustTree } from '../support/constructed-systems.js';

const pod = object('Pod', 'shop/web', { metadata: { uid: 'p', resourceVersion: '1' }, status: { phase: 'Pending' } });
const node = object('Node', 'worker', { metadata: { uid: 'n' } });
const json = (value) => `${JSON.stringify(value, null, 4)}\n`;
const bare = ({ apiVersion, kind, ...rest }) => rest;
const listOf = (one) => ({ kind: `${one.kind}List`, apiVersion: 'v1', items: [bare(one)] });
const yamlList = (one) => yaml({ apiVersion: 'v1', items: [one], kind: `${one.kind}List` });
const LOG = lines('café', '{"looks":"like JSON"}', klog('E', 1, 'the needle'));
const framed = (container, text) =>
  `==== START logs for container ${container} of pod shop/web ====\n${text}==== END logs for container ${container} of pod shop/web ====\n`;
const FRAMES = framed('other', `${LOG}no last newline`) + framed('app', LOG);

const DUMPS = {
  'cluster-info dump': {
    'nodes.json': json(listOf(node)),
    'shop/pods.json': json(listOf(pod)),
    'shop/web/logs.txt': framed('app', LOG),
  },
  'cluster-info dump on stdout': {
    'dump.txt': json(listOf(node)) + json(listOf(pod)) + FRAMES + json({ kind: 'PodList', items: [] }),
  },
  'cluster-info dump on stdout as YAML': {
    dump: `${yamlList(node)}---\n${yamlList(pod)}${FRAMES}---\napiVersion: v1\nitems: []\nkind: PodList\n`,
  },
  'must-gather': {
    'image/cluster-scoped-resources/core/nodes/worker.yaml': yaml(node),
    'image/namespaces/shop/core/pods.yaml': yamlList(pod),
    'image/namespaces/shop/pods/web/web.yaml': yaml(pod),
    'image/namespaces/shop/pods/web/app/app/logs/current.log': LOG,
    'image/namespaces/shop/pods/web/app/app/logs/previous.log': '',
  },
  troubleshoot: {
    'cluster-resources/nodes.json': json([bare(node)]),
    'cluster-resources/pods/shop.json': json(listOf(pod)),
    'cluster-resources/pods-errors.json': json(['forbidden']),
    'cluster-resources/resources.json': json([{ kind: 'APIResourceList' }]),
    'cluster-resources/custom-resources/disks.example.com/shop.yaml': `- kind: Disk\n  metadata:\n    name: d\n  address: ***HIDDEN***:1\n`,
    'cluster-resources/pods/logs/shop/web/app.log': LOG,
  },
  Sonobuoy: {
    'meta/run.log': 'started',
    'servergroups.json': json({ kind: 'APIGroupList' }),
    'resources/cluster/core_v1_nodes.json': json([node]),
    'resources/ns/shop/core_v1_pods.json': json([pod]),
    'podlogs/shop/web/logs/app.txt': LOG,
  },
  'crust-gather': { ...crustTree('gather', [node, pod]), 'gather/namespaces/shop/v1/pod/web/app/current.log': LOG },
  'the Azure provider': {
    'clusters/w/resources/Node/worker.yaml': yaml(node),
    'clusters/w/resources/shop/Pod/web.yaml': yaml(pod),
    'clusters/w/shop/web/app.log': LOG,
  },
  'kind export logs, with kubectl get': {
    'all.yaml': yaml({ apiVersion: 'v1', items: [node, pod], kind: 'List' }),
    'kind-version.txt': 'kind v0.30.0',
    'worker/kubernetes-version.txt': 'v1.34.0',
    'worker/pods/shop_web_p/app/0.log': LOG,
  },
};

const each = (change) => (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => change(path, text)));
const SAVED_AS = {
  clean: (files) => files,
  'in a folder with spaces': each((path, text) => [`artifacts/my run (1)/${path}`, text]),
  CRLF: each((path, text) => [path, text.replaceAll('\n', '\r\n')]),
  'with a BOM': each((path, text) => [path, text && `\uFEFF${text}`]),
  'UTF-16': each((path, text) => [path, Buffer.from(`\uFEFF${text}`, 'utf16le')]),
  gzip: each((path, text) => [`${path}.gz`, gzipSync(text)]),
};

const load = (files) => loadRun(memorySource('run', files));

describe.each(Object.entries(DUMPS))('%s', (_, clean) => {
  test.each(Object.entries(SAVED_AS))('%s', async (_, save) => {
    const run = await load(save(clean));
    const { objects, logs } = run.at();
    const [found, ...copies] = await objects.list({ kind: 'Pod', namespace: 'shop' });
    const own = logs.files({ pod: 'web' }).filter(({ container = 'app' }) => container === 'app');
    const entries = await logs.search(own, { containing: 'needle' });
    await objects.list({});
    expect([found.field('status.phase').text, copies]).toEqual(['Pending', []]);
    expect((await objects.beside(found).get({ kind: 'Node', name: 'worker' }))?.name).toBe('worker');
    expect(entries.map(({ message }) => message)).toEqual(['the needle']);
    expect(run.warnings()).toEqual([]);
    for (const citation of [found.field('status.phase').cite(), entries[0].cite()]) {
      const path = citation.path.replace(/^artifacts\/my run \(1\)\/|\.gz$/g, '');
      expect(isTrueCitation(clean, { ...citation, path })).toBe(true);
    }
  });
});

const running = { ...pod, metadata: { ...pod.metadata, resourceVersion: '2' }, status: { phase: 'Running' } };
const watched = [pod, running].map((one, index) => ({ type: index ? 'MODIFIED' : 'ADDED', object: one }));
test.each([
  ['kubectl get -w -o json', [pod, running].map(json).join('')],
  ['kubectl get -w -o yaml', [pod, running].map(yaml).join('---\n')],
  ['--output-watch-events as JSON', lines(watched.map((one) => JSON.stringify(one)))],
  ['--output-watch-events as YAML', watched.map(({ type, object: one }) => yaml({ object: one, type })).join('---\n')],
])('a watch stream keeps every version and shows the last: %s', async (_, text) => {
  const { objects } = (await load({ 'saved.out': text })).at();
  const ref = { kind: 'Pod', namespace: 'shop', name: 'web' };
  expect((await objects.get(ref)).field('status.phase').text).toBe('Running');
  expect((await objects.versions(ref)).map(({ origin }) => origin.dump.stage)).toEqual(['stream', 'stream']);
});

const stamped = (text) => text.replace(/^(?=.)/gm, '2026-03-10T12:00:00.1234567Z ');
const reversed = (one) => Object.fromEntries(Object.entries(one).reverse());
test.each([
  ['a watch stream behind a CI prefix', stamped(lines(watched.map((one) => JSON.stringify(one))))],
  ['cluster-info dump behind a CI prefix', stamped(DUMPS['cluster-info dump on stdout']['dump.txt'])],
  ['a YAML List behind a CI prefix', stamped(yamlList(pod))],
  ['YAML in a Markdown fence', `\`\`\`yaml\n${yaml(pod)}\`\`\`\n`],
  ['JSON after its command', `$ kubectl get pod web -o json\n${json(pod)}`],
  ['JSON with its keys in another order', json(reversed(pod))],
])('%s', async (_, text) => {
  const run = await load({ saved: text });
  const [found] = await run.at().objects.list({ kind: 'Pod' });
  expect(isTrueCitation({ saved: text }, found.field('status.phase').cite())).toBe(true);
  expect(run.warnings()).toEqual([]);
});

test.each([
  [
    "Cluster API's earliest layout",
    { 'logs/capi/capi-1/manager.log': LOG },
    { of: 'pod', workload: 'capi', container: 'manager' },
  ],
  [
    'a renamed journal',
    { 'what is this': lines(journal('worker', 'kubelet', 1, 'up')) },
    { of: 'node', node: 'worker', unit: 'kubelet' },
  ],
  [
    "crust-gather's host logs",
    { ...crustTree('g', [node]), 'g/namespaces/default/v1/pod/worker/kubelet/current.log': LOG },
    { of: 'node', node: 'worker', unit: 'kubelet' },
  ],
  [
    "an AgentBaker subtest's node",
    { 'scenario-logs/Test_A/b/cse.log': LOG, 'scenario-logs/Test_A/b/azure.json': '{}' },
    { of: 'node', node: 'Test_A/b', unit: 'cse' },
  ],
])('whose log it is: %s', async (_, files, wanted) => {
  expect((await load(files)).at().logs.files()).toMatchObject([wanted]);
});

test('a run in a known layout is sorted without opening a file', async () => {
  const pods = Array.from({ length: 300 }, (_, index) => object('Pod', `shop/web-${index}`));
  const source = memorySource('run', crustTree('gather', pods));
  const opened = [];
  const read = (path) => {
    opened.push(path);
    return source.read(path);
  };
  await (await loadRun({ ...source, read })).at().objects.get({ kind: 'Pod', namespace: 'shop', name: 'web-7' });
  expect(opened).toEqual(['gather/namespaces/shop/v1/pod/web-7.yaml']);
});
