import type { Dump } from '../objects/resource.ts';

/** The folders that `marker` finds, each ending in `/` or empty. Its first group is the folder, and `hint` is text that it needs. */
export function rootsOf(paths: readonly string[], hint: string, marker: RegExp): Set<string> {
  const roots = new Set<string>();
  for (const path of paths) {
    const root = path.includes(hint) ? marker.exec(path)?.[1] : undefined;
    if (root !== undefined) roots.add(root);
  }
  return roots;
}

/** The innermost of these folders that holds the path, and the rest of the path. */
export function inRoot(roots: ReadonlySet<string>, path: string): { root: string; inside: string } | undefined {
  for (let end = path.length; roots.size > 0 && end > 0; ) {
    end = end > 1 ? path.lastIndexOf('/', end - 2) + 1 : 0;
    if (roots.has(path.slice(0, end))) return { root: path.slice(0, end), inside: path.slice(end) };
  }
  return undefined;
}

/** The one dump in a folder whose paths do not name the cluster. */
export const dumpIn = (root: string): Dump => ({ id: root, cluster: '', stage: 'main' });
