import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { dump } from 'js-yaml';
import { z } from 'zod';
import { conditionsOf } from '../evidence/objects/conditions.ts';
import { Field } from '../evidence/objects/field.ts';
import type { Resource } from '../evidence/objects/resource.ts';
import { redactObject } from '../redact/objects.ts';
import { iso } from '../report/failure.ts';
import { InputError } from '../sources/input-error.ts';
import type { OpenRun, Runs } from './open-runs.ts';
import { sourceName } from './open-runs.ts';
import { addTool, pageOf, paging, timeOf, timeText } from './tool.ts';

const MOST_EVENTS = 10;

const where = {
  source: sourceName,
  namespace: z.string().optional(),
  at: timeText
    .optional()
    .describe('As of this time, in UTC unless it has a zone. By default, that of the first failure'),
};

const momentOf = ({ report }: OpenRun, at: string | undefined): number | undefined =>
  timeOf(at ?? report.failures[0]?.failedAt);

function lineOf(resource: Resource): object {
  const { kind, namespace, name, cluster } = resource;
  const badConditions = conditionsOf(resource)
    .filter(({ verdict, superseded }) => verdict === 'bad' && !superseded)
    .map(({ type, status, reason }) => `${type}=${status} ${reason}`.trim());
  return { kind, namespace, name, cluster, deletingSince: iso(resource.deletingSince), badConditions };
}

/** A dump is taken after the failure and has often healed, which an agent must not mistake for the state back then. */
function standingOf(resource: Resource, time: number | undefined): object {
  const { seenAt } = resource.origin;
  const isLater = (moment = 0): boolean => time !== undefined && moment > time;
  if (seenAt !== undefined && !isLater(seenAt)) return { state: 'recorded', seenAt: iso(seenAt) };
  const changedSince = [
    ...(isLater(resource.createdAt) ? [`created at ${iso(resource.createdAt)}`] : []),
    ...(isLater(resource.deletingSince) ? [`deletion began at ${iso(resource.deletingSince)}`] : []),
    ...conditionsOf(resource)
      .filter(({ since, superseded }) => isLater(since) && !superseded)
      .map(({ type, status, since }) => `${type} turned ${status} at ${iso(since)}`),
  ];
  return { state: 'from a dump, which may differ from the time asked for', changedSince };
}

function yamlOf(resource: Resource, path: string | undefined): string[] {
  const body = redactObject(resource.value) as { metadata?: { managedFields?: unknown } };
  if (path === undefined) delete body.metadata?.managedFields;
  const whole = new Field(body, resource.origin.locate);
  const field = path === undefined ? whole : whole.field(path);
  if (!field.exists) throw new InputError(`${resource.title} has no field ${path}.`);
  return dump(field.value, { lineWidth: -1 }).trimEnd().split('\n');
}

export function addObjectTools(server: McpServer, runs: Runs): void {
  addTool(
    server,
    'list_objects',
    "The Kubernetes objects in a run's artifacts, each with its bad conditions.",
    { ...where, kind: z.string().optional().describe('Such as Machine'), ...paging },
    ({ source, kind, namespace, at, ...page }) =>
      runs.use(source, async (open) => {
        const found = await open.run.at(momentOf(open, at)).objects.list({ kind, namespace });
        return pageOf(found.map(lineOf), page);
      }),
  );
  addTool(
    server,
    'get_object',
    'One Kubernetes object as of a time, as lines of YAML, with its latest Events. A recording gives the version of that time. A dump gives its own, and `changedSince` lists what is known to have changed in between.',
    {
      ...where,
      kind: z.string(),
      name: z.string(),
      cluster: z.string().optional().describe('The one to prefer, if several hold the object'),
      field: z.string().optional().describe('Only this part, such as status.conditions or metadata.managedFields'),
      ...paging,
      limit: paging.limit.unwrap().default(500),
    },
    ({ source, at, field, offset, limit, ...ref }) =>
      runs.use(source, async (open) => {
        const time = momentOf(open, at);
        const { objects, events } = open.run.at(time);
        const resource = await objects.get(ref);
        if (!resource) {
          const why = (await objects.collected(ref.kind, ref.namespace))
            ? 'others of its kind were collected'
            : 'its kind was not collected, so it may well have existed';
          throw new InputError(`The artifacts hold no ${ref.kind} ${ref.name} for that time; ${why}.`);
        }
        const { path, line } = resource.cite();
        const until = (await events.about(resource)).filter(({ first = 0 }) => first <= (time ?? first));
        const latest = (offset === 0 ? until : [])
          .slice(-MOST_EVENTS)
          .map(({ type, reason, message, count, last }) => ({ type, reason, message, count, last: iso(last) }));
        const facts = { asOf: iso(time), ...standingOf(resource, time), cluster: resource.cluster, path, line };
        return { ...facts, events: latest, ...pageOf(yamlOf(resource, field), { offset, limit }) };
      }),
  );
}
