export type ImageName = {
  /** Without Docker Hub's host and `library/`, so that one image has one spelling. */
  repository: string;
  tag?: string;
  digest?: string;
};

export function parseImageName(reference: string): ImageName {
  const [named = '', digest] = reference.split('@');
  const colon = named.lastIndexOf(':');
  const hasTag = colon > named.lastIndexOf('/');
  const repository = (hasTag ? named.slice(0, colon) : named)
    .replace(/^(?:index\.|registry-1\.)?docker\.io\//, '')
    .replace(/^library\//, '');
  return { repository, tag: hasTag ? named.slice(colon + 1) : digest ? undefined : 'latest', digest };
}

/** Whether two references name one image. The runtime drops the tag of a reference that also has a digest. */
export function sameImage(first: string, second: string): boolean {
  const [a, b] = [parseImageName(first), parseImageName(second)];
  return a.repository === b.repository && (a.digest && b.digest ? a.digest === b.digest : a.tag === b.tag);
}
