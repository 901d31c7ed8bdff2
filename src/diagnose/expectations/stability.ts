import { parseStabilityFailure } from '../../formats/tests/stability.ts';
import type { Expectation } from './expectation.ts';

const CLOSED_MAP = /(?:": +"\d+",|identical entr\w+)\s+\}/;

export const stability: Expectation = {
  name: 'stability',
  async recognise({ failure, window }) {
    const parsed = parseStabilityFailure(failure.lines);
    if (!parsed) return undefined;
    // Gomega's map of all the objects follows the framework's diffs of each, and then comes the time of the failure.
    const hasMore = failure.at === undefined || failure.message.includes('Detected objects with changed');
    const isUnsure = hasMore && !CLOSED_MAP.test(failure.message);
    return {
      meaning: 'That no object of the Cluster changes once it is at rest, by comparing resourceVersions.',
      questions: [{ about: 'stable', changed: parsed.objects, window }],
      isUnsure,
      missing: isUnsure ? ['The rest of the failure message, which may name an object that changed first.'] : [],
    };
  },
};
