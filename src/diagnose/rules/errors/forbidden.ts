import { controllerForbidden } from '../../causes/controller.ts';
import { defineRule } from '../../rule.ts';

const FORBIDDEN = /forbidden: User \\*"([^"\\]+)\\*" cannot (\w+) resource \\*"([^"\\]+)/;

export const forbidden = defineRule({
  name: 'forbidden',
  answers: ['error'],
  causes: [controllerForbidden],
  async apply({ subject, text }, { logs, objects }) {
    const [, user = '', verb, resource] = FORBIDDEN.exec(text) ?? [];
    const [, namespace, account] = /^system:serviceaccount:([^:]+):(.+)$/.exec(user) ?? [];
    // With no object in sight, a refused user may be the test's own.
    if (!user || (!account && !subject)) return undefined;
    const who = account ? `ServiceAccount ${namespace}/${account}` : `user ${user}`;
    const pods = (namespace ? await objects.list({ kind: 'Pod', namespace }) : []).filter(
      (one) => (one.field('spec.serviceAccountName').text ?? 'default') === account,
    );
    const pod = pods.find(({ name }) => subject?.kind === 'Pod' && name === subject.name) ?? pods[0];
    const workload = logs.files({ namespace: namespace ?? '-' }).find((file) => file.workload)?.workload;
    return {
      links: [],
      cause: {
        kind: controllerForbidden,
        summary: `RBAC forbids ${who} to ${verb} ${resource}.`,
        culprit: pod ?? (workload ? { kind: 'Deployment', namespace, name: workload } : subject),
        topic: `${verb} ${resource}`,
        fix: `Grant ${verb} on ${resource} to ${who}.`,
        pace: 'stuck',
      },
    };
  },
});
