/** SQL for a table of trials, once for each fact of their run: `type` (version or runner), `name` and `value`. */
export function factsOfTrials(table: string): string {
  const facts = (column: string, type: string): string => `
    SELECT job, branch, pull_request, started_at, failed, '${type}' AS type, unnest(map_keys(${column})) AS name, unnest(map_values(${column})) AS value FROM known`;
  return `(
    WITH known AS MATERIALIZED (
      SELECT t.job, t.branch, t.pull_request, t.started_at, failed, versions, runner FROM stored JOIN ${table} t USING (ingest, file) WHERE kind = 'run')
    ${facts('versions', 'version')} UNION ALL ${facts('runner', 'runner')})`;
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
