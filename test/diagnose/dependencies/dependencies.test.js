import { describe, expect, it } from 'vitest';
import { listensOn, looping, pod, podLog, service, waitedFor } from '../../support/constructed-workloads.js';

const given = (name, value, options) => pod('web', { container: { env: [{ name, value }] }, ...options });
const database = (app) => pod(app, { container: listensOn(5432) });
const crashing = pod('web', { state: looping(1, { from: 290, to: 299 }) });
const thrice = (text) => [text, text, text];
const clusterFault = ({ cause }) => (cause?.startsWith('test/') ? undefined : cause);
const READ_ONLY = 'ERROR: cannot execute INSERT in a read-only transaction';

describe('an address', () => {
  const cart = [service('cart'), pod('cart')];

  it.each([
    ['CART_ADDR', 'carts:80', 'service/unknown-address'],
    ['CART_ADDR', 'basket:80', 'service/unknown-address'],
    ['BACKEND_URL', 'http://cart.shop.svc.cluster.local:81/v1', 'service/unknown-address'],
    ['CART_ADDR', 'cart:80', undefined],
    ['CART_ADDR', 'cart.example.com:443', undefined],
    ['TRACING_ADDR', 'collector:4317', undefined],
  ])('%s=%s', async (name, value, cause) => {
    expect(clusterFault(await waitedFor([given(name, value), ...cart]))).toBe(cause);
  });

  it('is wrong if its lookup fails and no Service has it', async () => {
    const found = await waitedFor(
      [crashing, ...cart],
      podLog(crashing, ['dial tcp: lookup mail on 10.96.0.10:53: no such host']),
    );
    expect(found.summary).toBe('web calls mail, and no Service has that name.');
  });
});

describe('a failed lookup', () => {
  const TIMEOUT = 'dial tcp: lookup cart on 10.9.9.9:53: read udp 10.0.0.5:4->10.9.9.9:53: i/o timeout';

  it("blames the Pod's own resolver", async () => {
    const web = pod('web', {
      state: looping(1, { from: 290, to: 299 }),
      spec: { dnsPolicy: 'None', dnsConfig: { nameservers: ['10.9.9.9'] } },
    });
    expect((await waitedFor([web], podLog(web, [TIMEOUT]))).summary).toBe(
      'web cannot resolve cart: it has dnsPolicy None, with the name server 10.9.9.9.',
    );
  });

  it('leads to cluster DNS when that is down', async () => {
    const dns = pod('kube-system/coredns', {
      state: looping(137, { reason: 'OOMKilled' }),
      labels: { 'k8s-app': 'kube-dns' },
    });
    expect((await waitedFor([crashing, dns], podLog(crashing, [TIMEOUT]))).blamed).toBe('Pod/coredns-5d9c-x7k2p');
  });
});

describe("the frames of Node.js's mysql driver", () => {
  const after = (error, frame) =>
    waitedFor(
      [crashing],
      podLog(crashing, [error, `    at ${frame} (/app/node_modules/mysql/lib/protocol/Protocol.js:123:18)`]),
    );
  const DROPPED = "TypeError: Cannot read properties of null (reading 'query')";

  it.each([
    ['Handshake.ErrorPacket', 'dependency/auth'],
    ['Protocol.handleNetworkError', 'dependency/unreachable'],
  ])('%s stands in for an error that the program dropped', async (frame, cause) => {
    expect(await after(DROPPED, frame)).toMatchObject({ cause, confidence: 'likely' });
  });

  it.each([
    ['Error: ER_CON_COUNT_ERROR: Too many connections', 'Handshake.ErrorPacket', 'dependency/connections-exhausted'],
    ["Error: ER_BAD_DB_ERROR: Unknown database 'shop'", 'Handshake.ErrorPacket', 'container/crashed'],
    [DROPPED, 'Query.ErrorPacket', 'container/crashed'],
  ])('are no refused login with %s at %s', async (error, frame, cause) => {
    expect((await after(error, frame)).cause).toBe(cause);
  });
});

describe("a server's own wording", () => {
  it.each([
    ['The MySQL server is running with the --super-read-only option so it cannot execute this statement', 'read-only'],
    ["READONLY You can't write against a read only replica.", 'read-only'],
    ['(NotWritablePrimary) not primary', 'read-only'],
    ['FATAL: remaining connection slots are reserved for roles with the SUPERUSER attribute', 'connections-exhausted'],
    ['FATAL: too many connections for role "web"', 'connections-exhausted'],
    ['ERR max number of clients reached', 'connections-exhausted'],
    ['(AuthenticationFailed) Authentication failed.', 'auth'],
    ['ACCESS_REFUSED - Login was refused using authentication mechanism PLAIN', 'auth'],
    ['Exception (403) Reason: "username or password not allowed"', 'auth'],
    ["mssql: login error: Login failed for user 'web'", 'auth'],
  ])('%s', async (text, code) => {
    expect((await waitedFor([crashing], podLog(crashing, [text]))).cause).toBe(`dependency/${code}`);
  });

  it('is not read into another option of MySQL', async () => {
    const text = 'The MySQL server is running with the --secure-file-priv option so it cannot execute this statement';
    expect((await waitedFor([crashing], podLog(crashing, [text]))).cause).toBe('container/crashed');
  });
});

describe('a refusal by a database', () => {
  const web = pod('web');

  it('blames the client for its login, and the server for its limit', async () => {
    const says = (text) => waitedFor([crashing, database('db')], podLog(crashing, [text]));
    expect(await says('FATAL: password authentication failed for user "web"')).toMatchObject({
      cause: 'dependency/auth',
      blamed: 'Pod/web-5d9c-x7k2p',
    });
    expect(await says('FATAL: sorry, too many clients already')).toMatchObject({
      cause: 'dependency/connections-exhausted',
      blamed: 'Pod/db-5d9c-x7k2p',
    });
  });

  it('finds the server by the address that the client is given', async () => {
    const client = given('DB_HOST', 'orders');
    const objects = [client, database('audit'), database('orders'), service('orders', [{ port: 5432 }])];
    expect(await waitedFor(objects, podLog(client, thrice(READ_ONLY)))).toMatchObject({
      cause: 'dependency/read-only',
      confidence: 'proven',
      blamed: 'Pod/orders-5d9c-x7k2p',
    });
  });

  it('gives only a lead when either of two servers may be the one', async () => {
    const found = await waitedFor([web, database('audit'), database('orders')], podLog(web, thrice(READ_ONLY)));
    expect(found.diagnoses.find(({ code }) => code === 'dependency/read-only').confidence).toBe('possible');
  });

  it('ignores one that cleared, and the logins that a server refuses', async () => {
    const cleared = [...thrice(READ_ONLY), ...Array(120).fill('served')];
    expect(clusterFault(await waitedFor([web, database('db')], podLog(web, cleared)))).toBeUndefined();
    const refusals = thrice('FATAL: password authentication failed for user "guest"');
    expect(clusterFault(await waitedFor([database('db')], podLog(database('db'), refusals)))).toBeUndefined();
  });

  it('leads from a refused connection to the server that is down', async () => {
    const server = pod('db', { state: looping(137, { reason: 'OOMKilled' }) });
    const found = await waitedFor(
      [crashing, service('db'), server],
      podLog(crashing, ['dial tcp 10.96.0.20:80: connect: connection refused']),
    );
    expect(found).toMatchObject({ cause: 'container/oom-killed', blamed: 'Pod/db-5d9c-x7k2p' });
  });
});
