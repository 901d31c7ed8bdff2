import { parseGoDuration } from '../go-duration.ts';
import type { Line } from '../tests/lines.ts';
import { indentOf } from '../tests/lines.ts';
import type { PrintedEvent } from './cited-tree.ts';
import { Cited, eventRecord, recordOf } from './cited-tree.ts';
import type { Entry } from './describe-outline.ts';
import { citedValue, entryOf, isoTime, outlineOf, pairsOf, rowsOf } from './describe-outline.ts';
import { describedPod, taintsOf } from './describe-pod.ts';
import type { ObjectRecord } from './object-records.ts';

/** kubectl pads the first line of every description, which tells it from YAML and from prose. */
export const DESCRIPTION_START = /(?:^|[\s:])(Name: {2,}[a-z0-9][\w.:-]*)$/;
const SECOND_LINE = /^\s*(?:Namespace|Roles|Labels): /;
const HEADING = /^[A-Z][\w -]{0,40}:(?: |$)/;

type Described = { apiVersion?: unknown; kind: string; metadata?: unknown; spec?: unknown; status?: unknown };

function describedNode(entries: Entry[]): Described {
  const amounts = (key: string): object =>
    Object.fromEntries((entryOf(entries, key)?.children ?? []).map((one) => [one.key, new Cited(one.value, one.line)]));
  const conditions = rowsOf(entryOf(entries, 'Conditions')).map(({ cells, line }) => {
    const [type, status, heartbeat, transition, reason, ...message] = cells;
    const times = { lastHeartbeatTime: isoTime(heartbeat), lastTransitionTime: isoTime(transition) };
    return new Cited({ type, status, ...times, reason, message: message.join(' ') }, line);
  });
  const system = entryOf(entries, 'System Info')?.children;
  return {
    apiVersion: 'v1',
    kind: 'Node',
    spec: {
      taints: taintsOf(entryOf(entries, 'Taints')),
      unschedulable: citedValue(entries, 'Unschedulable', (text) => text === 'true' || undefined),
      providerID: citedValue(entries, 'ProviderID'),
    },
    status: {
      conditions,
      capacity: amounts('Capacity'),
      allocatable: amounts('Allocatable'),
      nodeInfo: { kubeletVersion: citedValue(system, 'Kubelet Version') },
    },
  };
}

function describedDeployment(entries: Entry[]): Described {
  const count = (word: string): Cited | undefined =>
    citedValue(entries, 'Replicas', (text) => Number(new RegExp(`(\\d+) ${word}`).exec(text)?.[1] ?? 0));
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    spec: { replicas: count('desired'), selector: { matchLabels: pairsOf(entryOf(entries, 'Selector')) } },
    status: {
      replicas: count('total'),
      updatedReplicas: count('updated'),
      availableReplicas: count('available'),
      conditions: rowsOf(entryOf(entries, 'Conditions')).map(
        ({ cells: [type, status, reason], line }) => new Cited({ type, status, reason }, line),
      ),
    },
  };
}

/** `Last Transition Time` was `lastTransitionTime`, and `API Version` was `apiVersion`. */
const fieldName = (key: string): string => key.replace(/^\S+/, (word) => word.toLowerCase()).replaceAll(' ', '');

/** kubectl prints a list of maps with nothing between the items, so a new one begins where a key repeats or sorts back. */
function fieldsOf({ key, value, line, children }: Entry): unknown {
  if (value || children.length === 0) {
    const isText = /^(?:Status|Name|Message|Resource Version)$/.test(key);
    return new Cited(!isText && /^(?:true|false|0|[1-9]\d{0,14})$/.test(value) ? JSON.parse(value) : value, line);
  }
  if (children.every((child) => !child.key)) return children.map((child) => new Cited(child.value, child.line));
  const items: Map<string, unknown>[] = [];
  const isList = /^(?:Conditions|Owner References)$|Refs$/.test(key);
  for (const [index, child] of children.entries()) {
    const name = fieldName(child.key);
    const sortsBack = isList && name < fieldName(children[index - 1]?.key ?? '');
    if (index === 0 || sortsBack || items.at(-1)?.has(name)) items.push(new Map());
    items.at(-1)?.set(name, fieldsOf(child));
  }
  const maps = items.map((item) => Object.fromEntries(item));
  return isList || maps.length > 1 ? maps : maps[0];
}

