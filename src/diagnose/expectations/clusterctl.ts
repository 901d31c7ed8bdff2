import { CLUSTER_API } from '../machines.ts';
import type { Question } from '../rule.ts';
import type { Expectation, Intent } from './expectation.ts';

const COMMAND = /ailed to run clusterctl (init|move|upgrade)/;
const NOT_MOVABLE =
  /cannot start the move operation while (the control plane for )?\\*"[^"]{0,100}Kind=(\w+)\\*" ([^/\s]+)\/(\S+) is (?:still provisioning the (node|infrastructure)|not yet initialized)/;
const NOT_READY = /deployment \\*"([^"\\]+)\\*" is not ready after \w+/;
const ROLLED_OUT = /Machines should (?:not roll out after move|remain the same after the upgrade)/;

export const clusterctl: Expectation = {
  name: 'clusterctl',
  async recognise({ failure: { message }, window }, { objects }): Promise<Intent | undefined> {
    if (ROLLED_OUT.test(message)) {
      return {
        meaning: 'That clusterctl changes nothing that makes a controller replace Machines.',
        questions: [],
        missing: ["The controllers' logs from just after clusterctl ran, which give the reason for a rollout."],
      };
    }
    const command = COMMAND.exec(message)?.[1];
    if (!command) return undefined;
    const missing = [`clusterctl-${command}.log and the management cluster's objects, from artifacts/clusters/.`];
    const [, controlPlane, kind, namespace, name, part] = NOT_MOVABLE.exec(message) ?? [];
    if (kind && name) {
      const subject = await objects.get({ group: CLUSTER_API, kind, namespace, name });
      const condition = controlPlane ? 'ControlPlaneInitialized' : 'InfrastructureReady';
      const questions: Question[] = subject
        ? [part === 'node' ? { about: 'joined', subject, window } : { about: 'ready', subject, condition, window }]
        : [];
      return { meaning: `That ${kind} ${name} is provisioned, as all must be before a move.`, questions, missing };
    }
    const deployment = NOT_READY.exec(message)?.[1];
    if (!deployment) return { questions: [], missing };
    if (/is not ready after \w+: (?:Get "|failed to connect)/.test(message)) {
      return {
        meaning: `That ${deployment} turns Available. The last look at it failed to reach the API server, so its state is not known.`,
        questions: [],
        missing: ["The API server's and etcd's logs from the management cluster's control-plane machine."],
      };
    }
    const copies = await objects.list({ kind: 'Deployment', name: deployment });
    // A stock dump has no Deployments, and every management cluster of the run has one of this name.
    const pods = copies.length > 0 ? [] : await objects.list({ kind: 'Pod' });
    const candidates = [...copies, ...pods.filter((pod) => pod.name.startsWith(`${deployment}-`))];
    const isOneCluster = new Set(candidates.map(({ cluster }) => cluster)).size === 1;
    return {
      meaning: `That the provider's Deployment ${deployment} turns Available during clusterctl ${command}.`,
      questions: isOneCluster ? candidates.map((subject) => ({ about: 'ready', subject, window })) : [],
      missing: [`The Pods of ${deployment} and their Events, from the management cluster.`],
    };
  },
};
