import type { FailedWait as StoredWait } from '../../formats/failed-wait.ts';
import type { Kind } from '../api/kinds.ts';
import { indented } from '../dump/output.ts';

/** At the root of a source, this file tells `explain` which question to answer. */
export const WAIT_FILE = 'wait.json';

/** `record` tells the waits of its command where the recording is. */
export const RECORDING_VARIABLE = 'FLAKETRACE_RECORDING';

export type Target = StoredWait['target'] & { group: string };
export type FailedWait = Omit<StoredWait, 'citation'> & { target: Target };
export type Question = Omit<FailedWait, 'message' | 'startedAt' | 'failedAt'>;

export const targetOf = ({ group, kind, namespaced }: Kind, namespace: string, name: string): Target => ({
  group,
  kind,
  namespace: namespaced ? namespace : undefined,
  name,
});

export function waitFile({ startedAt, failedAt, ...question }: FailedWait): string {
  const [from, to] = [startedAt, failedAt].map((time) => new Date(time).toISOString());
  return indented({ formatVersion: 1, ...question, startedAt: from, failedAt: to });
}
