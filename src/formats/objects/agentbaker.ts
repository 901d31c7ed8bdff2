import type { Line } from '../tests/lines.ts';
import { cite, textOf } from '../tests/lines.ts';
import { Cited, eventRecord, recordOf } from './cited-tree.ts';
import type { DocumentPath } from './document.ts';
import { parseJsonDocuments } from './json-documents.ts';
import type { ObjectRecord } from './object-records.ts';
import { jsonAt } from './printed-documents.ts';

type Said = { Reason?: string; Message?: string };
type PodSummary = {
  Name?: string;
  Namespace?: string;
  Containers?: { Name?: string; Image?: string }[];
  Conditions?: Said[];
  Phase?: string;
  StartTime?: string;
  Events?: (Said & { Count?: number; LastTimestamp?: string })[];
};

const NODE_LINE = /\bnode (\S+) is (?:not )?ready\. Taints: /;

const jsonIn = (text: string): unknown => parseJsonDocuments(text).documents[0]?.value;
const listOf = <Item>(value: Item[] | undefined): Item[] => (Array.isArray(value) ? value.filter(Boolean) : []);

/** `node <name> is ready. Taints: <JSON> Conditions: <JSON>`, which AgentBaker logs on each poll. */
export function parseNodeLine(line: Line): ObjectRecord[] {
  const found = line.text.includes('. Taints: ') ? NODE_LINE.exec(line.text) : undefined;
  if (!found) return [];
  const [taints, conditions] = line.text
    .slice(found.index + found[0].length)
    .split(' Conditions: ')
    .map(jsonIn);
  const body = {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: found[1] },
    spec: { taints },
    status: { conditions },
  };
  const locate = ([part]: DocumentPath) => ({ ...cite(line), focus: part === 'status' ? '"type":"Ready"' : NODE_LINE });
  return Array.isArray(conditions) ? [{ body, locate }] : [];
}

/** The summary keeps only the reason and message of a condition, so its type is worked out from the reason. */
function conditionOf({ Reason: reason = '', Message: message }: Said): object | undefined {
  const type = { Unschedulable: 'PodScheduled', ContainersNotReady: 'Ready', PodFailed: 'Ready' }[reason];
  return typeof type === 'string' ? { type, status: 'False', reason, message } : undefined;
}

function podRecords(block: Line[]): ObjectRecord[] {
  const text = textOf(block);
  const [document] = parseJsonDocuments(text).documents;
  const summary = (document?.value ?? {}) as PodSummary;
  const { Name: name, Namespace: namespace, Phase: phase } = summary;
  if (!document || typeof name !== 'string' || !('Events' in summary) || !phase) return [];
  const lineOf = (...path: DocumentPath): Line =>
    block[text.slice(0, document.rangeOf(path).start).split('\n').length - 1] as Line;
  const events = listOf(summary.Events);
  const assigned = events.map(({ Message }) => /^Successfully assigned \S+ to (\S+)/.exec(Message ?? '')?.[1]);
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace },
    spec: {
      nodeName: assigned.findLast(Boolean),
      containers: listOf(summary.Containers).map(
        ({ Name, Image }, index) => new Cited({ name: Name, image: Image }, lineOf('Containers', index, 'Image')),
      ),
    },
    status: {
      phase: new Cited(phase, lineOf('Phase')),
      startTime: summary.StartTime,
      conditions: listOf(summary.Conditions).flatMap((said, index) => {
        const condition = conditionOf(said);
        return condition ? [new Cited(condition, lineOf('Conditions', index, 'Message'))] : [];
      }),
    },
  };
  const about = { kind: 'Pod', name, namespace };
  return [
    recordOf(pod, lineOf('Name')),
    ...events.map(({ Reason, Message, Count: count, LastTimestamp: at }, index) =>
      eventRecord(
        { about, reason: String(Reason), message: String(Message), count, at },
        lineOf('Events', index, 'Message'),
      ),
    ),
  ];
}

/** The summary of a Pod and its Events that AgentBaker prints when its wait for that Pod fails. */
export function parsePodSummaries(lines: readonly Line[]): ObjectRecord[] {
  return lines.flatMap((_, index) => {
    const block = lines[index + 2]?.text.includes('"Namespace": ') && jsonAt(lines, index, /^\s*"Name": /);
    return block ? podRecords(block) : [];
  });
}
