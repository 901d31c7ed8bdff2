import type { Resource } from '../../evidence/objects/resource.ts';
import type { Question, Span } from '../rule.ts';
import { listed } from '../wording.ts';
import type { Expectation, Intent } from './expectation.ts';
import { namespacesIn, objectsNamedIn } from './mentions.ts';

const WANTS_GONE = /\b(?:delet(?:ed|ion)|removed|gone|disappear|terminated?|not (?:to )?exist|be ?not ?found)\b/i;
const WANTS_UPGRADED = /\bupgraded\b/i;
const MOST_SUBJECTS = 3;
const STEPS_LOOKED_BACK = 3;

function questionFor(subject: Resource, text: string, window: Span): Question {
  if (WANTS_GONE.test(text)) return { about: 'gone', subject, window };
  if (WANTS_UPGRADED.test(text))
    return { about: 'upgraded', subject, version: /\bv\d+\.\d+\.\d[\w.+-]*\w|\bv\d+\.\d+\.\d/.exec(text)?.[0], window };
  return { about: 'ready', subject, window };
}

/** For any suite: the wait was for the objects that its message names, or else those of its last step. */
export const namedObjects: Expectation = {
  name: 'named-objects',
  async recognise({ failure, gomega, steps, window }, { objects }): Promise<Intent | undefined> {
    if (objects.dumps.length === 0) return undefined;
    const namespaces = namespacesIn([failure.message, ...steps.map(({ text }) => text)]);
    const lastStep = steps.findIndex(({ type }) => type === 'step');
    const recent = steps.slice(0, Math.max(lastStep + 1, 1)).slice(-STEPS_LOOKED_BACK);
    for (const text of [gomega.description, failure.message, ...recent.map((step) => step.text)]) {
      const subjects = text ? (await objectsNamedIn(text, objects, namespaces)).slice(0, MOST_SUBJECTS) : [];
      if (!text || subjects.length === 0) continue;
      const questions = subjects.map((subject) => questionFor(subject, text.split('\n', 3).join(' '), window));
      return {
        meaning: `That ${listed(subjects.map(({ title }) => title))} ${subjects.length > 1 ? 'are' : 'is'} ${questions[0]?.about}, going by the names in its message and last step.`,
        questions,
      };
    }
    return undefined;
  },
};
