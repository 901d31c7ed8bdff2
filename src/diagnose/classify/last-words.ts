import { badArgument, containerPanic, oomKilled, permissionDenied, portInUse } from '../causes/container.ts';
import { controllerDown } from '../causes/controller.ts';
import { connectionsExhausted, dependencyAuth, dependencyUnreachable, readOnly } from '../causes/dependency.ts';
import { dnsBroken } from '../causes/service.ts';
import type { CauseKind } from '../rule.ts';

/** `port` is the usual one of the server that words its refusal so. */
export type Sign = { kind: CauseKind; pattern: RegExp; port?: number };

const [MYSQL, POSTGRES, REDIS, MONGO, AMQP, SQL_SERVER] = [3306, 5432, 6379, 27017, 5672, 1433];

/** What a server answers. Each is literal text, so that whole logs can be searched for it. */
const REFUSALS: [CauseKind, number, ...string[]][] = [
  [connectionsExhausted, MYSQL, 'Too many connections', 'max_user_connections'],
  [
    connectionsExhausted,
    POSTGRES,
    'too many clients already',
    'remaining connection slots are reserved',
    'too many connections for',
  ],
  [connectionsExhausted, REDIS, 'max number of clients reached'],
  [readOnly, MYSQL, '-read-only option so it cannot execute'],
  [readOnly, POSTGRES, 'in a read-only transaction'],
  [readOnly, REDIS, 'against a read only '],
  [readOnly, MONGO, 'NotWritablePrimary'],
  [dependencyAuth, MYSQL, 'Access denied for user'],
  [dependencyAuth, POSTGRES, 'password authentication failed'],
  [dependencyAuth, REDIS, 'WRONGPASS', 'NOAUTH '],
  [dependencyAuth, MONGO, 'AuthenticationFailed)', 'MongoServerError: Authentication failed'],
  [dependencyAuth, AMQP, 'ACCESS_REFUSED', 'Reason: "username or password not allowed'],
  [dependencyAuth, SQL_SERVER, 'Login failed for user'],
];

export const REFUSAL_TEXTS: readonly string[] = REFUSALS.flatMap(([, , ...texts]) => texts);

export const LOOKUP_TEXTS: readonly string[] = [
  'no such host',
  ': lookup ',
  'UnknownHostException',
  'ENOTFOUND',
  'EAI_AGAIN',
  'Name or service not known',
  'Name does not resolve',
  'failure in name resolution',
  'ould not resolve host',
  'host not found in upstream',
  'DNS resolution failed',
  'bad address ',
  ': NXDOMAIN',
  "can't resolve '",
];

const anyOf = (texts: readonly string[]): RegExp => new RegExp(texts.map((text) => text.replace(')', '\\)')).join('|'));

export const PORT_IN_USE = /address already in use|EADDRINUSE|port \d+ (?:was|is) already in use/i;

/** The more telling first: `panic: dial tcp …: connection refused` is about the connection. */
const signs = (): Sign[] => [
  ...REFUSALS.map(([kind, port, ...texts]) => ({ kind, port, pattern: anyOf(texts) })),
  { kind: portInUse, pattern: PORT_IN_USE },
  { kind: dnsBroken, pattern: anyOf(LOOKUP_TEXTS) },
  { kind: controllerDown, pattern: /leader ?election lost/i },
  { kind: oomKilled, pattern: /was OOM-killed|java\.lang\.OutOfMemoryError|JavaScript heap out of memory/ },
  {
    kind: badArgument,
    pattern:
      /unknown (?:shorthand )?(?:flag|option|command)|flag provided but not defined|flag needs an argument|required flag\(s\)|unrecognized (?:option|arguments?)|(?:invalid|illegal) option|no such option|invalid (?:argument|value) "[^"]{0,200}" for |executable file not found|exec: "[^"]{1,200}": stat |^exec \S+: no such file|^\S*sh: (?:(?:line )?\d+: )?\S+ (?:command )?not found/i,
  },
  {
    kind: permissionDenied,
    pattern:
      /permission denied|operation not permitted|read-only file system|\bEACCES\b|AccessDeniedException: \/|has runAsNonRoot/i,
  },
  { kind: dependencyUnreachable, port: MYSQL, pattern: /Communications link failure|Can't connect to MySQL server/ },
  {
    kind: dependencyUnreachable,
    pattern:
      /connection refused|ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|no route to host|dial tcp \S+ i\/o timeout|connect(?:ion)? timed out|could not connect to/i,
  },
  { kind: containerPanic, pattern: /^panic: |^fatal error: |Observed a panic|^thread '[^']*' panicked/ },
];

/** Frames of the `mysql` driver for Node.js: the server answered the login with an error, or never answered. */
export const DRIVER_FRAMES: Record<string, Sign> = {
  'Handshake.ErrorPacket': { kind: dependencyAuth, port: MYSQL, pattern: /Handshake/ },
  'Protocol.handleNetworkError': { kind: dependencyUnreachable, port: MYSQL, pattern: /handleNetworkError/ },
};

let compiled: Sign[] | undefined;

/** What one line of a container's output says went wrong. */
export function signIn(text: string): Sign | undefined {
  compiled ??= signs();
  return compiled.find(({ pattern }) => pattern.test(text));
}

/** The name in a failed lookup, in the words of Go, Java, Node.js, curl, nginx, gRPC, MySQL or BusyBox. */
export function hostLookedUp(text: string): string | undefined {
  const before =
    /(?:lookup|UnknownHostException:|ENOTFOUND|EAI_AGAIN|resolve host:|in upstream|resolution failed for|server on|bad address|can't find|can't resolve) \\?["']?([a-z\d][\w.-]*)/;
  return before.exec(text)?.[1]?.replace(/\.$/, '');
}
