// The registry is a stand-in that follows the OCI distribution and Docker token specifications.
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { checkImages } from '../../../src/live/check-images.ts';
import { formatPlatform, parsePlatform } from '../../../src/live/images/platform.ts';
import { locate } from '../../../src/live/images/registry.ts';
import { expandBraces } from '../../../src/live/images/wanted.ts';
import { scratch } from '../scratch.js';
import { serve } from '../serve.js';

const CONFIG = `sha256:${'c'.repeat(64)}`;
const windows = (version) => ({ os: 'windows', architecture: 'amd64', 'os.version': version });
const index = (...platforms) => ({ manifests: platforms.map((platform) => ({ platform })) });
const CONTENT = {
  'pause/manifests/3.10.1': index({ os: 'linux', architecture: 'arm64' }, windows('10.0.20348.2700'), {
    os: 'unknown',
    architecture: 'unknown',
  }),
  'pause/manifests/3.10.2': index({ os: 'linux', architecture: 'arm64' }),
  'pause/manifests/3.10.1-windows-ltsc2022-amd64': { config: { digest: CONFIG } },
  [`pause/blobs/${CONFIG}`]: windows('10.0.20348.1'),
  'private/manifests/v1': index(),
};
const LOGIN = btoa('me:secret');

async function registry(scheme = 'Bearer') {
  const served = await serve(({ url, headers: { authorization }, body }) => {
    const isKnown = authorization === `Basic ${LOGIN}` || body.includes('refresh_token=refresh');
    if (url.pathname === '/token') return [200, { token: isKnown ? 'member' : 'guest' }];
    const path = url.pathname.slice('/v2/'.length);
    if (path.startsWith('busy/')) return [429, {}, { 'retry-after': '3600' }];
    const allowed = ['Bearer member', `Basic ${LOGIN}`, ...(path.startsWith('private/') ? [] : ['Bearer guest'])];
    const challenge = `${scheme} realm="http://${served.host}/token",service="stand-in"`;
    if (!allowed.includes(authorization)) return [401, {}, { 'www-authenticate': challenge }];
    return CONTENT[path] ? [200, CONTENT[path]] : [404];
  });
  return served;
}

const statuses = async (options) => (await checkImages(options)).images.map(({ status }) => status);

beforeEach(() => {
  vi.stubEnv('DOCKER_CONFIG', scratch());
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '*');
});
afterEach(() => vi.unstubAllEnvs());

test('tells a missing tag from a private image and a rate limit, with one token a repository and no GET', async () => {
  const { host, requests } = await registry();
  const images = ['pause:3.10.1', 'pause:9', 'private:v1', 'busy:v1', 'pause:$TAG'].map((name) => `${host}/${name}`);
  expect(await statuses({ images })).toEqual(['ok', 'missing', 'denied', 'unknown', 'invalid']);
  expect(
    requests
      .filter(({ method }) => method === 'GET')
      .map(({ url }) => url.searchParams.get('scope'))
      .sort(),
  ).toEqual(['repository:pause:pull', 'repository:private:pull']);
});

test('checks platforms, and Windows by its build', async () => {
  const { host } = await registry();
  const check = async (...platforms) => (await checkImages({ images: [`${host}/pause:3.10.1`], platforms })).images[0];
  expect((await check('linux/arm64/v8', 'windows/amd64:ltsc2022', 'windows/amd64:10.0.20348.9')).status).toBe('ok');
  expect((await check('linux/arm64,windows/amd64:ltsc2019')).problem).toBe(
    'has no windows/amd64:10.0.17763; it has linux/arm64, windows/amd64:10.0.20348.2700',
  );
});

test('finds the derived tag that was never published', async () => {
  const { host } = await registry();
  const images = [`${host}/pause:3.10.1`, `${host}/pause:3.10.2`];
  const result = await checkImages({ images, suffixes: ['', '-windows-ltsc2022-amd64=windows/amd64:ltsc2022'] });
  expect(result.ok).toBe(false);
  expect(result.images.filter(({ problem }) => problem)).toMatchObject([
    { image: `${host}/pause:3.10.2-windows-ltsc2022-amd64`, status: 'missing' },
  ]);
});

