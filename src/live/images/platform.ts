import { InputError } from '../../sources/input-error.ts';

/** A part that is left out matches anything. */
export type Platform = { os: string; architecture?: string; variant?: string; version?: string };

const WINDOWS_BUILDS: Record<string, string> = {
  '1809': '10.0.17763',
  ltsc2019: '10.0.17763',
  ltsc2022: '10.0.20348',
  '23h2': '10.0.25398',
  ltsc2025: '10.0.26100',
};
const ARCHITECTURES: Record<string, string> = { x86_64: 'amd64', aarch64: 'arm64' };
const USUAL_VARIANTS: Record<string, string> = { arm64: 'v8', amd64: 'v1', arm: 'v7' };

/** `linux/arm64`, `linux/arm/v7`, `windows/amd64:ltsc2022` or `windows/amd64:10.0.20348`. */
export function parsePlatform(text: string): Platform {
  const [, os, architecture, variant, release] =
    /^([a-z]+)(?:\/(\w+)(?:\/([\w.]+))?)?(?::([\w.]+))?$/.exec(text.toLowerCase()) ?? [];
  const version = release && (Object.hasOwn(WINDOWS_BUILDS, release) ? WINDOWS_BUILDS[release] : release);
  if (!os || (version && !/^\d+\.\d+\.\d+/.test(version))) {
    throw new InputError(
      `"${text}" is not a platform such as linux/arm64, windows/amd64:ltsc2022 or windows/amd64:10.0.20348.`,
    );
  }
  return { os, architecture: architecture && (ARCHITECTURES[architecture] ?? architecture), variant, version };
}

export const formatPlatform = ({ os, architecture, variant, version }: Platform): string =>
  `${[os, architecture, variant].filter(Boolean).join('/')}${version ? `:${version}` : ''}`;

/** Windows needs the same build, whatever the monthly revision after it. */
const buildOf = (version: string): string => version.split('.').slice(0, 3).join('.');

/** An image that states no Windows version, as host-process images do, runs on all. */
export function satisfies(offered: Platform, wanted: Platform): boolean {
  const variant = offered.variant ?? USUAL_VARIANTS[offered.architecture ?? ''];
  return (
    offered.os === wanted.os &&
    (!wanted.architecture || offered.architecture === wanted.architecture) &&
    (!wanted.variant || variant === wanted.variant) &&
    (!wanted.version || !offered.version || buildOf(offered.version) === buildOf(wanted.version))
  );
}
