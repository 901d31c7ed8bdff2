import type { Citation } from '../formats/citation.ts';
import { parseImageName } from '../formats/image-name.ts';
import type { Evidence } from './evidence.ts';
import type { Field } from './objects/field.ts';

export type ComponentVersion = { name: string; version: string; type: 'image' | 'version'; citation: Citation };

const NODE_COMPONENTS = {
  kubelet: 'kubeletVersion',
  runtime: 'containerRuntimeVersion',
  kernel: 'kernelVersion',
  os: 'osImage',
};
const START_UP_ENTRIES = 60;

type Found = Omit<ComponentVersion, 'citation'> & { cite(): Citation };

const found = (type: Found['type'], name: string | undefined, version: string | undefined, by: Field): Found[] =>
  name && version ? [{ type, name, version, cite: () => by.cite() }] : [];

async function fromObjects({ objects }: Evidence): Promise<Found[]> {
  const [nodes, pods, deployments, providers] = await Promise.all(
    ['Node', 'Pod', 'Deployment', 'Provider'].map((kind) => objects.list({ kind })),
  );
  const containers = [...(pods ?? []), ...(deployments ?? [])].flatMap((owner) => [
    ...owner.field('spec.containers').items,
    ...owner.field('spec.template.spec.containers').items,
  ]);
  return [
    ...(nodes ?? []).flatMap((node) =>
      Object.entries(NODE_COMPONENTS).flatMap(([name, key]) => {
        const field = node.field(`status.nodeInfo.${key}`);
        return found('version', name, field.text, field);
      }),
    ),
    ...containers.flatMap((container) => {
      const { repository, tag, digest } = parseImageName(container.key('image').text ?? '');
      return found('image', repository, tag ?? digest, container.key('image'));
    }),
    // clusterctl's record of what it installed.
    ...(providers ?? []).flatMap((provider) =>
      found('version', provider.name, provider.key('version').text, provider.key('version')),
    ),
  ];
}

/** Controllers log their version as they start, and that is all that a Cluster API dump has of it. */
async function fromControllerLogs({ logs }: Evidence): Promise<Found[]> {
  const controllers = logs.files({ of: 'pod' }).filter(({ workload }) => workload);
  const starts = await Promise.all(controllers.map((file) => logs.head(file, START_UP_ENTRIES)));
  return starts.flat().flatMap((entry): Found[] => {
    const version =
      /^(?:starting|version)/i.test(entry.message) &&
      /v\d+\.\d+\.\d[\w.+-]*/.exec(entry.fields.version ?? entry.message)?.[0];
    return version
      ? [{ type: 'version', name: entry.file.workload ?? '', version, cite: () => entry.cite(version) }]
      : [];
  });
}

/** What a run ran, by name. Of several versions of one component, as in an upgrade, the newest. */
export async function componentVersions(evidence: Evidence): Promise<ComponentVersion[]> {
  const all = [...(await fromObjects(evidence)), ...(await fromControllerLogs(evidence))];
  const byVersion = new Intl.Collator('en', { numeric: true });
  all.sort((a, b) => byVersion.compare(a.name, b.name) || byVersion.compare(a.version, b.version));
  return [...new Map(all.map((one) => [one.name, one])).values()].map(({ cite, ...one }) => ({
    ...one,
    citation: cite(),
  }));
}
