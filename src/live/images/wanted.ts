import { parseImageName } from '../../formats/image-name.ts';
import { InputError } from '../../sources/input-error.ts';
import type { Platform } from './platform.ts';
import { formatPlatform, parsePlatform } from './platform.ts';

/** An image that has to exist. */
export type Wanted = { image: string; platforms: Platform[]; usedBy: string[] };

const MOST_SUFFIXES = 1000;

/** `-{a,b}-{c,d}` as a shell would expand it. */
export function expandBraces(pattern: string): string[] {
  return pattern.split(/\{([^{}]*)\}/).reduce<string[]>(
    (starts, part, index) => {
      const choices = index % 2 === 1 ? part.split(',') : [part];
      if (starts.length * choices.length > MOST_SUFFIXES)
        throw new InputError(`A suffix may expand to ${MOST_SUFFIXES} at most.`);
      return starts.flatMap((start) => choices.map((choice) => start + choice));
    },
    [''],
  );
}

/** Each image's tag with each ending, as a script would derive it. An ending may name its own platform after `=`. */
export function withSuffixes(images: Wanted[], patterns: string[]): Wanted[] {
  if (patterns.length === 0) return images;
  const suffixes = patterns.flatMap(expandBraces).map((suffix) => suffix.split('='));
  return images.flatMap((wanted) => {
    // A digest would pin the old image, whatever the tag.
    const named = wanted.image.split('@')[0] ?? '';
    const { tag } = parseImageName(named);
    const tagged = named.endsWith(`:${tag}`) ? named : `${named}:${tag}`;
    return suffixes.map(([suffix, platform]) => ({
      ...wanted,
      image: suffix ? tagged + suffix : wanted.image,
      platforms: platform ? [parsePlatform(platform)] : wanted.platforms,
    }));
  });
}

/** One entry an image, with all its platforms and users. */
export function merged(images: Wanted[]): Wanted[] {
  const byImage = new Map<string, { platforms: Map<string, Platform>; usedBy: Set<string> }>();
  for (const { image, platforms, usedBy } of images) {
    const entry = byImage.get(image) ?? { platforms: new Map(), usedBy: new Set() };
    byImage.set(image, entry);
    for (const platform of platforms) entry.platforms.set(formatPlatform(platform), platform);
    for (const user of usedBy) entry.usedBy.add(user);
  }
  return [...byImage].map(([image, { platforms, usedBy }]) => ({
    image,
    platforms: [...platforms.values()],
    usedBy: [...usedBy],
  }));
}
