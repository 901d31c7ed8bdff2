import { shellWord } from '../diagnose/wording.ts';
import { createHttp } from '../sources/http/http.ts';
import { HttpError } from '../sources/http/retry.ts';
import { InputError } from '../sources/input-error.ts';
import type { ClusterOptions } from './api/kubeconfig.ts';
import { dockerLogins } from './images/docker-config.ts';
import type { NotPreloaded } from './images/in-cluster.ts';
import { imagesInCluster } from './images/in-cluster.ts';
import { imagesInManifests } from './images/in-manifests.ts';
import { formatPlatform, parsePlatform, satisfies } from './images/platform.ts';
import { locate, Registries } from './images/registry.ts';
import type { Wanted } from './images/wanted.ts';
import { merged, withSuffixes } from './images/wanted.ts';

export type CheckImagesOptions = ClusterOptions & {
  images?: string[];
  /** Files, folders or archives of YAML or JSON. */
  manifests?: string[];
  /** Also the images of a cluster and its workload clusters. */
  live?: boolean;
  /** For every image, in place of those that its Pod or Node implies. */
  platforms?: string[];
  /** Endings of the tag to check in its place, as `suffix` or `suffix=platform`. `{a,b}` expands. */
  suffixes?: string[];
  signal?: AbortSignal;
};

export type ImageResult = {
  image: string;
  /** `unknown`: the registry gave no answer either way. */
  status: 'ok' | 'missing' | 'missing-platform' | 'denied' | 'invalid' | 'unknown';
  problem?: string;
  /** Those that it was checked for. */
  platforms: string[];
  usedBy: string[];
};

export type ImageCheck = { ok: boolean; images: ImageResult[]; notPreloaded: NotPreloaded[]; warnings: string[] };

async function examine(
  registries: Registries,
  { image, platforms }: Wanted,
): Promise<Pick<ImageResult, 'status' | 'problem'>> {
  const location = locate(image);
  if (!location)
    return {
      status: 'invalid',
      problem: /\$|\{\{/.test(image) ? 'has an unfilled variable' : 'is not an image reference',
    };
  try {
    if (platforms.length === 0) await registries.confirm(location);
    const offered = platforms.length === 0 ? [] : await registries.platforms(location);
    const lacking = platforms.filter((wanted) => !offered.some((platform) => satisfies(platform, wanted)));
    if (lacking.length === 0) return { status: 'ok' };
    const [no, only] = [lacking, offered].map((list) => [...new Set(list.map(formatPlatform))].join(', '));
    return { status: 'missing-platform', problem: `has no ${no}${only && `; it has ${only}`}` };
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    if (error.status === 404) return { status: 'missing', problem: 'does not exist' };
    if (error.status !== 401 && error.status !== 403)
      return { status: 'unknown', problem: `could not be checked: ${error.message}` };
    return {
      status: 'denied',
      problem: `is private or does not exist; check the name, or \`docker login ${shellWord(location.host)}\``,
    };
  }
}

/** Asks each image's registry whether it exists, for each platform that it is wanted on. */
export async function checkImages(options: CheckImagesOptions): Promise<ImageCheck> {
  const { images = [], manifests = [], suffixes = [], live, signal } = options;
  const platforms = (options.platforms ?? []).flatMap((list) => list.split(',')).map(parsePlatform);
  const named = images.map((image): Wanted => ({ image, platforms: [], usedBy: [] }));
  const cluster = live ? await imagesInCluster(options, signal) : { wanted: [], notPreloaded: [], warnings: [] };
  const found = [...named, ...(await Promise.all(manifests.map(imagesInManifests))).flat(), ...cluster.wanted];
  if (found.length === 0 && !live) {
    throw new InputError(
      manifests.length > 0
        ? `No image is named in ${manifests.join(' or ')}.`
        : 'Name some images, or pass --manifests or --live.',
    );
  }
  const wanted = merged(
    withSuffixes(platforms.length > 0 ? found.map((one) => ({ ...one, platforms })) : found, suffixes),
  );

  const registries = new Registries(createHttp({ signal }), dockerLogins(process.env));
  const results = await Promise.all(
    wanted.map(async (one) => ({
      image: one.image,
      ...(await examine(registries, one)),
      platforms: one.platforms.map(formatPlatform),
      usedBy: one.usedBy,
    })),
  );
  const { notPreloaded, warnings } = cluster;
  return { ok: results.every(({ status }) => status === 'ok'), images: results, notPreloaded, warnings };
}
