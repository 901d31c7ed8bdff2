import type { Filter } from '../groups/filter.ts';
import { trialsOf } from '../groups/grouped-store.ts';

/** SQL for a group's trials, once for each fact of their run: `type` (version or runner), `name` and `value`. */
export function factsOfTrials(id: string, filter: Filter): string {
  const facts = (column: string, type: string): string => `
    SELECT ingest, '${type}' AS type, unnest(map_keys(${column})) AS name, unnest(map_values(${column})) AS value FROM live WHERE kind = 'run'`;
  return `(FROM ${trialsOf([id], filter)} JOIN (${facts('versions', 'version')} UNION ALL ${facts('runner', 'runner')}) USING (ingest))`;
}

export const isVersion = (text: string): boolean => /^v?\d+\.\d/.test(text);

/** Semantic order: a pre-release comes before its release. */
export function compareVersions(a: string, b: string): number {
  const split = (version: string): string[] => version.replace(/^v/, '').replace(/\+.*/, '').split(/-(.*)/, 2);
  const [[coreA = '', preA], [coreB = '', preB]] = [split(a), split(b)];
  const [numbersA, numbersB] = [coreA.split('.'), coreB.split('.')];
  for (let at = 0; at < Math.max(numbersA.length, numbersB.length); at++) {
    const difference = Number.parseInt(numbersA[at] ?? '0', 10) - Number.parseInt(numbersB[at] ?? '0', 10);
    if (difference) return difference;
  }
  const isPreRelease = (suffix = ''): boolean => /^(?:alpha|beta|rc|dev|pre)/.test(suffix);
  if (isPreRelease(preA) && isPreRelease(preB)) return (preA ?? '').localeCompare(preB ?? '', 'en', { numeric: true });
  return Number(isPreRelease(preB)) - Number(isPreRelease(preA));
}
