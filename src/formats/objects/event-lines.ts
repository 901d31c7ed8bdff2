import type { Line } from '../tests/lines.ts';
import { eventRecord, recordOf } from './cited-tree.ts';
import type { ObjectRecord } from './object-records.ts';

const COLLECTING = /Collecting events from namespace "([^"]+)"/;
const GO_TIME = String.raw`(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\S* [+-]\d{4}) \S+`;
const EVENT = new RegExp(String.raw`At ${GO_TIME} - event for (\S+): \{(\S*) [^}]*\} (\w+): (.*)`);
const POD_ROW = /INFO: (\S+) +(?:(\S+) +)?(Pending|Running|Succeeded|Failed) +(?:\d+s +)?\[/;
const CONDITION = new RegExp(String.raw`\{(\w+) (?:\d+ )?(True|False) ${GO_TIME} ${GO_TIME} (\w*) ([^}]*)\}`, 'g');
const LONGEST_ROW = 5000;

const isoTime = (text = ''): string | undefined =>
  text.startsWith('0001') ? undefined : text.replace(' ', 'T').replace(/ ([+-]\d\d)/, '$1:');

/** The line does not give the object's kind, but only these report on Pods and claims. */
function kindOf(reporter: string, reason: string): string | undefined {
  if (/^(?:kubelet|default-scheduler|attachdetach-controller)$/.test(reporter) || /Schedul/.test(reason)) return 'Pod';
  return /Provisioning|FailedBinding|WaitForFirstConsumer/.test(reason) ? 'PersistentVolumeClaim' : undefined;
}

/** A row of the table of Pods. It has no containers, so an image is known only where its pull failed. */
function podOf(line: Line, namespace: string, images: Map<string, string>): ObjectRecord[] {
  const row = line.text.slice(0, LONGEST_ROW);
  const [, name, nodeName, phase] = POD_ROW.exec(row) ?? [];
  if (!name) return [];
  const conditions = [...row.matchAll(CONDITION)].map(([, type, status, , since, reason, message]) => ({
    type,
    status,
    lastTransitionTime: isoTime(since),
    reason,
    message,
  }));
  const containers = images.has(name) ? [{ image: images.get(name) }] : [];
  const pod = { metadata: { name, namespace }, spec: { nodeName, containers }, status: { phase, conditions } };
  return [recordOf({ apiVersion: 'v1', kind: 'Pod', ...pod }, line)];
}

/** The Events and Pods of a test's namespace, as Kubernetes' own e2e framework lists them after a failure. */
export function parseEventLines(lines: readonly Line[]): ObjectRecord[] {
  const images = new Map<string, string>();
  let namespace: string | undefined;
  return lines.flatMap((line) => {
    // The Nodes and their Pods come next.
    namespace = line.text.includes('Logging node info') ? undefined : (COLLECTING.exec(line.text)?.[1] ?? namespace);
    if (!namespace) return [];
    const found = line.text.includes(' - event for ') ? EVENT.exec(line.text) : undefined;
    if (!found) return podOf(line, namespace, images);
    const [, time, name = '', reporter = '', reason = '', message = ''] = found;
    const [kind, image] = [kindOf(reporter, reason), /^Failed to pull image "([^"]+)"/.exec(message)?.[1]];
    if (image) images.set(name, image);
    return kind ? [eventRecord({ about: { kind, name, namespace }, reason, message, at: isoTime(time) }, line)] : [];
  });
}
