import { Cited } from './cited-tree.ts';
import type { Entry } from './describe-outline.ts';
import { citedValue, entryOf, isoTime, itemsOf, pairsOf, rowsOf } from './describe-outline.ts';

const PROBE = /^(?:http-get (https?):\/\/[^:/]*:([\w-]+)(\S*)|tcp-socket \S*:([\w-]+)|exec \[(.*)\])/;
const TAINT = /^([^=:\s]*)(?:=([^:\s]*))?(?::(\w+))?(?: ?op=(\w+))?/;

const portOf = (text?: string): string | number | undefined => (/^\d+$/.test(text ?? '') ? Number(text) : text);

function probeOf(text: string): object {
  const [, scheme, port, path, tcpPort, command] = PROBE.exec(text) ?? [];
  const setting = (name: string): number | undefined =>
    Number(new RegExp(`${name}=(\\d+)`).exec(text)?.[1]) || undefined;
  return {
    httpGet: { scheme: scheme?.toUpperCase(), port: portOf(port), path },
    tcpSocket: { port: portOf(tcpPort) },
    exec: { command: command?.split(' ') },
    initialDelaySeconds: setting('delay'),
    timeoutSeconds: setting('timeout'),
    periodSeconds: setting('period'),
    failureThreshold: setting('#failure'),
  };
}

function portsOf(text: string): object[] {
  return [...text.matchAll(/\b(\d+)\/(\w+)(?: \(([\w-]+)\))?/g)].map(([, port, protocol, name]) => ({
    containerPort: Number(port),
    protocol,
    name,
  }));
}

function containerOf({ key, line, children }: Entry): object {
  const words = (name: string): Cited[] => itemsOf(entryOf(children, name)).map((one) => new Cited(one.text, one));
  const amounts = (name: string): object =>
    Object.fromEntries(
      (entryOf(children, name)?.children ?? []).map((one) => [one.key, new Cited(one.value, one.line)]),
    );
  return {
    name: new Cited(key, line),
    image: citedValue(children, 'Image'),
    command: words('Command'),
    args: words('Args'),
    ports: citedValue(children, 'Ports', portsOf) ?? citedValue(children, 'Port', portsOf),
    resources: { limits: amounts('Limits'), requests: amounts('Requests') },
    livenessProbe: citedValue(children, 'Liveness', probeOf),
    readinessProbe: citedValue(children, 'Readiness', probeOf),
    startupProbe: citedValue(children, 'Startup', probeOf),
  };
}

function stateOf(entry: Entry | undefined): object | undefined {
  if (!entry) return undefined;
  const { value, children } = entry;
  const details = {
    reason: citedValue(children, 'Reason'),
    message: citedValue(children, 'Message'),
    exitCode: citedValue(children, 'Exit Code', Number),
    startedAt: citedValue(children, 'Started', isoTime),
    finishedAt: citedValue(children, 'Finished', isoTime),
  };
  return { [value.toLowerCase()]: details };
}

function containerStatusOf({ key, line, children }: Entry): object[] {
  if (!entryOf(children, 'State')) return [];
  return [
    {
      name: new Cited(key, line),
      image: citedValue(children, 'Image'),
      state: stateOf(entryOf(children, 'State')),
      lastState: stateOf(entryOf(children, 'Last State')),
      ready: citedValue(children, 'Ready', (text) => text === 'True'),
      restartCount: citedValue(children, 'Restart Count', Number),
    },
  ];
}

function volumeOf({ key, line, children }: Entry): object {
  const type = entryOf(children, 'Type')?.value.split(' ')[0];
  const optional = citedValue(children, 'Optional', (text) => text === 'true');
  return {
    name: new Cited(key, line),
    configMap: type === 'ConfigMap' ? { name: citedValue(children, 'Name'), optional } : undefined,
    secret: type === 'Secret' ? { secretName: citedValue(children, 'SecretName'), optional } : undefined,
    persistentVolumeClaim: { claimName: citedValue(children, 'ClaimName') },
  };
}

/** Taints and tolerations are both printed as `key=value:Effect`. */
export function taintsOf(entry: Entry | undefined): Cited[] {
  return itemsOf(entry).map((line) => {
    const [, key, value, effect, operator] = TAINT.exec(line.text.replace(/^op=/, ' op=')) ?? [];
    return new Cited({ key, value, effect, operator }, line);
  });
}

export function describedPod(entries: readonly Entry[]): { spec: object; status: object } {
  const below = (key: string): Entry[] => entryOf(entries, key)?.children ?? [];
  return {
    spec: {
      nodeName: citedValue(entries, 'Node', (text) => text.split('/')[0]),
      serviceAccountName: citedValue(entries, 'Service Account'),
      initContainers: below('Init Containers').map(containerOf),
      containers: below('Containers').map(containerOf),
      volumes: below('Volumes').map(volumeOf),
      nodeSelector: pairsOf(entryOf(entries, 'Node-Selectors')),
      tolerations: taintsOf(entryOf(entries, 'Tolerations')),
    },
    status: {
      phase: citedValue(entries, 'Status', (text) => (text.startsWith('Terminating') ? undefined : text)),
      reason: citedValue(entries, 'Reason'),
      message: citedValue(entries, 'Message'),
      podIP: citedValue(entries, 'IP'),
      startTime: citedValue(entries, 'Start Time', isoTime),
      conditions: rowsOf(entryOf(entries, 'Conditions')).map(
        ({ cells: [type, status], line }) => new Cited({ type, status }, line),
      ),
      initContainerStatuses: below('Init Containers').flatMap(containerStatusOf),
      containerStatuses: below('Containers').flatMap(containerStatusOf),
    },
  };
}
