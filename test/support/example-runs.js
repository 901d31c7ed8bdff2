import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';

export const EXAMPLE_CAUSES = {
  'slow-cni-pull': 'image/slow-pull',
  'runtime-down': 'node/runtime-down',
  'provider-not-leader': 'controller/down',
  'stuck-deletion': 'cloud/busy',
};

/** A folder's files as text, by their paths within it. */
export function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(
    paths.map((path) => [relative(folder, path).replaceAll(sep, '/'), readFileSync(path, 'utf8')]),
  );
}
