import type { Resource } from '../../evidence/objects/resource.ts';
import { printedBy } from '../../evidence/quoted/quoted-objects.ts';
import type { TestFailure, TestResult } from '../../formats/tests/test-result.ts';
import type { Question } from '../rule.ts';
import { listed } from '../wording.ts';
import type { Expectation, Intent } from './expectation.ts';
import { wantsGone } from './mentions.ts';

const MOST_SUBJECTS = 3;

export const isWait = ({ message }: TestFailure): boolean =>
  /timed? ?out|deadline|not (?:ready|running)/i.test(message.slice(0, 1000));

/** The test's own words on its wait, without any object that it printed. */
export function wordsOf({ message, stepsBefore }: TestFailure, { steps }: TestResult): string {
  const [own = ''] = message.slice(0, 500).split(/\{|\b(?:apiVersion|metadata|Name):/, 1);
  return `${own} ${steps.slice(0, stepsBefore).findLast(({ type }) => type === 'step')?.text ?? ''}`;
}

/** The test wanted it to go wrong, so why it did is no answer. */
export const WANTS_TROUBLE = /\bto (?:fail|crash|be (?:failed|unschedulable|pending|evicted|rejected|suspended))\b/i;

/** A wait that prints an object in its failure message was waiting for that object. */
export const printedObjects: Expectation = {
  name: 'printed-objects',
  async recognise({ test, failure, window }, { objects }): Promise<Intent | undefined> {
    const own = printedBy(test, objects);
    if (!own || !isWait(failure)) return undefined;
    const isInMessage = (one: Resource): boolean =>
      failure.message.includes(one.name) && failure.lines.some(({ line }) => line === one.cite().line);
    const printed = (await own.list({})).filter(isInMessage).slice(0, MOST_SUBJECTS);
    if (printed.length === 0) return undefined;
    const said = wordsOf(failure, test);
    if (WANTS_TROUBLE.test(said)) return { questions: [] };
    const questions: Question[] = [];
    for (const one of printed) {
      // A dump's copy comes with what the object owns, which the printed one lacks.
      const { kind, name, namespace } = one;
      const dumped = await objects.get({ kind, name, namespace });
      const subject = dumped && dumped.origin.dump.stage !== 'quoted' ? dumped : one;
      questions.push({ about: one.deletingSince || wantsGone(said) ? 'gone' : 'ready', subject, window });
    }
    return {
      meaning: `That ${listed(printed.map(({ title }) => title))}, which its message prints, ${printed.length > 1 ? 'are' : 'is'} ${questions[0]?.about}.`,
      questions,
    };
  },
};
