// The client library's own loader takes 0.4 s to import, refuses the duplicate names that kubectl merges, and falls
// back to localhost. So its parts are used one by one.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { Cluster, Context, User } from '@kubernetes/client-node/dist/config_types.js';
import { newClusters, newContexts, newUsers } from '@kubernetes/client-node/dist/config_types.js';
import { load } from 'js-yaml';
import { InputError } from '../../sources/input-error.ts';

/** Chooses a cluster as kubectl does. */
export type ClusterOptions = {
  /** By default the files in `KUBECONFIG`, then `~/.kube/config`, then the Pod's own service account. */
  kubeconfig?: string;
  context?: string;
  namespace?: string;
};

/** How to reach one cluster. */
export type Access = { cluster: Cluster; user: User; namespace: string };

type Kubeconfig = { clusters: Cluster[]; users: User[]; contexts: Context[]; current?: string };
type UserEntry = { user?: Record<string, unknown> } | null;
type Document = { clusters?: unknown; users?: UserEntry[]; contexts?: unknown; 'current-context'?: string };

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const INLINE_USER_KEYS = ['token', 'client-certificate-data', 'client-key-data', 'username', 'password'];

const tokenFileProvider = (tokenFile: string): unknown => ({ name: 'tokenFile', config: { tokenFile } });

/** `prepareUser` sees each user before the library does, because the library opens a `token-file` as it parses. */
function parse(text: string, prepareUser: (user: Record<string, unknown>) => Record<string, unknown>): Kubeconfig {
  const document = (text.trim() ? (load(text) ?? {}) : {}) as Document;
  const lenient = { onInvalidEntry: 'filter' } as const;
  const users = document.users?.map((entry) => ({ ...entry, user: prepareUser(entry?.user ?? {}) }));
  return {
    clusters: newClusters(document.clusters, lenient),
    users: newUsers(users, lenient),
    contexts: newContexts(document.contexts, lenient),
    current: document['current-context'],
  };
}

/** A parser's message goes on to quote the text, which holds credentials. */
const firstLine = (error: unknown): string => (error as Error).message.split('\n')[0] ?? '';

function readKubeconfig(file: string): Kubeconfig {
  const beside = (path: unknown): string | undefined =>
    typeof path === 'string' && path ? resolve(dirname(file), path) : undefined;
  try {
    const config = parse(readFileSync(file, 'utf8'), (user) => {
      const tokenFile = beside(user.tokenFile);
      const exec = user.exec as { command?: string } | undefined;
      return {
        ...user,
        'client-certificate': beside(user['client-certificate']),
        'client-key': beside(user['client-key']),
        ...(tokenFile && { 'auth-provider': tokenFileProvider(tokenFile) }),
        ...(exec?.command?.includes('/') && { exec: { ...exec, command: beside(exec.command) } }),
      };
    });
    return { ...config, clusters: config.clusters.map((cluster) => ({ ...cluster, caFile: beside(cluster.caFile) })) };
  } catch (error) {
    throw new InputError(`Cannot read the kubeconfig ${file}: ${firstLine(error)}`);
  }
}

/** Where several files define a name, the first wins. */
function choose(configs: Kubeconfig[], options: ClusterOptions): Access {
  const contexts = configs.flatMap((config) => config.contexts);
  const name = options.context || configs.find((config) => config.current)?.current;
  const context = contexts.find((candidate) => candidate.name === name);
  if (!context) {
    const known = contexts.map((candidate) => candidate.name).join(', ') || 'none';
    throw new InputError(`The kubeconfig has no ${name ? `context "${name}"` : 'current context'}. It has: ${known}.`);
  }
  const cluster = configs.flatMap((config) => config.clusters).find(({ name }) => name === context.cluster);
  if (!cluster || !URL.canParse(cluster.server)) {
    throw new InputError(`The kubeconfig has no server address for the cluster "${context.cluster}".`);
  }
  const user = configs.flatMap((config) => config.users).find(({ name }) => name === context.user);
  return { cluster, user: user ?? { name: '' }, namespace: options.namespace || context.namespace || 'default' };
}

function inCluster(options: ClusterOptions): Access | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
  if (!host || !existsSync(`${SERVICE_ACCOUNT}/token`)) return undefined;
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return {
    cluster: { name: 'in-cluster', server, caFile: `${SERVICE_ACCOUNT}/ca.crt`, skipTLSVerify: false },
    user: { name: 'service-account', authProvider: tokenFileProvider(`${SERVICE_ACCOUNT}/token`) },
    namespace: options.namespace || readFileSync(`${SERVICE_ACCOUNT}/namespace`, 'utf8').trim(),
  };
}

/** The cluster that kubectl would use with these options. */
export function loadAccess(options: ClusterOptions): Access {
  if (/[^a-z0-9-]/.test(options.namespace ?? ''))
    throw new InputError(`"${options.namespace}" is no namespace's name.`);
  if (options.kubeconfig) return choose([readKubeconfig(options.kubeconfig)], options);
  const candidates = (process.env.KUBECONFIG || join(homedir(), '.kube', 'config')).split(delimiter);
  const files = candidates.filter((file) => existsSync(file));
  const access = files.length > 0 ? choose(files.map(readKubeconfig), options) : inCluster(options);
  if (access) return access;
  throw new InputError(`There is no kubeconfig at ${candidates.join(' or ')}. Set KUBECONFIG or pass --kubeconfig.`);
}

/**
 * Reads a kubeconfig that the user did not name, such as one in a Secret.
 * Whoever wrote it must not get to run a program here, or have a local file sent to their server.
 */
export function inlineAccess(text: string): Access {
  const keepInline = (user: Record<string, unknown>): Record<string, unknown> =>
    Object.fromEntries(Object.entries(user).filter(([key]) => INLINE_USER_KEYS.includes(key)));
  let config: Kubeconfig;
  try {
    config = parse(text, keepInline);
  } catch (error) {
    throw new InputError(`its kubeconfig cannot be read: ${firstLine(error)}`);
  }
  const access = choose([config], { context: config.current || config.contexts[0]?.name });
  const { user, cluster } = access;
  if ((cluster.caFile && !cluster.caData) || !(user.token || user.keyData || user.password)) {
    throw new InputError('its kubeconfig needs a plugin or a local file, and only inline credentials are used');
  }
  return { ...access, cluster: { ...cluster, caFile: undefined } };
}
