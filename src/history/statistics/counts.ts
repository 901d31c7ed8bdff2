// Exact statistics of counts. docs/statistics.md says why each was chosen.

export type Tally = { failed: number; runs: number };
export type Rate = Tally & { rate: number; low: number; high: number };

const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push((logFactorials[next - 1] ?? 0) + Math.log(next));
  return logFactorials[n] ?? 0;
}

export const logChoose = (n: number, k: number): number => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

/** The chance of `k` or more failures in `n` runs, for a rate below k/n, where the terms only shrink. */
function upperTail(k: number, n: number, rate: number): number {
  let term = Math.exp(logChoose(n, k) + k * Math.log(rate) + (n - k) * Math.log1p(-rate));
  let sum = 0;
  for (let i = k; i <= n && term > 1e-12; i++) {
    sum += term;
    term *= ((n - i) / (i + 1)) * (rate / (1 - rate));
  }
  return sum;
}

function lowerBound(k: number, n: number): number {
  let [low, high] = [0, k / n];
  for (let step = 0; step < 40 && k > 0; step++) {
    const middle = (low + high) / 2;
    if (upperTail(k, n, middle) < 0.025) low = middle;
    else high = middle;
  }
  return low;
}

/** With the Clopper-Pearson 95% interval, which never covers less than it claims. */
export function rateOf({ failed, runs }: Tally): Rate {
  if (runs === 0) return { failed, runs, rate: 0, low: 0, high: 1 };
  return {
    failed,
    runs,
    rate: failed / runs,
    low: lowerBound(failed, runs),
    high: 1 - lowerBound(runs - failed, runs),
  };
}

/** Fisher's exact test: the chance that `a` gets this many of the failures or more, if both fail at one rate. */
export function chanceOfExcess(a: Tally, b: Tally): number {
  const [failed, runs] = [a.failed + b.failed, a.runs + b.runs];
  let sum = 0;
  for (let k = a.failed; k <= Math.min(failed, a.runs); k++) {
    sum += Math.exp(logChoose(a.runs, k) + logChoose(b.runs, failed - k) - logChoose(runs, failed));
  }
  return Math.min(1, sum);
}

export const tallyOf = (trials: readonly { failed: boolean }[]): Tally => ({
  failed: trials.reduce((count, trial) => count + Number(trial.failed), 0),
  runs: trials.length,
});

export const totalOf = (tallies: readonly Tally[]): Tally => ({
  failed: tallies.reduce((sum, { failed }) => sum + failed, 0),
  runs: tallies.reduce((sum, { runs }) => sum + runs, 0),
});

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
