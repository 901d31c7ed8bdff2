import { differences, shownValue } from '../../evidence/objects/changes.ts';
import type { Objects } from '../../evidence/objects/objects.ts';
import type { Resource } from '../../evidence/objects/resource.ts';
import { withoutVolatileParts } from '../classify/volatile.ts';
import { gist } from '../wording.ts';
import type { Difference } from './difference.ts';

const MOST_CANDIDATES = 20;
const MOST_PER_OBJECT = 8;
/** Names and addresses that are made anew for every run. */
const GENERATED =
  /(?:Ref\.\w+|providerID|[nN]odeName|SecretName|clusterName|\.uid|\.host|\.port|\.token|apiServerEndpoint|IPs?(?:\[\d+\])?|CIDRs?(?:\[\d+\])?)$|kube-api-access|[lL]abels\.|selector\.|caCertHashes|matchFields/;

function settingsThatDiffer(baseline: Resource, current: Resource): Difference[] {
  const masked = (text = ''): string =>
    text.replaceAll(/(?<![a-z0-9])[a-z0-9]+(?:-[a-z0-9]+)+/g, (name) => withoutVolatileParts(name));
  return differences('spec', baseline.key('spec'), current.key('spec'))
    .filter(
      ({ name, before, after }) =>
        !GENERATED.test(name) && (/image|version/i.test(name) || masked(before.text) !== masked(after.text)),
    )
    .map(({ name, before, after }) => ({
      type: 'setting',
      text: `${current.kind} ${name}`,
      baseline: before.text && gist(shownValue(baseline, before) ?? ''),
      current: after.text && gist(shownValue(current, after) ?? ''),
      citation: after.cite(),
    }));
}

/** What an object is for, in terms that hold from run to run. */
function roleOf(resource: Resource): string {
  const owner = resource.field('metadata.ownerReferences').key(0).key('kind').text;
  return `${resource.name.split('-', 1)[0]} ${owner} ${Object.keys(resource.labels).filter((key) => key.includes('control-plane')).length > 0}`;
}

/** How an object's spec differs from its closest counterpart's in the baseline, whose name will not be the same. */
export async function differentSettings(current: Resource, baseline: Objects): Promise<Difference[]> {
  if (current.kind === 'Secret') return [];
  const alike = (await baseline.list({ kind: current.kind, group: current.group })).filter(
    (one) => roleOf(one) === roleOf(current),
  );
  const [closest = []] = alike
    .slice(0, MOST_CANDIDATES)
    .map((one) => settingsThatDiffer(one, current))
    .sort((a, b) => a.length - b.length);
  return closest.slice(0, MOST_PER_OBJECT);
}