describe("Docker's config", () => {
  test.each([
    ['a login', 'Bearer', (host) => ({ auths: { [`https://${host}/v1/`]: { auth: LOGIN } } }), 'ok'],
    [
      'a login, without tokens',
      'Basic',
      (host) => ({ auths: { [host]: { username: 'me', password: 'secret' } } }),
      'ok',
    ],
    ['an identity token', 'Bearer', (host) => ({ auths: { [host]: { identitytoken: 'refresh' } } }), 'ok'],
    ['a credential helper', 'Bearer', (host) => ({ credHelpers: { [host]: 'test' } }), 'ok'],
    ['a missing helper', 'Bearer', () => ({ credsStore: 'uninstalled' }), 'denied'],
    ["another registry's login", 'Bearer', () => ({ auths: { 'other.test': { auth: LOGIN } } }), 'denied'],
  ])('%s', async (_, scheme, config, expected) => {
    const { host } = await registry(scheme);
    const helper = `#!/bin/sh\necho '{"Username":"me","Secret":"secret"}'\n`;
    const folder = scratch({ 'config.json': config(host), 'docker-credential-test': helper });
    chmodSync(join(folder, 'docker-credential-test'), 0o755);
    vi.stubEnv('DOCKER_CONFIG', folder);
    vi.stubEnv('PATH', `${folder}${delimiter}${process.env.PATH}`);
    expect(await statuses({ images: [`${host}/private:v1`] })).toEqual([expected]);
  });
});

describe('manifests', () => {
  const manifest = (host) => `kind: CronJob
spec:
  template:
    nodeSelector: {kubernetes.io/os: windows}
    initContainers:
    - image: ${host}/pause:3.10.2
    containers:
    - {image: "local:dev", imagePullPolicy: Never}
---
kind: ConfigMap
data:
  cni.yaml: |
    containers:
    - image: ${host}/pause:3.10.1
`;

  test.each([
    ['as written', (text) => text],
    ['from Windows', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ])('finds images at any depth, with their line and platform: %s', async (_, save) => {
    const { host } = await registry();
    const folder = scratch({ 'all.yaml': save(manifest(host)), 'README.md': '{{' });
    expect((await checkImages({ manifests: [folder] })).images).toMatchObject([
      { image: `${host}/pause:3.10.2`, status: 'missing-platform', usedBy: [`${folder}/all.yaml:6`] },
      { image: `${host}/pause:3.10.1`, status: 'ok', usedBy: [`${folder}/all.yaml:12`] },
    ]);
  });

  test('does not pass for want of images, or on a file that it cannot read', async () => {
    const check = (text) => checkImages({ manifests: [scratch({ 'a.yaml': text })] });
    await expect(check('kind: Service')).rejects.toThrow('No image is named');
    await expect(check('a: [\nb: }')).rejects.toThrow('Cannot read');
  });
});

test.each([
  ['busybox', 'registry-1.docker.io library/busybox latest'],
  ['docker.io/kindest/kindnetd:v1', 'registry-1.docker.io kindest/kindnetd v1'],
  [`localhost:5000/a/b:v1@${CONFIG}`, `localhost:5000 a/b ${CONFIG}`],
  ['Busybox', ''],
  ['a.test/../b', ''],
])('%s is at "%s"', (image, place) => {
  expect(Object.values(locate(image) ?? {}).join(' ')).toBe(place);
});

test('platforms and braces parse back to what made them', () => {
  const word = fc.stringMatching(/^[a-z]{1,5}$/);
  const property = fc.property(
    fc.array(word, { minLength: 1, maxLength: 3 }),
    fc.array(word, { minLength: 1, maxLength: 3 }),
    (a, b) => {
      expect(formatPlatform(parsePlatform(a.join('/')))).toBe(a.join('/'));
      expect(expandBraces(`-{${a}}.{${b}}`)).toEqual(a.flatMap((first) => b.map((second) => `-${first}.${second}`)));
    },
  );
  fc.assert(property, { seed: 1 });
});
