import { conditionsOf } from './conditions.ts';
import type { Resource } from './resource.ts';

/** The last moment that an object shows. Its dump was taken no earlier. */
export function latestTimeOf(resource: Resource): number {
  const conditionTimes = conditionsOf(resource).flatMap(({ since, field }) => [
    since,
    field.key('lastHeartbeatTime').time,
  ]);
  const writeTimes = resource.field('metadata.managedFields').items.map((entry) => entry.key('time').time);
  const times = [
    resource.origin.seenAt,
    resource.createdAt,
    resource.field('spec.renewTime').time,
    ...conditionTimes,
    ...writeTimes,
  ];
  return Math.max(0, ...times.filter((time) => time !== undefined));
}
