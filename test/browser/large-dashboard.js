// Constructed data for a dashboard of any size.
export function largeDashboard(tests, runs) {
  const startOf = (column) => Date.UTC(2026, 5, 1) - column * 3_600_000;
  const rows = Array.from({ length: tests }, (_, row) => {
    const codes = Array.from({ length: runs }, (_, column) => ((row * 31 + column * 17) % 211 === 0 ? 'f' : 'p'));
    const failures = codes.flatMap((code, column) => (code === 'f' ? [[column, [undefined, 1]]] : []));
    return {
      test: `[sig-node] Pods should work in case ${row}.`,
      cells: codes.join(''),
      failures: Object.fromEntries(failures),
    };
  });
  return {
    isExample: false,
    total: { groups: 0, runs, failedRuns: runs, from: startOf(runs), to: startOf(0) },
    groups: [],
    runs: Array.from({ length: runs }, (_, column) => ({
      run: `${column}`,
      job: 'e2e',
      id: `${column}`,
      startedAt: startOf(column),
      status: 'failed',
      groups: [],
    })),
    rows,
    waits: [],
  };
}
