import type { CauseKind } from '../rule.ts';

const quotaOf = (name: string, what: string, evidence = '`exceeded quota` in a refused request.'): CauseKind => ({
  code: `quota/${name}`,
  meaning: `The namespace's ResourceQuota allows no more ${what}.`,
  evidence,
  fix: `Raise the quota, or use less of it in that namespace.`,
  avoid: ['Adding Nodes: the API server refuses the object before any Node is considered.'],
});

const OR_ABSENT = '`exceeded quota` in a refused request, or a missing object for which the quota has no room.';

export const cpuQuota: CauseKind = quotaOf('cpu', 'CPU');
export const memoryQuota: CauseKind = quotaOf('memory', 'memory');
export const podQuota: CauseKind = quotaOf('pods', 'Pods');
export const serviceQuota: CauseKind = quotaOf('services', 'Services', OR_ABSENT);
export const storageQuota: CauseKind = quotaOf('storage', 'storage or claims', OR_ABSENT);
export const otherQuota: CauseKind = quotaOf('other', 'of another resource, such as GPUs or Secrets');
