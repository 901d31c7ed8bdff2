import { citeLine } from '../../../formats/citation.ts';
import { headline, parseGomega } from '../../../formats/tests/gomega.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';

const LONGEST_ERROR = 20_000;

/** The failure message may hold the cause itself: an error from a webhook, a cloud or kubeadm. */
export const errorInMessage = defineRule({
  name: 'error-in-message',
  answers: ['failure'],
  causes: [],
  async apply({ failure, window }) {
    const { error, matcher } = parseGomega(failure.message);
    // What a matcher prints is data, such as an object or the very error that the test expected.
    const text = (error ?? (matcher ? '' : failure.message)).slice(0, LONGEST_ERROR);
    const firstLine = (error ?? headline(text)).trim().split('\n', 1)[0] ?? '';
    const citation = citeLine(failure.lines, firstLine.slice(0, 60)) ?? failure.lines[0];
    if (!text || !citation) return undefined;
    return {
      links: [
        { claim: `The test failed on an error: ${gist(firstLine)}`, evidence: [{ ...citation, focus: undefined }] },
      ],
      next: { about: 'error', text, citation, window },
      onlyIfExplained: true,
    };
  },
});
