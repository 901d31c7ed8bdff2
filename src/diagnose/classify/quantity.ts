const DECIMAL: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** A Kubernetes quantity such as `250m`, `1.5Gi` or `1e3`. One that is absent or malformed counts as 0. */
export function quantity(text = ''): number {
  const [, digits, binary, decimal = ''] =
    /^([+-]?[\d.]+(?:[eE][+-]?\d+)?)(?:([KMGTPE])i|([numkMGTPE]))?$/.exec(text) ?? [];
  const scale = binary ? 1024 ** ('KMGTPE'.indexOf(binary) + 1) : 10 ** (DECIMAL[decimal] ?? 0);
  return Number(digits) * scale || 0;
}
