import { memoised } from '../formats/memoised.ts';
import type { KubeEvent } from '../formats/objects/event.ts';
import { parseEventsLog } from '../formats/objects/events-log.ts';
import type { Files } from './files.ts';
import type { Objects } from './objects/objects.ts';
import type { ObjectRef } from './objects/resource.ts';
import { Resource } from './objects/resource.ts';

export type { KubeEvent };

export type Events = {
  /** Oldest first. Those of an earlier object with the same name are left out. */
  about(object: ObjectRef | Resource): Promise<KubeEvent[]>;
  /** All of a namespace, or of the run, including those of objects that are gone. */
  all(namespace?: string): Promise<KubeEvent[]>;
};

export type EventsLogFile = { path: string; namespace?: string };

/** Core events and `events.k8s.io` ones name the same things differently. */
function toEvent(event: Resource): KubeEvent {
  const either = (...paths: string[]) => paths.map((path) => event.field(path)).find(({ exists }) => exists);
  const subject = either('involvedObject', 'regarding')?.strings ?? {};
  const message = either('message', 'note');
  const first = either('firstTimestamp', 'deprecatedFirstTimestamp', 'eventTime', 'metadata.creationTimestamp')?.time;
  return {
    about: {
      kind: subject.kind ?? '',
      name: subject.name ?? '',
      namespace: subject.namespace || undefined,
      cluster: event.cluster,
    },
    uid: subject.uid,
    type: event.key('type').text,
    reason: event.key('reason').text ?? '',
    message: message?.text ?? '',
    first,
    last: either('series.lastObservedTime', 'lastTimestamp', 'deprecatedLastTimestamp')?.time ?? first,
    count: either('series.count', 'count', 'deprecatedCount')?.number ?? 1,
    cite: () => (message ?? event).cite(),
  };
}

const oldestFirst = (a: KubeEvent, b: KubeEvent): number => (a.last ?? 0) - (b.last ?? 0);

export function eventStore(logs: readonly EventsLogFile[], files: Files): (objects: Objects) => Events {
  const parsed = memoised(
    async (path: string): Promise<KubeEvent[]> => parseEventsLog(path, (await files.text(path)) ?? ''),
  );
  const converted = memoised(toEvent);

  return (objects: Objects): Events => {
    async function find(namespace?: string, linkedTo?: string): Promise<KubeEvent[]> {
      const near = logs.filter((log) => !namespace || (log.namespace ?? namespace) === namespace);
      const [dumped, ...logged] = await Promise.all([
        objects.list({ kind: 'Event', namespace, linkedTo }).then((events) => events.map(converted)),
        ...near.map(({ path }) => parsed(path)),
      ]);
      return [...dumped, ...logged.flat().filter(({ about }) => !namespace || about.namespace === namespace)];
    }
    return {
      all: async (namespace) => (await find(namespace)).sort(oldestFirst),
      async about(object: ObjectRef | Resource): Promise<KubeEvent[]> {
        const uid = object instanceof Resource ? object.field('metadata.uid').text : undefined;
        // Events of cluster-scoped objects are filed under `default`.
        const events = await find(object.namespace ?? 'default', object.name);
        return (
          events
            .filter(({ about }) => about.kind === object.kind && about.name === object.name)
            .filter(({ about }) => !about.cluster || !object.cluster || about.cluster === object.cluster)
            // The kubelet gives a Node's name as its uid, and a static Pod's uid is not its mirror's.
            .filter((event) => !uid || !event.uid?.includes('-') || event.uid === uid || event.uid === object.name)
            .sort(oldestFirst)
        );
      },
    };
  };
}
