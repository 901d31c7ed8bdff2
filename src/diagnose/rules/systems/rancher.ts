import type { Objects } from '../../../evidence/objects/objects.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { FLEET, importedBy, OWNER_LABEL, RANCHER_MANAGEMENT, RANCHER_PROVISIONING } from '../../rancher.ts';
import type { Finding, Question } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';

const AGENT = 'cattle-cluster-agent';

async function agentsIn(cluster: Resource, objects: Objects): Promise<Resource[]> {
  const pods = await objects.list({ kind: 'Pod', namespace: 'cattle-system' });
  return pods.filter((pod) => pod.cluster === cluster.name && pod.name.startsWith(`${AGENT}-`));
}

/** Rancher's record of a cluster is ready once the agent in that cluster runs, which needs the cluster itself. */
export const rancherCluster = defineRule({
  name: 'rancher-cluster',
  answers: ['ready'],
  kinds: ['Cluster'],
  causes: [],
  async apply({ subject: record, condition, window }, { objects }): Promise<Finding | undefined> {
    if (record.group !== RANCHER_MANAGEMENT && record.group !== RANCHER_PROVISIONING) return undefined;
    const symptom = notReadyLink(record, window, ...(condition ? [condition] : []));
    const cluster = symptom && (await importedBy(record, objects));
    if (!symptom || !cluster) return undefined;
    const agents = await agentsIn(cluster, objects);
    const unready = [...agents, cluster].filter((one) => notReadyLink(one, window));
    return {
      links: [
        { ...symptom, claim: `Rancher's ${symptom.claim}` },
        {
          claim: `It stands for Cluster ${cluster.name}, and waits for ${AGENT} to run there`,
          evidence: [record.field('metadata.labels').key(OWNER_LABEL).cite()],
          about: cluster,
        },
      ],
      next: unready.map((subject): Question => ({ about: 'ready', subject, window })),
      missing: [
        agents.length > 0
          ? `Whether ${AGENT} can reach Rancher's address from inside the workload cluster; its log says.`
          : `The ${AGENT} Pod and its log, from the workload cluster's tree.`,
      ],
    };
  },
});

/** Fleet links a GitRepo to its Bundles, and those to their BundleDeployments, by labels. */
export const fleetBundles = defineRule({
  name: 'fleet-bundles',
  answers: ['ready'],
  kinds: ['GitRepo', 'Bundle'],
  causes: [],
  async apply({ subject, window }, { objects }): Promise<Finding | undefined> {
    const symptom = subject.group === FLEET ? notReadyLink(subject, window) : undefined;
    if (!symptom) return undefined;
    const [kind, label] = subject.kind === 'GitRepo' ? ['Bundle', 'repo-name'] : ['BundleDeployment', 'bundle-name'];
    const unready = (await objects.beside(subject).list({ group: FLEET, kind })).filter(
      (one) => one.labels[`${FLEET}/${label}`] === subject.name && notReadyLink(one, window),
    );
    return {
      links: [symptom],
      next: unready.map((one): Question => ({ about: 'ready', subject: one, window })),
      onlyIfExplained: true,
    };
  },
});
