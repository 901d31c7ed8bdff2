import { wrongExpectation } from '../../causes/test.ts';
import { absentObjectNamedIn, wantsGone } from '../../expectations/mentions.ts';
import { isWait, wordsOf } from '../../expectations/printed-objects.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { titleOf } from '../../wording.ts';

/** The test waits for an object that the dump lacks, though it has others of that kind beside it. */
export const absentSubject = defineRule({
  name: 'absent-subject',
  answers: ['failure'],
  causes: [wrongExpectation],
  async apply({ test, failure, awaited }, { objects, events }): Promise<Finding | undefined> {
    const said = wordsOf(failure, test);
    if (awaited.length > 0 || !isWait(failure) || wantsGone(said)) return undefined;
    const { ref, others = [] } = (await absentObjectNamedIn(said, objects)) ?? {};
    // Its Events outlive it, if the teardown has deleted it.
    if (!ref || (await events.about(ref)).length > 0) return undefined;
    const namesake = others.find(({ name }) => name.includes(ref.name) || ref.name.includes(name));
    const claim = `The dump has no ${titleOf(ref)} in namespace ${ref.namespace}${namesake ? `, but has ${namesake.title}` : ''}`;
    const links = [{ claim, evidence: namesake ? [namesake.cite()] : [], inferred: true }];
    const missing = [`The output of whatever should have created ${titleOf(ref)}.`];
    if (!namesake) return { links, missing };
    const summary = `The test waits for ${titleOf(ref)}, which does not exist. It may mean ${namesake.title}.`;
    return { links, missing, cause: { kind: wrongExpectation, summary, culprit: ref, topic: 'name', lead: true } };
  },
});
