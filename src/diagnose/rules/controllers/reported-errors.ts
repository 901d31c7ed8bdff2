import { conditionsOf } from '../../../evidence/objects/conditions.ts';
import type { Citation } from '../../../formats/citation.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { healedLate, lengthOf } from '../../window.ts';
import { gist } from '../../wording.ts';

/** What the controller wrote on the object itself: failed conditions, a failure message, Warning events. */
export const reportedErrors = defineRule({
  name: 'reported-errors',
  answers: ['reconciled'],
  causes: [],
  async apply({ subject, window }, { events }) {
    const said = (claim: string, text: string, citation: Citation): Finding => ({
      links: [{ claim: `${claim}: ${gist(text)}`, evidence: [citation] }],
      next: { about: 'error', subject, text, citation, window },
    });
    const conditions = conditionsOf(subject);
    const failure = subject.field('status.failureMessage');
    // A summary repeats the conditions below it, so the shortest message is nearest to the source.
    const failed = conditions
      .filter(({ verdict, message }) => verdict !== 'good' && message)
      .sort((a, b) => a.message.length - b.message.length);
    const progressed = Math.max(
      0,
      ...conditions.filter((one) => one.verdict === 'good' && !healedLate(one, window)).map(({ since = 0 }) => since),
    );
    // A ReplicaSet's refusals may be long over, which the workload rule judges by its count of Pods.
    const isJudged = (reason: string): boolean => subject.kind === 'ReplicaSet' && reason === 'FailedCreate';
    const warnings = (await events.about(subject)).filter(
      ({ type, reason, first = 0, last = window.to }) =>
        type === 'Warning' &&
        !isJudged(reason) &&
        first <= window.to &&
        last >= Math.max(progressed, window.from - lengthOf(window)),
    );
    return [
      ...(failure.text ? [said('It reports a failure', failure.text, failure.cite())] : []),
      ...failed.map((condition) =>
        said(
          `Its ${condition.type} condition says`,
          `${condition.reason}: ${condition.message}`.replace(/^: /, ''),
          condition.cite(),
        ),
      ),
      ...warnings.slice(-5).map((event) => said(`It has a ${event.reason} event`, event.message, event.cite())),
    ];
  },
});
