import { readFile, stat } from 'node:fs/promises';
import { glob } from 'tinyglobby';
import type { Access, ClusterOptions } from '../api/kubeconfig.ts';
import { inlineAccess, loadAccess } from '../api/kubeconfig.ts';

export type Places = { cluster: ClusterOptions; temporaryFolder: string; globs: string[] };

const LARGEST_KUBECONFIG = 256 * 1024;
// Deep enough for Go's t.TempDir(), and out of what compilers and browsers leave there by the thousand.
const TEMPORARY_FILES = { deep: 3, dot: true, ignore: ['go-build*/**', 'go-link*/**', 'node-compile-cache/**'] };

function attempt(read: () => Access, onError?: (error: Error) => void): Access | undefined {
  try {
    return read();
  } catch (error) {
    onError?.(error as Error);
    return undefined;
  }
}

/** Returns a function that looks for kubeconfigs, and reports each that appeared, changed or went since its last call. */
export function kubeconfigFinder(
  places: Places,
  report: (lead: string, access: Access | undefined) => void,
  say: (message: string) => void,
): () => Promise<void> {
  let stamps = new Map<string, string>();
  const kubeconfigs = new Set<string>();

  /** A suite also copies workload clusters' Secrets to temporary files, so those get no more trust than a Secret. */
  async function readTemporary(file: string): Promise<Access | undefined> {
    const text = await readFile(file, 'utf8').catch(() => '');
    if (!text.includes('current-context') || !text.includes('server')) return undefined;
    try {
      return inlineAccess(text);
    } catch (error) {
      const { message } = error as Error;
      if (message.includes('inline')) say(`${file} is left out: ${message}. To trust it, use --kubeconfig-glob.`);
      return undefined;
    }
  }

  // The suite may be about to create it, or it may be a typo.
  let isWorthMentioning = places.cluster.context !== undefined;
  function mentionOnce({ message }: Error): void {
    if (isWorthMentioning) say(`waiting for the context to appear. ${message}`);
    isWorthMentioning = false;
  }

  function update(file: string, access: Access | undefined): void {
    if (access) kubeconfigs.add(file);
    if (access || kubeconfigs.delete(file)) report(file, access);
  }

  return async () => {
    // `kind create cluster` changes the current context while the suite runs.
    const current = attempt(() => loadAccess(places.cluster), mentionOnce);
    if (current) report('current context', current);

    const found = { absolute: true, followSymbolicLinks: false };
    const named = new Set(await glob(places.globs, { ...found, dot: true, expandDirectories: false }));
    const temporary = await glob('**', { ...found, ...TEMPORARY_FILES, cwd: places.temporaryFolder });
    const earlier = stamps;
    stamps = new Map();
    for (const file of new Set([...named, ...temporary])) {
      const stats = await stat(file).catch(() => undefined);
      if (!stats?.isFile() || stats.size > LARGEST_KUBECONFIG) continue;
      stamps.set(file, `${stats.mtimeMs} ${stats.size}`);
      if (stamps.get(file) === earlier.get(file)) continue;
      update(file, named.has(file) ? attempt(() => loadAccess({ kubeconfig: file })) : await readTemporary(file));
    }
    for (const file of earlier.keys()) if (!stamps.has(file)) update(file, undefined);
  };
}
