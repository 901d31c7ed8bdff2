import type { Citation } from './citation.ts';
import { citeLine } from './citation.ts';

/** The `wait.json` that a failed `flaketrace wait` leaves beside its artifacts. */
export type FailedWait = {
  check: 'ready' | 'joined' | 'upgraded' | 'gone' | 'stable' | 'usable';
  target: { group?: string; kind: string; namespace?: string; name: string };
  condition?: string;
  version?: string;
  replicas?: number;
  message: string;
  startedAt: number;
  failedAt: number;
  citation: Citation;
};

export function parseFailedWait(path: string, text: string): FailedWait {
  const wait = JSON.parse(text) as FailedWait & { formatVersion?: number; startedAt: string; failedAt: string };
  if (wait.formatVersion !== 1)
    throw new Error(`format version ${wait.formatVersion} is not known; upgrade flaketrace`);
  const [startedAt, failedAt] = [Date.parse(wait.startedAt), Date.parse(wait.failedAt)];
  const lines = text.split('\n').map((quote, index) => ({ path, line: index + 1, quote }));
  const citation = citeLine(lines, '"message"');
  const isWhole = typeof wait.target?.kind === 'string' && typeof wait.message === 'string' && startedAt <= failedAt;
  if (!isWhole || !citation) throw new Error('it lacks a target, a message or its times');
  return { ...wait, startedAt, failedAt, citation };
}
