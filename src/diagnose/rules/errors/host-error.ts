import { bootstrapFailed, hostLimit, versionSkew } from '../../causes/node.ts';
import { innermost } from '../../classify/volatile.ts';
import type { CauseKind } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist, titleOf } from '../../wording.ts';

/** The most specific first: a failed kubeadm phase is only the wrapper of the two before it. */
const SIGNS: [CauseKind, RegExp, string][] = [
  [
    hostLimit,
    /too many open files|inotify[^\n]{0,200}no space left on device|Failed to (?:create|allocate) [^\n]{0,40}inotify/i,
    "A limit of the host's kernel was reached",
  ],
  [
    versionSkew,
    /unrecognized feature gate[^\n"]{0,100}|\[ERROR Kube(?:let|rnetes)Version\][^\n]{0,200}|this version of kubeadm only supports[^\n]{0,200}/,
    'Versions do not fit together',
  ],
  [
    bootstrapFailed,
    /\[ERROR [\w/.-]+\]: [^\n]{0,300}|error execution phase [^\n]{0,300}|failed to exec \w+ bootstrap[^\n]{0,300}/,
    'Bootstrap failed',
  ],
];

export const hostError = defineRule({
  name: 'host-error',
  answers: ['error'],
  causes: [hostLimit, versionSkew, bootstrapFailed],
  async apply({ subject, text }) {
    const [kind, sign, what] = SIGNS.find(([, pattern]) => pattern.test(text)) ?? [];
    if (!kind || !sign) return undefined;
    const said =
      kind === hostLimit
        ? text
        : (/\[ERROR [^\n]{0,300}/.exec(text) ??
            /error execution phase [^\n]{0,300}/.exec(text) ??
            sign.exec(text) ?? [text])[0];
    const summary = `${what}${subject ? ` on ${titleOf(subject)}` : ''}: ${gist(said, sign)}.`;
    const avoid = kind === bootstrapFailed && said.includes('[ERROR ') ? ['Ignoring preflight errors.'] : [];
    return { links: [], avoid, cause: { kind, summary, culprit: subject, topic: innermost(said), pace: 'stuck' } };
  },
});
