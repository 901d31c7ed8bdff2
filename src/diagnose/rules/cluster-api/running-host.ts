import type { Evidence } from '../../../evidence/evidence.ts';
import { bootstrapFailed, neverJoined, notProvisioned } from '../../causes/node.ts';
import { hostNamesOf, workloadObjects } from '../../machines.ts';
import type { Finding } from '../../rule.ts';
import { gist } from '../../wording.ts';
import { BEFORE_KUBEADM } from '../nodes/host-services.ts';
import type { Parts } from './machine-parts.ts';

/** A kubelet's log shows that the host exists, whatever its provider reports, and whether kubeadm got as far as configuring it. */
export async function runningHost(
  { machine, window }: Parts,
  step: Finding,
  { logs, objects }: Evidence,
): Promise<Partial<Finding>> {
  const [file] = hostNamesOf(machine).flatMap((name) => logs.ofNode(name, 'kubelet'));
  const tail = file ? await logs.tail(file, 20) : [];
  const last = tail.findLast(({ program = 'kubelet', at }) => program === 'kubelet' && at !== undefined);
  if (!last) return {};
  const blamed = { culprit: machine, topic: 'Machine', pace: 'stuck' } as const;
  if (BEFORE_KUBEADM.test(last.text) && (last.at ?? 0) > (window.from + window.to) / 2) {
    const claim = `Its kubelet still lacks a file that kubeadm writes: ${gist(last.error ?? last.message)}`;
    const summary = `Bootstrap never configured the kubelet of ${machine.title}.`;
    return {
      closing: [{ claim, evidence: [last.cite()], inferred: true }],
      cause: { kind: bootstrapFailed, summary, ...blamed },
      missing: ["That machine's bootstrap output: cloud-init-output.log, or on Docker the provider's log."],
    };
  }
  if (step.cause?.kind !== notProvisioned) return {};
  const summary = `The host of ${machine.title} runs a kubelet, but its Node never registered.`;
  const lead = !(await workloadObjects(machine, objects).collected('Node'));
  return {
    closing: [{ claim: 'Its host is up, but no Node has registered for it', evidence: [last.cite()], inferred: true }],
    cause: { kind: neverJoined, summary, ...blamed, lead },
    missing: [],
  };
}
