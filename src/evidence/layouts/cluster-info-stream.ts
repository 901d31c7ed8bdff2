import { lineIndex } from '../../formats/line-index.ts';
import { framedLogsIn } from '../../formats/objects/framed-logs.ts';
import type { FileRole } from './layout.ts';
import { parseWrappedObjects } from './printed-text.ts';

/** `kubectl cluster-info dump` begins with its list of Nodes. */
export const mayBeClusterInfoStream = (head: string): boolean =>
  /^\s*\{\s*"kind": "NodeList"|^apiVersion: v1\r?\nitems:\r?\n *- (?:apiVersion: v1\r?\n +kind: Node|metadata:)\r?\n/.test(
    head,
  );

/** One file with lists of objects, and between them the log of each container. */
export function clusterInfoStreamRoles(path: string, text: string): FileRole[] {
  const lineOf = lineIndex(text);
  let [characters, bytes] = [0, 0];
  const byteOffset = (offset: number): number => {
    bytes += Buffer.byteLength(text.slice(characters, offset));
    characters = offset;
    return bytes;
  };
  const logs = framedLogsIn(text).map(({ start, end, ...container }): FileRole => {
    const part = { start: byteOffset(start), end: byteOffset(end), line: lineOf(start) };
    return { holds: 'log', log: { of: 'pod', ...container, restart: 0, part } };
  });
  const dump = { id: path, cluster: '', stage: 'main' } as const;
  return logs.length > 0 ? [{ holds: 'objects', dump, parse: parseWrappedObjects }, ...logs] : [];
}
