import { expect, test } from 'vitest';
import { isSecretFile } from '../../src/redact/files.ts';
import { isSecretField, redactObject } from '../../src/redact/objects.ts';

const APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const secret = (value) => ({
  kind: 'Secret',
  metadata: { name: 'db', annotations: { [APPLIED]: value, owner: 'me' } },
  data: { a: value },
  stringData: { b: value },
});

test('a Secret keeps its keys, alone or in a List', () => {
  expect(redactObject(secret('x'))).toEqual(secret('[redacted]'));
  expect(redactObject({ kind: 'List', items: [secret('x')] }).items).toEqual([secret('[redacted]')]);
  expect(redactObject({ kind: 'SecretList', items: [{ data: { a: 'x' } }] }).items[0].data.a).toBe('[redacted]');
});

test('a Pod loses only the values of secret variables', () => {
  const pod = (value) => ({
    kind: 'Pod',
    spec: {
      volumes: [{ secret: { secretName: 'web-cert' } }],
      containers: [
        {
          env: [
            { name: 'DB_PASSWORD', value },
            { name: 'DB_HOST', value: 'db:5432' },
            { name: 'API_TOKEN', valueFrom: { secretKeyRef: { name: 'api', key: 'token' } } },
          ],
        },
      ],
    },
  });
  expect(redactObject(pod('swordfish'))).toEqual(pod('[redacted]'));
  const isSecret = (index) => isSecretField('Pod', ['spec', 'containers', 0, 'env', index, 'value'], pod('swordfish'));
  expect([isSecret(0), isSecret(1)]).toEqual([true, false]);
});

test('a bootstrap config loses its tokens and file contents', () => {
  const config = (value) => ({
    kind: 'KubeadmConfig',
    spec: {
      files: [{ path: '/etc/a', content: value }],
      joinConfiguration: { discovery: { bootstrapToken: { token: value, apiServerEndpoint: 'a:6443' } } },
    },
  });
  expect(redactObject(config('x'))).toEqual(config('[redacted]'));
});

test.each([
  ['Secret', ['data', 'a'], true],
  ['Secret', ['metadata', 'name'], false],
  ['ConfigMap', ['data', 'a'], false],
  ['ConfigMap', ['data', 'db-password'], true],
  ['KubeadmControlPlane', ['spec', 'kubeadmConfigSpec', 'files', 0, 'content'], true],
  ['KubeadmConfig', ['spec', 'joinConfiguration', 'discovery', 'bootstrapToken', 'token'], true],
  ['Pod', ['spec', 'volumes', 0, 'secret'], false],
  ['Machine', ['spec', 'bootstrap', 'dataSecretName'], false],
])('%s %j is secret: %s', (kind, path, expected) => expect(isSecretField(kind, path)).toBe(expected));

test.each([
  ['scenario/sshkey', true],
  ['logs.zip/etc/kubernetes/azure.json', true],
  ['pki/ca.key', true],
  ['e2e-kubeconfig.yaml', true],
  ['admin.conf', true],
  ['resources/default/Secret/a-kubeconfig.yaml', false],
  ['kubelet.log', false],
  ['get-kubeconfig.log', false],
  ['pods/a-kubeconfig-writer/main.log', false],
])('the file %s is secret: %s', (path, expected) => expect(isSecretFile(path)).toBe(expected));

test.each([
  (value) => ({ kind: 'Pod', args: ['-password', value], login: ['docker', 'login', '-p', value] }),
  (value) => ({ kind: 'Pod', httpHeaders: [{ name: 'Authorization', value }] }),
  (value) => ({ kind: 'Object', manifest: { kind: 'Secret', data: { a: value } } }),
  (value) => ({ kind: 'MachineConfig', files: [{ contents: { inline: value } }] }),
  (value) => ({ kind: 'Route', spec: { tls: { key: value } } }),
  (value) => ({ kind: 'Database', spec: { password: { value } } }),
  (value) => ({
    kind: 'KubeadmConfig',
    metadata: { annotations: { [APPLIED]: JSON.stringify({ ignition: { additionalConfig: value } }) } },
  }),
])('a value is secret by its place in %s', (objectWith) => {
  expect(redactObject(objectWith('swordfish'))).toEqual(objectWith('[redacted]'));
});

test('a secret need not be a string', () => {
  const object = { password: 1234, variables: [{ name: 'credentials', value: { key: 'Swordfish' } }] };
  expect(redactObject(object)).toEqual({
    password: '[redacted]',
    variables: [{ name: 'credentials', value: '[redacted]' }],
  });
});
