// As much of the OCI distribution API as it takes to read a manifest.

import { parseImageName } from '../../formats/image-name.ts';
import { memoised } from '../../formats/memoised.ts';
import type { Http, Request } from '../../sources/http/http.ts';
import { HttpError, statusError } from '../../sources/http/retry.ts';
import type { Login } from './docker-config.ts';
import { DOCKER_HUB } from './docker-config.ts';
import type { Platform } from './platform.ts';

export type Location = { host: string; repository: string; reference: string };

type Described = { os?: string; architecture?: string; variant?: string; 'os.version'?: string };
type Manifest = Described & { manifests?: { platform?: Described }[]; config?: { digest: string } };

const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$/;
const HOST = /^(?:[a-z\d][a-z\d.-]*|\[[a-f\d:]+\])(?::\d{1,5})?$/i;
const REPOSITORY = /^[a-z\d](?:[a-z\d._-]|\/(?=[a-z\d]))*$/;
const REFERENCE = /^(?:\w[\w.-]{0,127}|[a-z\d]+:[a-f\d]{32,})$/;

/** Undefined for text that no runtime would take as an image. */
export function locate(image: string): Location | undefined {
  const { repository: name, tag, digest } = parseImageName(image);
  const [first = '', ...rest] = name.split('/');
  const hasHost = rest.length > 0 && (/[.:]/.test(first) || first === 'localhost');
  const [host, repository] = hasHost
    ? [first, rest.join('/')]
    : [DOCKER_HUB, rest.length > 0 ? name : `library/${name}`];
  const reference = digest ?? tag ?? '';
  const isValid =
    HOST.test(host) && URL.canParse(`https://${host}`) && REPOSITORY.test(repository) && REFERENCE.test(reference);
  return isValid ? { host, repository, reference } : undefined;
}

const platformOf = ({ os = 'linux', architecture, variant, 'os.version': version }: Described): Platform => ({
  os,
  architecture,
  variant,
  version,
});

export class Registries {
  readonly #http: Http;
  readonly #loginFor: (host: string) => Promise<Login | undefined>;
  readonly #authorizations = new Map<string, Promise<string | undefined>>();

  constructor(http: Http, loginFor: (host: string) => Promise<Login | undefined>) {
    this.#http = http;
    this.#loginFor = memoised(loginFor);
  }

  /** Throws an `HttpError` unless the image exists. Docker Hub does not count a HEAD against its rate limit. */
  async confirm(location: Location): Promise<void> {
    await this.#ask(location, `manifests/${location.reference}`, 'HEAD');
  }

  async platforms(location: Location): Promise<Platform[]> {
    const manifest = await this.#json(location, `manifests/${location.reference}`);
    // An index also lists signatures and attestations, as the platform `unknown`.
    const listed = manifest.manifests?.flatMap(({ platform }) =>
      platform && platform.os !== 'unknown' ? platform : [],
    );
    if (listed) return listed.map(platformOf);
    const { digest = '' } = manifest.config ?? {};
    return [platformOf(REFERENCE.test(digest) ? await this.#json(location, `blobs/${digest}`) : manifest)];
  }

  async #json(location: Location, path: string): Promise<Manifest> {
    const body = await (await this.#ask(location, path, 'GET')).json().catch(() => undefined);
    if (!body) throw new HttpError(`${location.host} did not answer in JSON`);
    return body as Manifest;
  }

  /** As with Docker, a registry on this machine may do without TLS. */
  readonly #originOf = memoised(async (host: string): Promise<string> => {
    if (!LOOPBACK.test(host)) return `https://${host}`;
    const plain = await this.#http.fetch(`http://${host}/v2/`, { method: 'OPTIONS' }).catch(() => undefined);
    return `${plain && plain.status !== 400 ? 'http' : 'https'}://${host}`;
  });

  async #ask({ host, repository }: Location, path: string, method: string): Promise<Response> {
    const url = new URL(`/v2/${repository}/${path}`, await this.#originOf(host));
    const key = `${host}/${repository}`;
    const send = async (): Promise<Response> =>
      this.#http.fetch(url, {
        method,
        headers: { accept: MANIFEST_TYPES, authorization: await this.#authorizations.get(key) },
      });
    const wasAnonymous = !this.#authorizations.has(key);
    let response = await send();
    // A challenge from wherever a redirect led is not the registry's, and gets none of its credentials.
    if (response.status === 401 && wasAnonymous) {
      const challenge = response.headers.get('www-authenticate') ?? '';
      const login = new URL(response.url).origin === url.origin ? await this.#loginFor(host) : undefined;
      if (!this.#authorizations.has(key))
        this.#authorizations.set(key, this.#authorize(url, challenge, repository, login));
      response = await send();
    }
    if (!response.ok) throw statusError(url, response.status, Object.fromEntries(response.headers));
    return response;
  }

  async #authorize(
    from: URL,
    challenge: string,
    repository: string,
    login: Login | undefined,
  ): Promise<string | undefined> {
    const authorization = login && 'basic' in login ? `Basic ${login.basic}` : undefined;
    if (!/^bearer /i.test(challenge)) return authorization;
    const parameter = (name: string): string => new RegExp(`[ ,]${name}="?([^",]*)`, 'i').exec(challenge)?.[1] ?? '';
    const realm = URL.canParse(parameter('realm')) ? new URL(parameter('realm')) : undefined;
    if (!realm || (realm.protocol !== 'https:' && realm.protocol !== from.protocol)) {
      throw new HttpError(`${from.host} names a token service that is not HTTPS`);
    }
    const query = new URLSearchParams({ service: parameter('service'), scope: `repository:${repository}:pull` });
    let request: Request = { headers: { authorization } };
    if (login && 'refreshToken' in login) {
      const grant = new URLSearchParams({
        grant_type: 'refresh_token',
        refresh_token: login.refreshToken,
        client_id: 'flaketrace',
      });
      request = {
        method: 'POST',
        headers: { 'content-type': 'application/x-www-form-urlencoded' },
        body: `${query}&${grant}`,
      };
    } else {
      for (const [name, value] of query) realm.searchParams.set(name, value);
    }
    const response = await this.#http.fetch(realm, request);
    // A 404 from here says nothing about the image.
    if (!response.ok) throw statusError(realm, response.status === 404 ? 403 : response.status, {});
    const answer = (await response.json().catch(() => ({}))) as { token?: string; access_token?: string };
    return `Bearer ${answer.token ?? answer.access_token}`;
  }
}
