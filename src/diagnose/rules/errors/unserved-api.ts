import { versionSkew } from '../../causes/node.ts';
import { missingReference } from '../../causes/object.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';

const NO_MATCH = /no matches for kind \\*"(\w+)\\*" in version \\*"(?:([\w.-]+)\/)?(v\w+)/;
/** Groups that the API server itself serves. Others under k8s.io, such as Gateway API's, come from CRDs. */
const BUILT_IN =
  /^(?:[a-z]*|(?:admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;
const NO_DISCOVERY = /unable to retrieve the complete list of server APIs: ([\w.-]+)\/(v\w+):/;

/** A version that is no longer served, or not yet; or else a kind whose CRD was never installed. */
export const unservedKind = defineRule({
  name: 'unserved-kind',
  answers: ['error'],
  causes: [versionSkew, missingReference],
  async apply({ subject, text }, { objects }): Promise<Finding | undefined> {
    const [, kind, group = '', version] = NO_MATCH.exec(text) ?? [];
    if (!kind) return undefined;
    const asked = group ? `${group}/${version}` : version;
    const [served] = await objects.list({ kind, group });
    const servedAs = served?.key('apiVersion');
    // The CRD came later, so the error tells of a race.
    const isServedNow = servedAs?.text === asked;
    const links = servedAs?.text
      ? [{ claim: `The dump has that kind as ${servedAs.text}`, evidence: [servedAs.cite()] }]
      : [];
    const blamed = { culprit: subject, topic: `${kind} ${asked}`, pace: subject && ('stuck' as const) };
    if (BUILT_IN.test(group) || (served && !isServedNow)) {
      const summary = `The cluster does not serve ${kind} as ${asked}.`;
      const fix = `Use ${servedAs?.text ?? 'a version that it serves'} in the manifest or reference, or enable that API.`;
      return { links, cause: { kind: versionSkew, summary, fix, avoid: [], ...blamed } };
    }
    const summary = `The CRD that serves ${kind} as ${asked} was not installed${isServedNow ? ' yet' : ''}.`;
    const fix = 'Install that CRD first, and wait until it is Established.';
    return { links, cause: { kind: missingReference, summary, fix, ...blamed } };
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
