// kubectl's rules, which are Go's. Unlike an HTTP library's, they take address ranges, as most clusters need.
import { BlockList, isIP } from 'node:net';

const LOOPBACK = ['localhost', '127.0.0.0/8', '::1'];

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, '');

function isInRange(host: string, address: string, bits?: string): boolean {
  const width = isIP(address) === 6 ? 128 : 32;
  const prefix = Number(bits ?? width);
  if (!isIP(host) || !Number.isInteger(prefix) || prefix < 0 || prefix > width) return false;
  const range = new BlockList();
  range.addSubnet(address, prefix, familyOf(address));
  return range.check(host, familyOf(host));
}

function exempts(entry: string, host: string, port: string): boolean {
  const [, name = entry, onlyPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== port) return false;
  const [address = '', bits] = withoutBrackets(name).split('/');
  if (isIP(address)) return isInRange(host, address, bits);
  const domain = name.replace(/^\*\./, '.');
  return entry === '*' || host === domain || host.endsWith(domain.startsWith('.') ? domain : `.${domain}`);
}

/** The proxy that `HTTPS_PROXY` and `NO_PROXY` give for an API server. */
export function proxyFor(server: string, env: NodeJS.ProcessEnv): string | undefined {
  const setting = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const proxy = setting('HTTPS_PROXY');
  const { protocol, hostname, port } = new URL(server);
  if (!proxy || protocol !== 'https:') return undefined;
  const entries = [
    ...LOOPBACK,
    ...(setting('NO_PROXY')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? []),
  ];
  if (entries.some((entry) => exempts(entry, withoutBrackets(hostname), port || '443'))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
