import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Span } from '../../rule.ts';

export type UnstartedContainer = { image: string; spec: Field; waiting: Field; startedAt?: number };

/** The containers that had not yet run when the wait began. Only these can have been held up by their image. */
export function startedDuringOrNever(pod: Resource, window: Span): UnstartedContainer[] {
  const statuses = [...pod.field('status.initContainerStatuses').items, ...pod.field('status.containerStatuses').items];
  return [...pod.field('spec.initContainers').items, ...pod.field('spec.containers').items].flatMap((spec) => {
    const status = statuses.find((one) => one.key('name').text === spec.key('name').text) ?? pod.key('status');
    const startedAt = status.field('state.running.startedAt').time ?? status.field('state.terminated.startedAt').time;
    const waiting = status.field('state.waiting');
    const ranBefore = (status.key('restartCount').number ?? 0) > 0 && !/Image/.test(waiting.key('reason').text ?? '');
    const image = spec.key('image').text;
    return image && !ranBefore && (startedAt ?? window.to) >= window.from ? [{ image, spec, waiting, startedAt }] : [];
  });
}
