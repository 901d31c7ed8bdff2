import type { Evidence } from '../../../evidence/evidence.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { serviceQuota } from '../../causes/quota.ts';
import { unknownAddress } from '../../causes/service.ts';
import type { Cause, Finding, Link } from '../../rule.ts';
import { listed } from '../../wording.ts';
import { allowances, refusedByQuota, uncollectedQuotas } from '../admission/quota.ts';
import { appOf, containersOf } from '../workloads/pods.ts';
import { lookalikeOf, resolveHost } from './service-names.ts';

/** `setting` is the variable or flag that holds it. */
export type Address = { host: string; port?: number; setting: string; field: Field };

const HOST_AND_PORT = /(?:^|[=,\s@]|\/\/)([a-z][a-z\d_.-]{0,252}):(\d{2,5})(?=$|[,\s/?])/g;
const NAMES_A_PLACE = /ADDR|HOST|URL|URI|ENDPOINT|SERVER|SERVICE|BACKEND|UPSTREAM|TARGET|BROKER|DSN/i;

function addressesIn(setting: string, field: Field): Address[] {
  const text = field.text?.slice(0, 2000) ?? '';
  if (!NAMES_A_PLACE.test(setting) && !text.includes('://')) return [];
  const found = [...text.matchAll(HOST_AND_PORT)].map(([, host = '', port]) => ({
    host,
    port: Number(port),
    setting,
    field,
  }));
  const bare = /_HOST$/i.test(setting)
    ? /^[a-z][a-z\d.-]*$/.exec(text)?.[0]
    : /:\/\/([a-z][a-z\d.-]*)(?:\/|$)/.exec(text)?.[1];
  return [...found, ...(bare ? [{ host: bare, setting, field }] : [])].filter(({ host }) => host !== 'localhost');
}

/** What the Pod is told to call, by its variables, its flags and the ConfigMaps that it takes variables from. */
export async function addressesOf(pod: Resource, objects: Objects): Promise<Address[]> {
  const found: Address[] = [];
  for (const { spec } of containersOf(pod)) {
    for (const variable of spec.key('env').items)
      found.push(...addressesIn(variable.key('name').text ?? '', variable.key('value')));
    for (const argument of [...spec.key('command').items, ...spec.key('args').items])
      found.push(...addressesIn(/^--?[\w.-]+(?==)/.exec(argument.text ?? '')?.[0] ?? 'an argument', argument));
    for (const name of spec.key('envFrom').items.flatMap((source) => source.field('configMapRef.name').text ?? [])) {
      const map = await objects.beside(pod).get({ kind: 'ConfigMap', namespace: pod.namespace, name });
      for (const [key, value] of map?.key('data').entries ?? []) found.push(...addressesIn(key, value));
    }
  }
  return found;
}

const blame = (pod: Resource, problem: string, fix: string): Cause => ({
  kind: unknownAddress,
  summary: `${appOf(pod)} calls ${problem}.`,
  culprit: pod,
  topic: appOf(pod),
  fix,
  pace: 'stuck',
});

const settingLink = (pod: Resource, { host, port, setting, field }: Address): Link => ({
  claim: `${pod.title} is given ${host}${port ? `:${port}` : ''} in ${setting}`,
  evidence: [field.cite()],
  about: pod,
});

/** No Service has this name. If the namespace may have no more Services, that is why. */
export async function noSuchService(host: string, pod: Resource, { objects }: Evidence): Promise<Finding> {
  const address = (await addressesOf(pod, objects)).find((one) => one.host === host);
  const lookalike = await lookalikeOf(host, pod, objects, address?.setting);
  const links = address ? [settingLink(pod, address)] : [];
  const [quota] = await allowances(pod, serviceQuota, objects);
  if (!lookalike && quota && quota.room <= 0) return refusedByQuota(quota, `Service ${host}`, links);
  const absent: Link = {
    claim: `No Service has that name${lookalike ? `; the nearest is ${lookalike.name}` : ''}`,
    evidence: lookalike ? [lookalike.cite()] : [],
    inferred: true,
  };
  const where = address ? `${address.setting} in ${appOf(pod)}` : `the address that ${appOf(pod)} calls`;
  const fix = lookalike ? `Change ${where} to ${lookalike.name}.` : `Create Service ${host}, or correct ${where}.`;
  return {
    links: [...links, absent],
    cause: blame(pod, `${host}, and no Service has that name`, fix),
    missing: lookalike ? [] : await uncollectedQuotas(pod, objects),
  };
}

/**
 * Addresses that are wrong on their face. An unknown name alone is not: it may belong to an option that is off.
 * It must look like a slip for a Service that exists.
 */
export async function wrongAddresses(pod: Resource, evidence: Evidence): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const address of await addressesOf(pod, evidence.objects)) {
    const { host, port, setting } = address;
    const { service, isKnown } = await resolveHost(host, pod, evidence.objects);
    if (!service) {
      if (isKnown && (await lookalikeOf(host, pod, evidence.objects, setting)))
        findings.push(await noSuchService(host, pod, evidence));
      continue;
    }
    const ports = service.field('spec.ports').items.map((one) => one.key('port'));
    const forwards =
      service.field('spec.clusterIP').text !== 'None' && service.field('spec.type').text !== 'ExternalName';
    if (!port || !forwards || ports.length === 0 || ports.some(({ number }) => number === port)) continue;
    const offered = listed(ports.map(({ text }) => text ?? ''));
    findings.push({
      links: [
        settingLink(pod, address),
        {
          claim: `${service.title} has only port ${offered}`,
          evidence: ports.slice(0, 2).map((one) => one.cite()),
          inferred: true,
        },
      ],
      cause: blame(
        pod,
        `${host}:${port}, and that Service has only port ${offered}`,
        `Change the port of ${setting} in ${appOf(pod)} to ${ports[0]?.text}.`,
      ),
    });
  }
  return findings;
}
