import type { Logs } from '../../../evidence/logs/logs.ts';
import type { ObjectRef } from '../../../evidence/objects/resource.ts';
import { kubeletDown, runtimeDown } from '../../causes/node.ts';
import { hostNamesOf } from '../../machines.ts';
import type { CauseKind, Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';

export type UnitState = { node: string; unit: string; isDown: boolean; state: string; link: Link };

/** A unit that never ran has no `since`: it is installed, and something else does its job. */
const DOWN = /^(?:(?:inactive|deactivating|activating \(auto-restart\)).* since |failed)/;

/** What `systemctl status` said of these units, on one node or on all. */
export async function unitStates(logs: Logs, units: readonly string[], node?: string): Promise<UnitState[]> {
  const files = logs
    .files(node ? { of: 'node', node } : { of: 'node' })
    .filter(({ path, unit = '' }) => path.endsWith('.status.log') && units.includes(unit));
  const entries = await logs.search(files, { containing: ' Active: ' });
  return entries.flatMap((entry) => {
    const [citation, { node = '', unit = '' }] = [entry.cite(' Active: '), entry.file];
    const active = /^Active: (.*)/.exec(citation.quote)?.[1];
    if (!active || !(DOWN.test(active) || active.startsWith('active'))) return [];
    const state = active.split(' since ', 1)[0] ?? '';
    const link = { claim: `systemd has ${unit} on ${node} as ${state}`, evidence: [citation] };
    return [{ node, unit, isDown: DOWN.test(active), state, link }];
  });
}

export function stoppedUnit({ node, unit, state, link }: UnitState, kind: CauseKind, subject?: ObjectRef): Finding {
  const culprit = subject ?? { kind: 'Node', name: node };
  return {
    links: [link],
    cause: {
      kind,
      summary: `${unit} is not running on ${node}: it is ${state}.`,
      culprit,
      topic: 'node',
      fix: `Start ${unit} on ${node}, and find why it stopped: journalctl -u ${unit}.`,
      pace: 'stuck',
      // Its own log may say why.
      general: true,
    },
  };
}

export const hostUnits = defineRule({
  name: 'host-units',
  answers: ['booted'],
  causes: [kubeletDown, runtimeDown],
  async apply({ subject, host }, { logs }) {
    for (const name of host ? [host] : hostNamesOf(subject)) {
      const runtimes = await unitStates(logs, ['containerd', 'crio', 'docker'], name);
      if (runtimes[0] && runtimes.every(({ isDown }) => isDown)) return stoppedUnit(runtimes[0], runtimeDown, subject);
      const [kubelet] = await unitStates(logs, ['kubelet'], name);
      if (kubelet?.isDown) return stoppedUnit(kubelet, kubeletDown, subject);
    }
    return undefined;
  },
});
