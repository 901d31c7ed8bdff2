import type { Objects } from '../../../evidence/objects/objects.ts';
import { versionSkew } from '../../causes/node.ts';
import { missingReference } from '../../causes/object.ts';
import type { Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';

const NO_MATCH = /no matches for kind \\*"(\w+)\\*" in version \\*"(?:([\w.-]+)\/)?(v\w+)/;
/** Groups that the API server itself serves. Others under k8s.io, such as Gateway API's, come from CRDs. */
const BUILT_IN =
  /^(?:[a-z]*|(?:admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;
const NO_DISCOVERY = /unable to retrieve the complete list of server APIs: ([\w.-]+)\/(v\w+):/;

type Asked = { kind: string; group: string; version: string };

/** What shows that the kind exists in other versions only. `isSure` is false where it may have been served after all. */
async function otherVersions(
  { kind, group, version }: Asked,
  objects: Objects,
): Promise<{ links: Link[]; isSure: boolean } | undefined> {
  // A stable version is never removed, so there it is more likely the kind that is misspelt.
  if (BUILT_IN.test(group)) return { links: [], isSure: /alpha|beta/.test(version) };
  const definitions = await objects.list({ kind: 'CustomResourceDefinition' });
  const definition = definitions.find(
    (one) => one.field('spec.group').text === group && one.field('spec.names.kind').text === kind,
  );
  if (definition) {
    const versions = definition.field('spec.versions');
    const isServed = versions.items.some((one) => one.key('name').text === version && one.key('served').value === true);
    return isServed
      ? undefined
      : {
          links: [{ claim: `${definition.title} does not serve ${version}`, evidence: [versions.cite()] }],
          isSure: true,
        };
  }
  const dumpedAs = (await objects.list({ kind, group }))[0]?.key('apiVersion');
  if (!dumpedAs?.text || dumpedAs.text === `${group}/${version}`) return undefined;
  // A dump has each object in one version, however many are served.
  return {
    links: [{ claim: `The dump has that kind as ${dumpedAs.text}`, evidence: [dumpedAs.cite()] }],
    isSure: false,
  };
}

/** A version that is no longer served, or not yet; or else a kind whose CRD was not installed in time. */
export const unservedKind = defineRule({
  name: 'unserved-kind',
  answers: ['error'],
  causes: [versionSkew, missingReference],
  async apply({ subject, text }, { objects }): Promise<Finding | undefined> {
    const [, kind, group = '', version] = NO_MATCH.exec(text) ?? [];
    if (!kind || !version) return undefined;
    const asked = `${kind} as ${group ? `${group}/` : ''}${version}`;
    const blamed = { culprit: subject, topic: asked, pace: subject && ('stuck' as const) };
    const skew = await otherVersions({ kind, group, version }, objects);
    if (!skew) {
      const summary = `No installed CRD served ${asked} at that time.`;
      const fix = 'Install that CRD first, and wait until it is Established.';
      return { links: [], cause: { kind: missingReference, summary, fix, ...blamed } };
    }
    const summary = `The cluster does not serve ${asked}.`;
    const fix = 'Use a version that it serves in the manifest or reference, or enable that API.';
    // A controller retries, so an error that it keeps meeting is no race with the CRD's installation.
    const lead = !skew.isSure && !subject;
    return { links: skew.links, cause: { kind: versionSkew, summary, fix, avoid: [], lead, ...blamed } };
  },
});

/** One aggregated API that does not answer fails discovery for all, and with it every namespace's deletion. */
export const failedDiscovery = defineRule({
  name: 'failed-discovery',
  answers: ['error'],
  causes: [],
  async apply({ text, window }, { objects }): Promise<Finding | undefined> {
    const [, group, version] = NO_DISCOVERY.exec(text) ?? [];
    if (!group) return undefined;
    const name = `${version}.${group}`;
    const api = await objects.get({ kind: 'APIService', name });
    const backend = api?.field('spec.service');
    const { namespace, name: serviceName } = backend?.strings ?? {};
    const service = serviceName && (await objects.get({ kind: 'Service', namespace, name: serviceName }));
    if (!backend || !service)
      return { links: [], missing: [`APIService ${name}, its Service and that Service's Pods.`] };
    return {
      links: [
        {
          claim: `Service ${namespace}/${serviceName} serves ${group}/${version}`,
          evidence: [backend.cite()],
          about: api,
        },
      ],
      next: { about: 'ready', subject: service, window },
    };
  },
});
