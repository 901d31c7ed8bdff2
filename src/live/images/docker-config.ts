import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../sources/input-error.ts';

/** A name and password, or an OAuth refresh token such as Azure's registries give. */
export type Login = { basic: string } | { refreshToken: string };

type Entry = { auth?: string; username?: string; password?: string; identitytoken?: string };
type DockerConfig = { auths?: Record<string, Entry>; credHelpers?: Record<string, string>; credsStore?: string };

export const DOCKER_HUB = 'registry-1.docker.io';
const DOCKER_HUB_KEY = 'https://index.docker.io/v1/';
const HELPER_LIMIT = 30_000;

const basic = (name = '', password = ''): Login => ({ basic: Buffer.from(`${name}:${password}`).toString('base64') });

const hostOf = (key: string): string =>
  key.replace(/^https?:\/\/|\/.*$/g, '').replace(/^(?:index\.)?docker\.io$/, DOCKER_HUB);

function readConfig(env: NodeJS.ProcessEnv): DockerConfig {
  const file = join(env.DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json');
  try {
    return (existsSync(file) && JSON.parse(new TextDecoder().decode(readFileSync(file)).trim() || '{}')) || {};
  } catch {
    throw new InputError(`Cannot read ${file} as JSON. Repair it, or point DOCKER_CONFIG at another folder.`);
  }
}

/** A helper that is missing or has no entry leaves the request anonymous. */
function askHelper(helper: string, host: string, env: NodeJS.ProcessEnv): Promise<Login | undefined> {
  return new Promise((resolve) => {
    const child = execFile(`docker-credential-${helper}`, ['get'], { env, timeout: HELPER_LIMIT }, (_, output) => {
      try {
        const { Username, Secret } = JSON.parse(output);
        resolve(Secret && (Username === '<token>' ? { refreshToken: Secret } : basic(Username, Secret)));
      } catch {
        resolve(undefined);
      }
    });
    child.stdin?.on('error', () => {}).end(host === DOCKER_HUB ? DOCKER_HUB_KEY : host);
  });
}

/** Looks up what `docker login` saved for a registry. */
export function dockerLogins(env: NodeJS.ProcessEnv): (host: string) => Promise<Login | undefined> {
  const { auths, credHelpers, credsStore } = readConfig(env);
  const under = <Value>(map: Record<string, Value> | undefined, host: string): Value | undefined =>
    Object.entries(map ?? {}).find(([key]) => hostOf(key) === host)?.[1];
  return async (host) => {
    const helper = under(credHelpers, host) ?? credsStore;
    const helped = helper && (await askHelper(helper, host, env));
    const entry = under(auths, host);
    if (helped || !entry) return helped || undefined;
    if (entry.identitytoken) return { refreshToken: entry.identitytoken };
    if (entry.auth) return { basic: entry.auth };
    return entry.password ? basic(entry.username, entry.password) : undefined;
  };
}
