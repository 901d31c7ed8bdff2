import type { Resource } from '../../evidence/objects/resource.ts';
import { outputWhileWaiting } from '../../evidence/quoted/quoted-objects.ts';
import { groupBy } from '../../formats/group-by.ts';
import { withoutVolatileParts } from '../classify/volatile.ts';
import type { Question, Span } from '../rule.ts';
import { notReadyLink } from '../window.ts';
import { listed } from '../wording.ts';
import type { Expectation, Intent } from './expectation.ts';
import { namespacesIn, objectsNamedIn, wantsGone } from './mentions.ts';
import { isWait, WANTS_TROUBLE } from './printed-objects.ts';
import { objectsSelectedIn } from './selectors.ts';

/** A poll's own log line, as against the rest that a test prints. */
const OF_A_POLL = /\b(?:wait(?:ing)?|polling|number of|rollout status)\b/i;
const WANTS_UPGRADED = /\bupgraded\b/i;
const MOST_SUBJECTS = 3;
const STEPS_LOOKED_BACK = 3;

function questionFor(subject: Resource, text: string, window: Span): Question {
  if (wantsGone(text)) return { about: 'gone', subject, window };
  if (WANTS_UPGRADED.test(text))
    return { about: 'upgraded', subject, version: /\bv\d+\.\d+\.\d[\w.+-]*\w|\bv\d+\.\d+\.\d/.exec(text)?.[0], window };
  return { about: 'ready', subject, window };
}

/** For any suite: the wait was for the objects that its message names or selects, or else its last step or its polls. */
export const namedObjects: Expectation = {
  name: 'named-objects',
  async recognise({ test, failure, gomega, steps, window }, { objects }): Promise<Intent | undefined> {
    if (objects.dumps.length === 0) return undefined;
    const waited = isWait(failure) || gomega.waitedMs !== undefined;
    const printed = waited ? outputWhileWaiting(test, failure).map(({ quote }) => quote) : [];
    const polls = printed.filter((line) => OF_A_POLL.test(line)).reverse();
    // A poll logs alike each time. A single line may be of an earlier wait in the same step.
    const repeated = [...groupBy(polls, withoutVolatileParts).values()].filter((alike) => alike.length > 1).flat();
    // The teardown may be the only step to name the test's namespace.
    const allSteps = [...steps, ...test.steps.slice(failure.stepsBefore)].map(({ text }) => text);
    const namespaces = namespacesIn([failure.message, ...polls, ...allSteps]);
    const lastStep = steps.findIndex(({ type }) => type === 'step');
    const recent = steps.slice(0, Math.max(lastStep + 1, 1)).slice(-STEPS_LOOKED_BACK);
    const stated = [gomega.description ?? '', failure.message, ...recent.map((step) => step.text)];
    for (const text of new Set([...stated, ...polls])) {
      const named = await objectsNamedIn(text, objects, namespaces);
      const selected =
        named.length > 0 || WANTS_TROUBLE.test(text) ? [] : await objectsSelectedIn(text, objects, namespaces);
      const unreadyFirst = selected.toSorted((a, b) => +!notReadyLink(a, window) - +!notReadyLink(b, window));
      const subjects = [...named, ...unreadyFirst].slice(0, MOST_SUBJECTS);
      if (subjects.length === 0) continue;
      const questions = subjects.map((subject) => questionFor(subject, text.split('\n', 3).join(' '), window));
      const meaning = `That ${listed(subjects.map(({ title }) => title))} ${subjects.length > 1 ? 'are' : 'is'} ${questions[0]?.about}, going by what the test printed.`;
      const isUnsure = !stated.includes(text) && (!repeated.includes(text) || WANTS_TROUBLE.test(text));
      const missing = isUnsure ? ['A failure message that names what the test waited for.'] : [];
      return { meaning: waited ? meaning : undefined, questions, isUnsure, missing };
    }
    return undefined;
  },
};