function described(entries: Entry[]): Described | undefined {
  const has = (key: string): boolean => entryOf(entries, key) !== undefined;
  const kind = entryOf(entries, 'Kind')?.value;
  if (kind) {
    const [metadata, spec, status] = ['Metadata', 'Spec', 'Status'].map((key) => {
      const entry = entryOf(entries, key);
      return entry && fieldsOf(entry);
    });
    return { apiVersion: citedValue(entries, 'API Version'), kind, metadata, spec, status };
  }
  if (has('Containers') && has('Node')) return { apiVersion: 'v1', kind: 'Pod', ...describedPod(entries) };
  if (has('Taints') && has('Conditions')) return describedNode(entries);
  if (has('StrategyType')) return describedDeployment(entries);
  if (!has('StorageClass') || !has('Volume')) return undefined;
  const spec = { storageClassName: citedValue(entries, 'StorageClass'), volumeName: citedValue(entries, 'Volume') };
  return { apiVersion: 'v1', kind: 'PersistentVolumeClaim', spec, status: { phase: citedValue(entries, 'Status') } };
}

/** Events show only their age. A Pod starts when it is scheduled, which places them to within the age's rounding. */
function eventsOf(entries: Entry[], about: PrintedEvent['about']): ObjectRecord[] {
  const rows = rowsOf(entryOf(entries, 'Events'));
  const ageOf = (cells: string[] = []): number => parseGoDuration(cells[2]?.split(' ')[0] ?? '') ?? Number.NaN;
  const started = Date.parse(isoTime(entryOf(entries, 'Start Time')?.value) ?? '');
  const describedAt = started + ageOf(rows.find(({ cells }) => cells[1] === 'Scheduled')?.cells);
  return rows.flatMap(({ cells, line }) => {
    const [type, reason, age = '', ...rest] = cells;
    const message = rest.slice(rest.length > 1 ? 1 : 0).join(' ');
    const count = Number(/\(x(\d+)/.exec(age)?.[1] ?? 1);
    const at = new Date(describedAt - ageOf(cells)).toJSON() ?? undefined;
    const isEvent = reason && (type === 'Normal' || type === 'Warning');
    return isEvent ? [eventRecord({ about, type, reason, message, count, at }, line)] : [];
  });
}

function recordsOf(lines: Line[]): ObjectRecord[] {
  const entries = outlineOf(lines);
  const [object, heading] = [described(entries), entryOf(entries, 'Name')];
  if (!object || !heading) return [];
  const namespace = entryOf(entries, 'Namespace')?.value || undefined;
  const metadata = {
    creationTimestamp: citedValue(entries, 'CreationTimestamp', isoTime),
    ownerReferences: citedValue(entries, 'Controlled By', (text) => [
      { kind: text.split('/')[0], name: text.split('/')[1], controller: true },
    ]),
    ...(object.metadata instanceof Cited ? {} : (object.metadata as object)),
    name: new Cited(heading.value, heading.line),
    namespace,
    labels: pairsOf(entryOf(entries, 'Labels')),
  };
  const events = eventsOf(entries, { kind: object.kind, name: heading.value, namespace });
  return [recordOf({ ...object, metadata }, heading.line), ...events];
}

/** The objects and Events in the output of `kubectl describe`, wherever it stands among other lines. */
export function parseDescriptions(lines: readonly Line[]): ObjectRecord[] {
  const startOf = (index: number): string | undefined =>
    SECOND_LINE.test(lines[index + 1]?.text ?? '') ? DESCRIPTION_START.exec(lines[index]?.text ?? '')?.[1] : undefined;
  const records: ObjectRecord[] = [];
  for (const [index, first] of lines.entries()) {
    const start = startOf(index);
    if (!start) continue;
    const margin = indentOf(lines[index + 1]?.text ?? '');
    const block = [{ ...first, text: start }];
    for (let at = index + 1, hasEvents = false; at < lines.length && !startOf(at); at++) {
      const line = lines[at] as Line;
      const text = line.text.slice(margin);
      const isHeading = text !== '' && !/^\s/.test(text);
      if (line.text.slice(0, margin).trim() || (isHeading && (hasEvents || !HEADING.test(text)))) break;
      hasEvents ||= text.startsWith('Events:');
      block.push({ ...line, text });
    }
    records.push(...recordsOf(block));
  }
  return records;
}
