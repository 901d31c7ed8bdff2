import type { LogEntry } from '../../../evidence/logs/logs.ts';
import { neverJoined, nodeUnhealthy } from '../../causes/node.ts';
import { isMachineGroup } from '../../machines.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist, plural } from '../../wording.ts';
import { controllerLogsFor } from '../controllers/controller-logs.ts';

/** Older releases log a target, as `namespace/check/machine/node`. */
const machineIn = ({ fields }: LogEntry): string => fields.Machine?.split('/')[1] ?? fields.target?.split('/')[2] ?? '';

/** A MachineHealthCheck deletes the Machines that fail, so the dump shows only a young one that looks innocent. */
export const remediation = defineRule({
  name: 'remediation',
  answers: ['joined', 'ready', 'upgraded'],
  lastResort: true,
  causes: [neverJoined, nodeUnhealthy],
  async apply({ subject: group, window }, { logs, objects }): Promise<Finding | undefined> {
    if (!isMachineGroup(group)) return undefined;
    if ((await objects.list({ kind: 'MachineHealthCheck', namespace: group.namespace })).length === 0) return undefined;
    const owners = [group, ...(await objects.children(group, 'MachineSet'))].map(({ name }) => name);
    const entries = await logs.search(controllerLogsFor(group, logs), {
      containing: 'failed health check, marking for remediation',
      ...window,
      where: (entry) => owners.includes(machineIn(entry).replace(/-[a-z0-9]+$/, '')),
    });
    const last = entries.at(-1);
    if (!last) return undefined;
    const count = new Set(entries.map(machineIn)).size;
    const why = gist(last.fields.message ?? last.fields.reason ?? last.text).replace(/^Health check failed: /, '');
    const claim = `A MachineHealthCheck had ${plural(count, 'Machine')} of ${group.title} replaced during the wait: ${why}`;
    return {
      links: [{ claim, evidence: [last.cite('failed health check')], about: group }],
      cause: {
        kind: why.includes('failed to report startup') ? neverJoined : nodeUnhealthy,
        summary: `${claim}.`,
        culprit: { kind: 'Machine', namespace: group.namespace, name: machineIn(last) },
        topic: 'remediation',
        fix: "Pause the MachineHealthCheck to keep a failing Machine and its logs. If its Machines are only slow, lengthen the check's timeout.",
        avoid: ['A longer wait: each replacement fails in the same way.'],
        pace: 'stuck',
        // One replacement may be what the test is about.
        lead: count < 2,
      },
    };
  },
});
