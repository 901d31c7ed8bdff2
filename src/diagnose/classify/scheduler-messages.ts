export type Rejection = { nodes: number; reason: string };

/** The reasons of `0/4 nodes are available: 1 …, 3 ….`, without the second list that preemption adds. */
export function rejectionsIn(message: string): Rejection[] {
  const list = message
    .slice(0, 4000)
    .replace(/^0\/\d+ nodes are available: /, '')
    .split(/\.? (?:preemption:|no new claims to deallocate)/, 1)[0];
  return (list ?? '')
    .replace(/[.,]$/, '')
    .split(/, (?=\d+ )/)
    .filter(Boolean)
    .map((item) => ({ nodes: Number(/^\d+(?= )/.exec(item)?.[0] ?? 0), reason: item.replace(/^\d+ /, '') }));
}

/** The taint's key, where this version of the scheduler names it. */
export const taintIn = ({ reason }: Rejection): string | undefined => /taint \{([^:}]+)/.exec(reason)?.[1];
