import { expect, test } from 'vitest';
import { proxyFor } from '../../../src/live/api/proxy.ts';

const PROXY = 'http://proxy.test:3128';

test.each([
  ['https://api.corp.test:6443', '', true],
  ['https://127.0.0.2:6443', '', false],
  ['https://localhost', '', false],
  ['https://[::1]:6443', '', false],
  ['https://api.corp.test', '*', false],
  ['https://api.corp.test', 'other.test, CORP.test', false],
  ['https://corp.test', '.corp.test', true],
  ['https://api.corp.test', '*.corp.test', false],
  ['https://notcorp.test', 'corp.test', true],
  ['https://api.corp.test', 'corp.test:443', false],
  ['https://api.corp.test:6443', 'corp.test:443', true],
  ['https://172.18.0.2:6443', '172.16.0.0/12', false],
  ['https://172.18.0.2:6443', '10.0.0.0/8,172.18.0.20,172.18.0.2/99', true],
  ['https://[fd00::2]:6443', 'fd00::/8', false],
  ['https://[fd00::2]:6443', '[fd00::2]:6443', false],
])('%s with NO_PROXY=%s goes through the proxy: %s', (server, NO_PROXY, isProxied) => {
  expect(proxyFor(server, { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(isProxied ? PROXY : undefined);
});

test('takes lower-case names, and a proxy without a scheme', () => {
  expect(proxyFor('https://api.corp.test', { https_proxy: 'proxy.test:3128' })).toBe(PROXY);
  expect(proxyFor('https://api.corp.test', {})).toBeUndefined();
});
