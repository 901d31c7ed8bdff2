import type { Line } from '../tests/lines.ts';
import { eventRecord } from './cited-tree.ts';
import type { ObjectRecord } from './object-records.ts';

const COLLECTING = /Collecting events from namespace "([^"]+)"/;
const FRAMEWORK_EVENT =
  /At (\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)\S* ([+-]\d\d)(\d\d) \S+ - event for (\S+): \{(\S*) [^}]*\} (\w+): (.*)/;

/** The line does not give the object's kind, but only these report on Pods and claims. */
function kindOf(reporter: string, reason: string): string | undefined {
  if (/^(?:kubelet|default-scheduler|attachdetach-controller)$/.test(reporter) || /Schedul/.test(reason)) return 'Pod';
  return /Provisioning|FailedBinding|WaitForFirstConsumer/.test(reason) ? 'PersistentVolumeClaim' : undefined;
}

/** The Events that Kubernetes' own e2e framework prints after a test fails. */
export function parseEventLines(lines: readonly Line[]): ObjectRecord[] {
  let namespace: string | undefined;
  return lines.flatMap((line) => {
    namespace = COLLECTING.exec(line.text)?.[1] ?? namespace;
    const found = namespace && line.text.includes(' - event for ') ? FRAMEWORK_EVENT.exec(line.text) : undefined;
    const [, day = '', clock, hours, minutes, name = '', reporter = '', reason = '', message = ''] = found ?? [];
    const kind = found && kindOf(reporter, reason);
    const at = day.startsWith('0001') ? undefined : `${day}T${clock}${hours}:${minutes}`;
    return kind ? [eventRecord({ about: { kind, name, namespace }, reason, message, at }, line)] : [];
  });
}
