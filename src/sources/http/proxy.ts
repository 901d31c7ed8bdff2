import type { Dispatcher } from 'undici';

const SILENCE_TIMEOUT = 30_000;
// Kept for the process, so that one run's connections serve the next. Idle ones do not keep it alive.
const dispatchers = new Map<string, Dispatcher>();

const withScheme = (proxy: string): string => (proxy === '' || proxy.includes('://') ? proxy : `http://${proxy}`);

export async function dispatcherFor(env: NodeJS.ProcessEnv): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import('undici');
  const setting = (name: string): string => env[name.toLowerCase()] || env[name] || '';
  const proxies = {
    httpProxy: withScheme(setting('HTTP_PROXY')),
    httpsProxy: withScheme(setting('HTTPS_PROXY')),
    noProxy: setting('NO_PROXY'),
  };
  const key = JSON.stringify(proxies);
  const dispatcher =
    dispatchers.get(key) ??
    new EnvHttpProxyAgent({ ...proxies, headersTimeout: SILENCE_TIMEOUT, bodyTimeout: SILENCE_TIMEOUT });
  dispatchers.set(key, dispatcher);
  return dispatcher;
}
