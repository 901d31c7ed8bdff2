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
    if (!account) return undefined;
    const pod = (await objects.list({ kind: 'Pod', namespace })).find(
      (one) => (one.field('spec.serviceAccountName').text ?? 'default') === account,
    );
    const workload = logs.files({ namespace }).find((file) => file.workload)?.workload;
    return {
      links: [],
      cause: {
        kind: controllerForbidden,
        summary: `RBAC forbids ServiceAccount ${namespace}/${account} to ${verb} ${resource}.`,
        culprit: pod ?? (workload ? { kind: 'Deployment', namespace, name: workload } : subject),
        topic: `${verb} ${resource}`,
        fix: `Grant ${verb} on ${resource} to ServiceAccount ${namespace}/${account}.`,
        pace: 'stuck',
      },
    };
  },
});
