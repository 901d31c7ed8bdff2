import { kubeletDown, nodePressure, nodeUnhealthy, runtimeDown } from '../causes/node.ts';
import type { CauseKind } from '../rule.ts';

/** What a Node's condition message, or a Machine's copy of it, says. A missing network has no kind: it is never the root. */
export function classifyNodeMessage(message: string): { kind?: CauseKind; what?: string } {
  if (/Kubelet (?:stopped|never) post/.test(message))
    return { kind: kubeletDown, what: 'its kubelet stopped posting node status' };
  if (/container runtime is down|RuntimeReady=false/.test(message))
    return { kind: runtimeDown, what: 'container runtime is down' };
  if (/PLEG is not healthy/.test(message))
    return { kind: runtimeDown, what: 'its runtime does not answer (PLEG is not healthy)' };
  if (/NetworkPluginNotReady|cni (?:plugin|config)/.test(message)) return { what: 'no CNI yet' };
  return {
    kind: /(?:Memory|Disk|PID)Pressure|has (?:disk pressure|insufficient)/.test(message) ? nodePressure : nodeUnhealthy,
  };
}
