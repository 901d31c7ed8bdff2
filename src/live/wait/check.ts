import type { Change } from '../record/change-line.ts';
import type { View } from './view.ts';
import type { Question } from './wait-file.ts';

export type Verdict = {
  /**
   * `hopeless` cannot recover. `holding` is right so far and must stay so, which the timeout does not cut short.
   * `broken` did not stay so.
   */
  state: 'met' | 'pending' | 'hopeless' | 'holding' | 'broken';
  /** One line, shown whenever it changes. */
  seen: string;
  /** What to ask the engine, if the wait fails here. */
  question?: Question;
  /** When to judge again even if nothing changes. */
  judgeAgainAt?: number;
};

export type Check = {
  /** Completes "waiting for …". */
  goal: string;
  judge(view: View): Promise<Verdict>;
  /** For a check that fails on a change: what it saw, and from when changes count. */
  history?(): { since: number; changes: Change[] };
};
