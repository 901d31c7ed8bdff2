import type { Opening } from '../files.ts';
import { isClutter } from '../files.ts';
import { LONGEST_PATH } from '../limits.ts';

/** Where an archive's member is shown, if it is. Members are never written out under their names. */
export function memberPath(prefix: string, name: string, { warnings }: Opening): string | undefined {
  if (name.length > LONGEST_PATH) {
    warnings.push({
      path: `${prefix}${name.slice(0, 100)}…`,
      message: `Skipped: a path past the limit of ${LONGEST_PATH} characters`,
    });
    return undefined;
  }
  const parts = name.split(/[\\/]/).filter((part) => part !== '' && part !== '.');
  if (parts.includes('..')) {
    warnings.push({ path: prefix + name, message: 'Skipped: a path that leaves the archive' });
    return undefined;
  }
  return parts.length === 0 || parts.some(isClutter) ? undefined : prefix + parts.join('/');
}
