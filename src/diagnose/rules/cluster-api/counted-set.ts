import { wrongExpectation } from '../../causes/test.ts';
import { machinesOf } from '../../machines.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { laggingLink } from './machine-progress.ts';

/** The framework's WaitForMachineDeploymentNodesToExist counts the Machines of whichever MachineSet is listed first. */
export const countedSet = defineRule({
  name: 'counted-set',
  answers: ['failure'],
  causes: [wrongExpectation],
  async apply({ failure, awaited: [question], window }, { objects }): Promise<Finding | undefined> {
    if (question?.about !== 'joined' || !failure.message.includes(' nodes to be created for MachineDeployment '))
      return undefined;
    const { subject, replicas } = question;
    const [counted] = await objects.children(subject, 'MachineSet');
    const asked = counted?.field('spec.replicas');
    const machines = await machinesOf(subject, objects);
    const haveJoined = machines.length === replicas && !machines.some((one) => laggingLink(one, 'joined', window));
    if (!counted || asked?.number !== 0 || !haveJoined) return undefined;
    return {
      links: [
        {
          claim: `Every Machine of ${subject.title} had its Node`,
          evidence: machines.slice(0, 3).map((one) => one.field('status.nodeRef').cite()),
          about: subject,
        },
        {
          claim: `The wait counts only in ${counted.title}, which is scaled to 0`,
          evidence: [asked.cite()],
          inferred: true,
        },
      ],
      cause: {
        kind: wrongExpectation,
        summary: `The wait counts the Machines of ${counted.title}, an old revision. Those of the current one all have Nodes.`,
        culprit: counted,
        topic: 'old MachineSet',
        fix: 'After a rollout, count the Machines of the whole MachineDeployment, or of its newest revision.',
      },
    };
  },
});
