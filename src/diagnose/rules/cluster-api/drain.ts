import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import { finalizer } from '../../causes/object.ts';
import { volumeAttach } from '../../causes/volume.ts';
import type { Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { shareOf } from '../../window.ts';
import { gist } from '../../wording.ts';
import { controllerLogsFor } from '../controllers/controller-logs.ts';
import { BUDGET, POD, podIn } from '../errors/refused-eviction.ts';

/** Up to 1.8 the reason is only in the controller's log. */
async function drainReport(
  machine: Resource,
  window: Span,
  { logs }: Evidence,
): Promise<{ text: string; citation: Citation } | undefined> {
  const [deleting, old] = [conditionOf(machine, 'Deleting'), conditionOf(machine, 'DrainingSucceeded')];
  const condition = deleting?.reason === 'DrainingNode' ? deleting : old?.verdict === 'bad' ? old : undefined;
  if (!condition) return undefined;
  const stated = { text: condition.message, citation: condition.cite() };
  if (POD.test(condition.message)) return stated;
  const logged = await logs.search(controllerLogsFor(machine, logs), {
    containing: machine.name,
    ...window,
    where: ({ text }) => BUDGET.test(text),
  });
  const last = logged.at(-1);
  return last ? { text: last.text, citation: last.cite(BUDGET) } : stated;
}

export const drain = defineRule({
  name: 'drain',
  answers: ['gone'],
  kinds: ['Machine'],
  causes: [finalizer],
  async apply({ subject: machine, window }, evidence): Promise<Finding | undefined> {
    const report = machine.deletingSince ? await drainReport(machine, window, evidence) : undefined;
    if (!report) return undefined;
    const lines = report.text.split('\n');
    const line = lines.find((one) => BUDGET.test(one)) ?? lines.find((one) => POD.test(one)) ?? report.text;
    const blocked: Link = {
      claim: `${machine.title} cannot finish its drain: ${gist(line.replace(/^\s*\* /, ''))}`,
      evidence: [report.citation],
      about: machine,
    };
    if (BUDGET.test(line))
      return {
        links: [blocked],
        next: { about: 'error', subject: machine, text: line, citation: report.citation, window },
      };
    const ref = podIn(line);
    const pod = ref && (await evidence.objects.get({ ...ref, cluster: machine.field('spec.clusterName').text }));
    const next: Question[] = [
      { about: 'error', subject: ref ?? machine, text: line, citation: report.citation, window },
    ];
    if (pod?.deletingSince) next.unshift({ about: 'gone', subject: pod, window });
    const summary = `The drain of ${machine.title} does not finish: ${gist(line)}.`;
    return {
      links: [blocked],
      next,
      cause: { kind: finalizer, summary, culprit: ref ?? machine, lead: true },
      missing: ['That Pod and its Node, dumped during the drain.'],
    };
  },
});

export const volumeDetach = defineRule({
  name: 'volume-detach',
  answers: ['gone'],
  kinds: ['Machine'],
  causes: [volumeAttach],
  async apply({ subject: machine, window }): Promise<Finding | undefined> {
    const deleting = conditionOf(machine, 'Deleting');
    if (deleting?.reason !== 'WaitingForVolumeDetach') return undefined;
    const since = Date.parse(/started at (\S+Z)/.exec(deleting.message)?.[1] ?? '') || (deleting.since ?? window.to);
    if (shareOf({ from: since, to: window.to }, window) < 0.5) return undefined;
    const claim = `${machine.title} cannot be deleted: ${gist(deleting.message)}`;
    return {
      links: [{ claim, evidence: [deleting.cite()], about: machine }],
      cause: {
        kind: volumeAttach,
        summary: `${claim}.`,
        culprit: machine,
        topic: 'detach',
        fix: "Find why the CSI driver does not detach them, in its controller's log and their VolumeAttachments.",
        avoid: ['Skipping the wait for volumes: deleting a machine can take its attached disks with it.'],
        pace: 'stuck',
      },
    };
  },
});
