import { median } from './counts.ts';

export type Trend = {
  /** The fitted value at the first and at the last point. */
  from: number;
  to: number;
  perPoint: number;
};

const FEWEST_POINTS = 8;
/** One-sided 0.1%, since every wait of every test is tried. */
const Z_LIMIT = 3.09;

/** A steady rise, by the Mann-Kendall test and the Theil-Sen slope. A few outliers move neither. */
export function findRise(values: readonly number[]): Trend | undefined {
  const n = values.length;
  if (n < FEWEST_POINTS) return undefined;
  const slopes = values.flatMap((earlier, i) => values.slice(i + 1).map((later, gap) => (later - earlier) / (gap + 1)));
  const score = slopes.reduce((sum, slope) => sum + Math.sign(slope), 0);
  if ((score - 1) / Math.sqrt((n * (n - 1) * (2 * n + 5)) / 18) < Z_LIMIT) return undefined;
  const perPoint = median(slopes);
  const from = Math.max(Math.min(...values), median(values.map((value, at) => value - perPoint * at)));
  const to = Math.min(Math.max(...values), from + perPoint * (n - 1));
  return perPoint > 0 ? { from, to, perPoint } : undefined;
}
