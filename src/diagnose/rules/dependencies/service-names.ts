import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { memoised } from '../../../formats/memoised.ts';
import { isNearly, lettersOf } from '../../classify/spelling.ts';

type Directory = {
  named(name: string): Resource | undefined;
  spelled(letters: string): Resource | undefined;
  nearly(letters: string): Resource | undefined;
  isComplete: boolean;
};

const directories = new WeakMap<Objects, (namespace?: string) => Promise<Directory>>();

async function directoryOf(here: Objects, namespace?: string): Promise<Directory> {
  const services = await here.list({ kind: 'Service', namespace });
  const byName = new Map(services.map((service) => [service.name, service]));
  const byLetters = new Map(services.map((service) => [lettersOf(service.name), service]));
  const spellings = [...byLetters.keys()];
  return {
    named: (name) => byName.get(name),
    spelled: (letters) => byLetters.get(letters),
    nearly: memoised((letters: string) => byLetters.get(spellings.find((one) => isNearly(letters, one)) ?? '')),
    // A namespace with no Services may have no file for them.
    isComplete: (await here.collected('Service')) && (await here.collected('Pod', namespace)),
  };
}

/** Every Pod's addresses are looked up, so each namespace's Services are indexed once. */
function directory(pod: Resource, namespace: string | undefined, objects: Objects): Promise<Directory> {
  const here = objects.beside(pod);
  const known = directories.get(here) ?? memoised((one?: string) => directoryOf(here, one));
  directories.set(here, known);
  return known(namespace);
}

/** The Service that a host name stands for. `isKnown`: no Service means that the name does not exist. */
export async function resolveHost(
  host: string,
  pod: Resource,
  objects: Objects,
): Promise<{ service?: Resource; isKnown: boolean }> {
  const labels = host.replace(/\.svc(?:\..*)?$/s, '').split('.');
  const [last = '', name] = labels.toReversed();
  const own = await directory(pod, pod.namespace, objects);
  const other = name ? await directory(pod, last, objects) : own;
  // `db-0.db` is a Pod of a headless Service.
  const service = (name ? other.named(name) : undefined) ?? own.named(last);
  const isAlias = pod
    .field('spec.hostAliases')
    .items.some((alias) => alias.key('hostnames').items.some(({ text }) => text === host));
  return { service, isKnown: service !== undefined || (other.isComplete && !isAlias) };
}

/** The Service that an unknown name was probably meant to be. A variable is often named after it: CART_SERVICE_ADDR. */
export async function lookalikeOf(
  host: string,
  pod: Resource,
  objects: Objects,
  setting = '',
): Promise<Resource | undefined> {
  const { nearly, spelled } = await directory(pod, pod.namespace, objects);
  const hinted = spelled(lettersOf(setting.replace(/(?:ADDR(?:ESS)?|HOST|URL|ENDPOINT)$/i, '')));
  return hinted ?? nearly(lettersOf(host.split('.', 1)[0] ?? ''));
}
