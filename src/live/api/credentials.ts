import { readFileSync } from 'node:fs';
import { Agent as PlainAgent } from 'node:http';
import type { RequestOptions } from 'node:https';
import { Agent } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { Access } from './kubeconfig.ts';
import { proxyFor } from './proxy.ts';

/** Gives the agent and headers for a request. */
export type Credentials = { options(): Promise<RequestOptions>; close(): void };

// Keep-alive probes are what notices a connection that died without a word.
const POOLING = { keepAlive: true, keepAliveMsecs: 5000 };
const PLUGIN_RESULT_LIFETIME = 30_000;

function bytes(data: string | undefined, file: string | undefined): Buffer | undefined {
  if (data) return Buffer.from(data, 'base64');
  return file ? readFileSync(file) : undefined;
}

function staticCredentials({ cluster, user }: Access): Credentials {
  let agent: PlainAgent | undefined;
  const secureAgent = (): Agent =>
    new Agent({
      ...POOLING,
      // One context for all connections, since making one costs more than a handshake.
      secureContext: createSecureContext({
        ca: bytes(cluster.caData, cluster.caFile),
        cert: bytes(user.certData, user.certFile),
        key: bytes(user.keyData, user.keyFile),
      }),
      rejectUnauthorized: !cluster.skipTLSVerify,
      ...(cluster.tlsServerName && { servername: cluster.tlsServerName }),
    });
  return {
    async options(): Promise<RequestOptions> {
      const secure = cluster.server.startsWith('https:');
      agent ??= secure ? secureAgent() : new PlainAgent(POOLING);
      // Like kubectl, never send a token in the clear.
      return { agent, headers: secure && user.token ? { authorization: `Bearer ${user.token}` } : {} };
    },
    close: () => agent?.destroy(),
  };
}

/** Exec plugins, auth providers, rotating token files, impersonation and proxies. */
function libraryCredentials({ cluster, user }: Access): Credentials {
  const loading = import('@kubernetes/client-node/dist/config.js').then(({ KubeConfig }) => {
    const config = new KubeConfig();
    config.loadFromClusterAndUser(cluster, user);
    return config;
  });
  let latest: { options: Promise<RequestOptions>; at: number } | undefined;
  async function renew(): Promise<RequestOptions> {
    const options: RequestOptions = {};
    await (await loading).applyToHTTPSOptions(options);
    return options;
  }
  return {
    // Requests share a result, or sixty at once would start sixty plugins.
    options(): Promise<RequestOptions> {
      if (!latest || Date.now() - latest.at > PLUGIN_RESULT_LIFETIME) latest = { options: renew(), at: Date.now() };
      return latest.options;
    },
    close(): void {},
  };
}

export function credentialsFor(access: Access): Credentials {
  const { user } = access;
  const cluster = {
    ...access.cluster,
    proxyUrl: access.cluster.proxyUrl || proxyFor(access.cluster.server, process.env),
  };
  const needsLibrary = user.exec || user.authProvider || user.username || user.impersonateUser || cluster.proxyUrl;
  return needsLibrary ? libraryCredentials({ ...access, cluster }) : staticCredentials(access);
}
