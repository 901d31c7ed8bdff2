import type { Citation } from '../../formats/citation.ts';

/** One way in which a failed run differs from a passing one. The citation is in the failed run. */
export type Difference = {
  type: 'slower-step' | 'image' | 'version' | 'setting' | 'new-log-message';
  text: string;
  baseline?: string;
  current?: string;
  citation?: Citation;
};
