import { realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { InputError } from '../sources/input-error.ts';
import { isLink, shownLink } from '../sources/links.ts';

/** Gives the name to open, or throws if the user did not allow it. */
export type Admit = (source: string) => string;

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

function isInFolder(path: string, folder: string): boolean {
  const below = relative(folder, path);
  return below.split(sep)[0] !== '..' && !isAbsolute(below);
}

function isUnderLink(link: URL, prefix: URL): boolean {
  // The sources decode a path before they split it, so an encoded slash or dot could lead out of the prefix.
  if (/%(?:2f|5c|2e|25)|\\/i.test(link.pathname)) return false;
  return (
    link.protocol === prefix.protocol &&
    link.host === prefix.host &&
    `${link.pathname}/`.startsWith(prefix.pathname.replace(/\/?$/, '/')) &&
    [...prefix.searchParams].every(([name, value]) => link.searchParams.get(name) === value)
  );
}

/** `allowed` are folders, files and link prefixes. Paths are compared after following symbolic links. */
export function admitting(allowed: readonly string[]): Admit {
  const isUrl = (name: string): boolean => isLink(name) && URL.canParse(name);
  const prefixes = allowed.filter(isUrl).map((name) => new URL(name));
  const folders = allowed
    .filter((name) => !isUrl(name))
    .map((name) => {
      const folder = realPathOf(name);
      if (!folder) throw new InputError(`Cannot allow ${shownLink(name)}: no such file or folder`);
      return folder;
    });
  return (source) => {
    const link = isUrl(source) ? new URL(source) : undefined;
    if (link && prefixes.some((prefix) => isUnderLink(link, prefix))) return link.href;
    const path = link ? undefined : realPathOf(source);
    if (path && folders.some((folder) => isInFolder(path, folder))) return path;
    // One message for both, so that it does not tell which files exist elsewhere.
    const names = [...folders, ...prefixes.map(({ href }) => shownLink(href))].join(', ');
    throw new InputError(`${shownLink(source)} does not exist, or is not under what the user allowed: ${names}`);
  };
}
