import { versionSkew } from '../../causes/node.ts';
import { defineRule } from '../../rule.ts';
import { titleOf } from '../../wording.ts';

const SKEW = /version \(v?([\w.+-]+)\) and ControlPlane version \(v?([\w.+-]+)\) do not conform to/;

export const preflightSkew = defineRule({
  name: 'preflight-skew',
  answers: ['error'],
  causes: [versionSkew],
  async apply({ subject, text }) {
    const [, workers, controlPlane] = SKEW.exec(text) ?? [];
    // While a control plane upgrades, its workers lag as a matter of course.
    if (!subject || !workers || text.includes('ControlPlaneIsStable')) return undefined;
    return {
      links: [],
      cause: {
        kind: versionSkew,
        summary: `A preflight check holds ${titleOf(subject)} back: Machines of v${workers} may not join a control plane of v${controlPlane}.`,
        culprit: subject,
        topic: 'preflight',
        fix: "Give the workers the control plane's minor version. In an upgrade, the control plane goes first.",
        avoid: ['Skipping the preflight check: it guards against a join that is not supported.'],
        pace: 'stuck',
      },
    };
  },
});
