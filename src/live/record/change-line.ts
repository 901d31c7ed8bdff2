import type { KubeObject } from '../api/list.ts';
import type { ChangeType } from '../api/watch.ts';
import { storable } from '../dump/contents.ts';

export type Change = { at: number; type: ChangeType; object: KubeObject };

/** A line of changes.jsonl. */
export const changeLine = ({ at, type, object }: Change): string =>
  `${JSON.stringify({ at: new Date(at).toISOString(), type, object: storable(object) })}\n`;
