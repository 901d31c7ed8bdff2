const MILLISECONDS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1, µs: 1e-3, us: 1e-3, ns: 1e-6 };
const PART = /(\d+(?:\.\d+)?)(h|ms|m|s|µs|us|ns)/gy;

/** Go's `10m5.527s` in milliseconds. */
export function parseGoDuration(text: string): number | undefined {
  const parts = [...text.matchAll(PART)];
  if (parts.length === 0 || parts.reduce((length, [part]) => length + part.length, 0) !== text.length) return undefined;
  return parts.reduce((total, [, amount, unit]) => total + Number(amount) * (MILLISECONDS[unit ?? ''] ?? 0), 0);
}

/** `10m05s`, `4s` or `0.8s`: as exact as a reader needs. */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 950) return `${(milliseconds / 1000).toFixed(1)}s`;
  const seconds = milliseconds < 60_000 ? Math.round(milliseconds / 1000) : Math.floor(milliseconds / 1000);
  const padded = (value: number): string => String(value).padStart(2, '0');
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m${padded(seconds % 60)}s`;
  return `${Math.floor(seconds / 3600)}h${padded(Math.floor(seconds / 60) % 60)}m`;
}
