/** All of a run's paths, as a layout searches them for its marker files. */
export type Listing = {
  has(path: string): boolean;
  /** The paths that hold this text. */
  containing(text: string): Iterable<string>;
  /** The folders that `marker` finds, each ending in `/` or empty. Its first group is the folder, and `hint` is text that it needs. */
  roots(hint: string, marker: RegExp): string[];
};

export function listingOf(paths: readonly string[]): Listing {
  // One search of one text is several times faster than a search of each path.
  const joined = `\0${paths.join('\0')}\0`;
  let all: Set<string> | undefined;

  function* containing(text: string): Generator<string> {
    for (let at = joined.indexOf(text); at >= 0; at = joined.indexOf(text, at)) {
      const start = joined.lastIndexOf('\0', at) + 1;
      at = joined.indexOf('\0', at);
      yield joined.slice(start, at);
    }
  }

  return {
    has(path: string): boolean {
      all ??= new Set(paths);
      return all.has(path);
    },
    containing,
    roots: (hint, marker) => [...new Set([...containing(hint)].flatMap((path) => marker.exec(path)?.[1] ?? []))],
  };
}

/** Asks `roleOf` about the paths in these folders, with the innermost that holds each. With no folder, there is nothing to ask. */
export function inRoots<Role>(
  folders: readonly string[],
  roleOf: (root: string, inside: string) => Role | undefined,
): ((path: string) => Role | undefined) | undefined {
  if (folders.length === 0) return undefined;
  const roots = new Set(folders);
  return (path: string): Role | undefined => {
    for (let end = path.length; end > 0; ) {
      end = end > 1 ? path.lastIndexOf('/', end - 2) + 1 : 0;
      if (roots.has(path.slice(0, end))) return roleOf(path.slice(0, end), path.slice(end));
    }
    return undefined;
  };
}
