import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { inlineAccess, loadAccess } from '../../../src/live/api/kubeconfig.ts';
import { InputError } from '../../../src/sources/input-error.ts';
import { scratch } from '../scratch.js';

const config = (name, { user = { token: 'abc' }, cluster, context, current = name } = {}) => ({
  'current-context': current,
  contexts: [{ name, context: { cluster: name, user: name, ...context } }],
  clusters: [{ name, cluster: { server: `https://${name}.test`, ...cluster } }],
  users: [{ name, user }],
});

afterEach(() => vi.unstubAllEnvs());

describe("the user's kubeconfig", () => {
  test('files merge as in kubectl: the first wins, and missing or empty ones are passed over', () => {
    const shadowed = config('a', { cluster: { server: 'https://shadowed.test' } });
    const folder = scratch({ empty: '', a: config('a', { context: { namespace: 'team' } }), b: config('b'), shadowed });
    vi.stubEnv(
      'KUBECONFIG',
      ['missing', 'empty', 'a', 'b', 'shadowed'].map((name) => join(folder, name)).join(delimiter),
    );
    expect(loadAccess({})).toMatchObject({ cluster: { server: 'https://a.test' }, namespace: 'team' });
    expect(loadAccess({ context: 'b' })).toMatchObject({ cluster: { server: 'https://b.test' }, namespace: 'default' });
    expect(loadAccess({ namespace: 'mine' }).namespace).toBe('mine');
    expect(() => loadAccess({ context: 'c' })).toThrow('no context "c". It has: a, b');
  });

  test('paths are relative to the file', () => {
    const user = { 'client-key': 'keys/me.key', tokenFile: 'token' };
    const folder = scratch({ config: config('a', { user, cluster: { 'certificate-authority': 'ca.crt' } }) });
    expect(loadAccess({ kubeconfig: join(folder, 'config') })).toMatchObject({
      cluster: { caFile: join(folder, 'ca.crt') },
      user: { keyFile: join(folder, 'keys/me.key'), authProvider: { config: { tokenFile: join(folder, 'token') } } },
    });
  });

  test('with none, it says so and does not try localhost', () => {
    vi.stubEnv('KUBECONFIG', join(scratch(), 'none'));
    vi.stubEnv('KUBERNETES_SERVICE_HOST', '');
    expect(() => loadAccess({})).toThrow(/There is no kubeconfig at .*none/);
  });

  test.each(['users:\n- user: {token: hunter2\n', 'users: hunter2', 'hunter2'])(
    'a damaged one is refused without quoting it',
    (text) => {
      const load = () => loadAccess({ kubeconfig: join(scratch({ config: text }), 'config') });
      expect(load).toThrow(InputError);
      expect(load).not.toThrow(/hunter2/);
    },
  );
});

describe('a kubeconfig from a Secret', () => {
  const inline = (parts) => inlineAccess(JSON.stringify(config('w', parts)));
  const LOCAL = [
    { exec: { command: 'aws' } },
    { 'auth-provider': { name: 'gcp', config: { 'cmd-path': 'gcloud' } } },
    { tokenFile: '/token' },
    { 'token-file': import.meta.filename },
    { 'client-certificate': '/me.crt', 'client-key': '/me.key' },
  ];

  test.each(LOCAL)('is refused if it needs %j', (user) => {
    expect(() => inline({ user })).toThrow('only inline credentials');
  });

  test.each(LOCAL)('loses %j beside a token', (user) => {
    expect(JSON.parse(JSON.stringify(inline({ user: { ...user, token: 'abc' } }).user))).toEqual({
      name: 'w',
      token: 'abc',
    });
  });

  test('is refused if its authority is a file', () => {
    expect(() => inline({ cluster: { 'certificate-authority': '/ca.crt' } })).toThrow('only inline credentials');
  });
});
