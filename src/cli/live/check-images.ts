import { listed, plural } from '../../diagnose/wording.ts';
import type { CheckImagesOptions, ImageCheck, ImageResult } from '../../live/check-images.ts';
import { checkImages } from '../../live/check-images.ts';
import { redactDeep } from '../../redact/text.ts';
import { inert, inertJson } from '../../report/formats/terminal.ts';

type Flags = CheckImagesOptions & { platform?: string[]; suffix?: string[]; format: string };

function imageLines({ image, status, problem = '', platforms, usedBy }: ImageResult): string[] {
  if (status === 'ok') return [`✓ ${inert(image)}${platforms.length > 0 ? `  ${inert(platforms.join(', '))}` : ''}`];
  const users = usedBy.length > 0 ? [`    used by ${inert(listed(usedBy))}`] : [];
  return [`${status === 'unknown' ? '?' : '✗'} ${inert(`${image} ${problem}`)}`, ...users];
}

function textOf({ images, notPreloaded }: ImageCheck): string {
  if (images.length === 0) return 'No Pod there pulls an image.';
  const [good, bad] = [images.filter(({ problem }) => !problem), images.filter(({ problem }) => problem)];
  const pulled = notPreloaded.map(
    ({ cluster, image, machines }) => `  ${inert(image)}  on ${plural(machines.length, 'machine')} of ${cluster}`,
  );
  const total = plural(images.length, 'image');
  return [
    [...good, ...bad].flatMap(imageLines),
    pulled.length > 0 ? ['Not in preLoadImages, so each new machine pulls them:', ...pulled] : [],
    [bad.length > 0 ? `${bad.length} of ${total} failed the check.` : `${total} checked, all present.`],
  ]
    .flatMap((lines) => (lines.length > 0 ? lines.join('\n') : []))
    .join('\n\n');
}

export async function runCheckImages(images: string[], flags: Flags): Promise<void> {
  const result = redactDeep(await checkImages({ ...flags, images, platforms: flags.platform, suffixes: flags.suffix }));
  for (const warning of result.warnings) console.error(`flaketrace: warning: ${inert(warning)}`);
  console.log(flags.format === 'json' ? inertJson(result) : textOf(result));
  process.exitCode = result.ok ? 0 : 1;
}
