// Against a scripted stand-in. test/cluster/ has the same faults on a real API server.
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../../../src/live/api/client.ts';
import { discover, findKind } from '../../../src/live/api/kinds.ts';
import { watch } from '../../../src/live/api/watch.ts';
import { serve } from '../serve.js';

const PODS = { group: '', version: 'v1', kind: 'Pod', plural: 'pods', namespaced: true, shortNames: ['po'] };
const pod = (name, resourceVersion, uid = name) => ({ metadata: { name, uid, resourceVersion } });
const page = (resourceVersion, items, next) => () => [200, { metadata: { resourceVersion, continue: next }, items }];
const lines = (...notices) => notices.map(([type, object]) => `${JSON.stringify({ type, object })}\n`).join('');
const stream = (text) => (response) => void response.end(text);

function clientOf(host) {
  const client = new Client({
    cluster: { name: 'stand-in', server: `http://${host}` },
    user: { token: 'abc' },
    namespace: 'default',
  });
  onTestFinished(() => client.close());
  return client;
}

/** Answers each request with the next step, and gives what was reported by the time that they ran out. */
async function play(...steps) {
  const changes = [];
  const { host, requests } = await serve((_, response) =>
    steps.length > 0 ? steps.shift()(response) : client.close(),
  );
  const client = clientOf(host);
  const onChange = (type, { metadata }) => changes.push(`${type} ${metadata.name}@${metadata.resourceVersion}`);
  await watch(client, PODS, {}, { onChange, onCurrent() {}, onError() {}, longestBackoff: 20 });
  const asked = requests.map(
    ({ url }) => url.searchParams.get('resourceVersion') ?? url.searchParams.get('continue') ?? 'list',
  );
  return { changes, asked, requests };
}

test('resumes from the last change or bookmark, also after a line cut short', async () => {
  const { changes, asked, requests } = await play(
    page('5', [pod('a', '1')], 'more'),
    page('5', [pod('b', '2')]),
    stream(`${lines(['MODIFIED', pod('a', '6')])}{"type":"MODI`),
    () => [503],
    stream(lines(['DELETED', pod('b', '7')], ['BOOKMARK', pod('', '9')])),
  );
  expect(changes).toEqual(['ADDED a@1', 'ADDED b@2', 'MODIFIED a@6', 'DELETED b@7']);
  expect(asked).toEqual(['list', 'more', '5', '6', '6', '9']);
  expect(requests.filter(({ method, headers }) => method !== 'GET' || headers.authorization)).toEqual([]);
});

test.each([
  ['in the stream', stream(lines(['ERROR', { code: 410, message: 'too old' }]))],
  ['as the status', () => [410, { message: 'too old' }]],
])('after 410 Gone %s, reports only the difference', async (_, gone) => {
  const { changes } = await play(
    page('5', [pod('same', '1'), pod('edited', '2'), pod('removed', '3'), pod('remade', '4')]),
    gone,
    page('20', [pod('same', '1'), pod('edited', '12'), pod('remade', '14', 'another'), pod('new', '15')]),
  );
  expect(changes.slice(4)).toEqual([
    'MODIFIED edited@12',
    'DELETED remade@4',
    'ADDED remade@14',
    'ADDED new@15',
    'DELETED removed@3',
  ]);
});

test('discovers the kinds of a server too old for aggregated discovery', async () => {
  const resource = (name, kind, verbs = ['list', 'watch']) => ({ name, kind, verbs, namespaced: true });
  const group = (name, ...versions) => ({
    name,
    preferredVersion: { version: versions.at(-1) },
    versions: versions.map((version) => ({ version })),
  });
  const answers = {
    '/api': { versions: ['v1'] },
    '/api/v1': {
      resources: [resource('pods', 'Pod'), resource('pods/status', 'Pod'), resource('bindings', 'Binding', ['create'])],
    },
    '/apis': { groups: [group('a.test', 'v1', 'v2'), group('down.test', 'v1')] },
    '/apis/a.test/v1': { resources: [resource('things', 'Thing'), resource('relics', 'Relic')] },
    '/apis/a.test/v2': { resources: [resource('things', 'Thing')] },
  };
  const { host } = await serve(({ url }) => (answers[url.pathname] ? [200, answers[url.pathname]] : [503]));
  const { kinds, unavailableGroups } = await discover(clientOf(host));
  expect(kinds.map(({ kind, version, hasStatus }) => [kind, version, hasStatus])).toEqual([
    ['Pod', 'v1', true],
    ['Thing', 'v2', false],
    ['Relic', 'v1', false],
  ]);
  expect(unavailableGroups).toEqual(['down.test']);
});

test("a shared name means Cluster API's kind, or must be spelled out", () => {
  const cluster = (group) => ({ ...PODS, group, kind: 'Cluster', plural: 'clusters', shortNames: [] });
  const rancher = [cluster('fleet.cattle.io'), cluster('management.cattle.io')];
  expect(findKind([...rancher, cluster('cluster.x-k8s.io')], 'Cluster').group).toBe('cluster.x-k8s.io');
  expect(findKind(rancher, 'clusters.v1.management.cattle.io')).toBe(rancher[1]);
  expect(() => findKind(rancher, 'cluster')).toThrow('clusters.fleet.cattle.io or clusters.management.cattle.io');
});

test('after an interruption, it is not current until the missed changes have come', async () => {
  const log = [];
  const replay = (response) => {
    response.flushHeaders();
    setTimeout(() => response.write(lines(['MODIFIED', pod('a', '6')])), 20);
  };
  const steps = [page('5', []), () => [503], replay];
  const client = clientOf((await serve((_, response) => steps.shift()(response))).host);
  const onCurrent = () => log.push('current') > 1 && client.close();
  await watch(client, PODS, {}, { onChange: (type) => log.push(type), onCurrent, onError: () => log.push('error') });
  expect(log).toEqual(['current', 'error', 'MODIFIED', 'current']);
});
