import type { Line } from '../tests/lines.ts';
import { cite } from '../tests/lines.ts';
import type { DocumentPath } from './document.ts';
import type { ObjectRecord } from './object-records.ts';

/** A value of an object that was rebuilt from text, and the line that states it. */
export class Cited {
  readonly value: unknown;
  readonly line: Line;

  constructor(value: unknown, line: Line) {
    this.value = value;
    this.line = line;
  }
}

const isBranch = (tree: unknown): tree is Record<string | number, unknown> => typeof tree === 'object' && tree !== null;

/** Without citations, and without what is absent or empty, as the API server would send it. */
function plain(tree: unknown): unknown {
  if (tree instanceof Cited) return plain(tree.value);
  if (!isBranch(tree)) return tree === '' || tree === null ? undefined : tree;
  const entries = Object.entries(tree).flatMap(([key, child]) => {
    const value = plain(child);
    return value === undefined && !Array.isArray(tree) ? [] : [[key, value] as const];
  });
  if (entries.length === 0) return undefined;
  return Array.isArray(tree) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

function firstLine(tree: unknown): Line | undefined {
  if (tree instanceof Cited) return tree.line;
  return isBranch(tree) ? Object.values(tree).map(firstLine).find(Boolean) : undefined;
}

/** An object from a tree of plain and `Cited` values. A field with no line of its own is cited by the nearest. */
export function recordOf(tree: object, heading: Line): ObjectRecord {
  return {
    body: (plain(tree) ?? {}) as ObjectRecord['body'],
    locate(path: DocumentPath) {
      let [node, line]: [unknown, Line] = [tree, heading];
      for (const key of path) {
        const inner = node instanceof Cited ? node.value : node;
        node = isBranch(inner) ? inner[key] : undefined;
        line = firstLine(node) ?? line;
      }
      const citation = cite(line);
      return { ...citation, quote: citation.quote.trim() };
    },
  };
}

export type PrintedEvent = {
  about: { kind: string; name: string; namespace?: string };
  reason: string;
  message: string;
  type?: string;
  at?: string;
  count?: number;
};

/** Text that lists Events leaves out their names, and often their type. */
export function eventRecord({ about, reason, message, type, at, count }: PrintedEvent, line: Line): ObjectRecord {
  const isWarning = /Fail|Err|Unhealthy|Evict|NotReady/.test(reason) || /^Back-off restarting/.test(message);
  const name = `${about.name}.${reason}.${message.length}.${line.line}`;
  const event = {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name, namespace: about.namespace ?? 'default' },
    involvedObject: about,
    reason,
    message,
    type: type ?? (isWarning ? 'Warning' : 'Normal'),
    lastTimestamp: at,
    count,
  };
  return recordOf(event, line);
}
