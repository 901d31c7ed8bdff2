import { portInUse } from '../../causes/container.ts';
import { hostLimit, nodePressure } from '../../causes/node.ts';
import type { CauseKind } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist, titleOf } from '../../wording.ts';

/** What a container runtime or a network plugin says when its host has run out of something. */
const SHORTAGES: { kind: CauseKind; sign: RegExp; what: string; fix: string }[] = [
  {
    kind: nodePressure,
    sign: /\/var\/lib\/(?:docker|containerd|containers|kubelet)\b[^\n]{0,400}no space left on device/,
    what: "The host's disk is full",
    fix: 'Free or add disk space on the host. Old images and containers are the usual hoard.',
  },
  {
    kind: hostLimit,
    sign: /no IP addresses available in range set|failed to assign an IP address to container/,
    what: 'The node has no Pod address left',
    fix: "Widen the node's Pod range, keep maxPods within it, or release leaked addresses.",
  },
  {
    kind: portInUse,
    sign: /Bind for \S{1,60} failed: port is already allocated|failed to bind host port|ports are not available/,
    what: 'A port on the host is taken',
    fix: 'Let the runtime choose the host port, or remove the container that holds it.',
  },
];

export const hostShortage = defineRule({
  name: 'host-shortage',
  answers: ['error'],
  causes: SHORTAGES.map(({ kind }) => kind),
  async apply({ subject, text }) {
    const found = SHORTAGES.find(({ sign }) => sign.test(text));
    // A port that the test itself cannot get is a matter between tests.
    if (!found || (!subject && found.kind === portInUse)) return undefined;
    const { kind, sign, what, fix } = found;
    const summary = `${what}${subject ? `, which stops ${titleOf(subject)}` : ''}: ${gist(text.slice(text.search(sign)), /^/)}.`;
    return { links: [], cause: { kind, summary, culprit: subject, topic: what, fix, avoid: [], pace: 'stuck' } };
  },
});
