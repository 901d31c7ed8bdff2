import type { Citation } from '../citation.ts';

/** A Kubernetes Event, in whichever form it was saved. */
export type KubeEvent = {
  about: { kind: string; name: string; namespace?: string; cluster?: string };
  /** Of the object that it is about. */
  uid?: string;
  type?: string;
  reason: string;
  message: string;
  first?: number;
  last?: number;
  count: number;
  cite(): Citation;
};
