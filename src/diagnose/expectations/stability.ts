import { parseStabilityFailure } from '../../formats/tests/stability.ts';
import type { Expectation } from './expectation.ts';

export const stability: Expectation = {
  name: 'stability',
  async recognise({ failure, window }) {
    const parsed = parseStabilityFailure(failure.lines);
    if (!parsed) return undefined;
    return {
      meaning: 'That no object of the Cluster changes once it is at rest, by comparing resourceVersions.',
      questions: [{ about: 'stable', changed: parsed.objects, window }],
    };
  },
};
