import { join } from 'node:path';
import { Field } from '../../evidence/objects/field.ts';
import { lineIndex } from '../../formats/line-index.ts';
import { parseYamlDocuments } from '../../formats/objects/yaml-documents.ts';
import { InputError } from '../../sources/input-error.ts';
import { openSource } from '../../sources/open.ts';
import { readText } from '../../sources/text.ts';
import type { Platform } from './platform.ts';
import type { Wanted } from './wanted.ts';

type Use = { image: string; at: Field; platforms: Platform[] };

const CONTAINER_LISTS = ['containers', 'initContainers', 'ephemeralContainers'];

/** The platform that a Pod spec or a Node is tied to by these labels. */
export function platformsIn(labels: Record<string, string>): Platform[] {
  const [os, architecture] = [labels['kubernetes.io/os'], labels['kubernetes.io/arch']];
  const version = labels['node.kubernetes.io/windows-build'];
  return os || architecture ? [{ os: os ?? 'linux', architecture, version }] : [];
}

/** The containers of a Pod spec whose image comes from a registry. */
export const pulledContainers = (spec: Field): Field[] =>
  CONTAINER_LISTS.flatMap((list) => spec.key(list).items).filter(
    (container) => container.key('image').text && container.key('imagePullPolicy').text !== 'Never',
  );

const fieldOf = (value: unknown): Field => new Field(value, () => ({ path: '', line: 1, quote: '' }));

/** Pod specs at any depth, so that any operator's kinds work, and in manifests that a ConfigMap carries. */
function usesIn(field: Field, visited: Set<unknown>): Use[] {
  const { value } = field;
  if (typeof value === 'string' && /^ *containers:/m.test(value)) {
    const carried = parseYamlDocuments(value).documents.flatMap((document) => usesIn(fieldOf(document.value), visited));
    return carried.map((use) => ({ ...use, at: field }));
  }
  // YAML aliases can repeat a part without end.
  if (typeof value !== 'object' || visited.has(value)) return [];
  visited.add(value);
  const platforms = platformsIn(field.key('nodeSelector').strings);
  const own = pulledContainers(field).map((container) => container.key('image'));
  const members = [...field.items, ...field.entries.map(([, member]) => member)];
  return [
    ...own.map((at) => ({ image: at.text?.trim() ?? '', at, platforms })),
    ...members.flatMap((member) => usesIn(member, visited)),
  ];
}

function imagesInText(name: string, text: string): Wanted[] {
  const { documents, problem } = parseYamlDocuments(text);
  if (problem) throw new InputError(`Cannot read ${name}: ${problem}. Render a template before checking it.`);
  const lineOf = lineIndex(text);
  return documents.flatMap((document) =>
    usesIn(fieldOf(document.value), new Set()).map(({ image, at, platforms }) => ({
      image,
      platforms,
      usedBy: [`${name}:${lineOf(document.rangeOf(at.path).start)}`],
    })),
  );
}

/** `place` is a file, a folder, an archive, or `-`. */
export async function imagesInManifests(place: string): Promise<Wanted[]> {
  const source = await openSource(place);
  try {
    const { paths } = source;
    const images: Wanted[] = [];
    for (const path of paths.length === 1 ? paths : paths.filter((one) => /\.(?:ya?ml|json)$/i.test(one))) {
      const name = place === '-' ? 'stdin' : place.endsWith(path) ? place : join(place, path);
      images.push(...imagesInText(name, await readText(source, path)));
    }
    return images;
  } finally {
    await source.close();
  }
}
