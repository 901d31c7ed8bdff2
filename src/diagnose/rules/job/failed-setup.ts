import { parseGomega } from '../../../formats/tests/gomega.ts';
import { ciBuild, ciDownload } from '../../causes/ci.ts';
import { defineRule } from '../../rule.ts';
import { explainCommand } from './failed-command.ts';
import { endOf } from './job-end.ts';
import { causeOf, linkOf, signOf } from './signs.ts';

const MOST_LINES = 400;
const IN_A_POD = /command terminated with exit code|kubectl[^\n]{0,200} exec |\bssh\b|VMExtension|ErrImagePull/i;

/** Suites build images, run tools and fetch manifests themselves, and then fail as a job's script would. */
export const failedSetup = defineRule({
  name: 'failed-setup',
  answers: ['failure'],
  causes: [ciBuild, ciDownload],
  async apply({ failure, window }) {
    const { error, matcher } = parseGomega(failure.message);
    // What a matcher prints is data, and what ran in a Pod or on a node is no part of the job.
    if ((matcher && !error) || IN_A_POD.test(failure.message)) return undefined;
    const isSetup = /Before/.test(failure.phase ?? '');
    const lines = failure.lines.slice(0, MOST_LINES).map((line) => ({ ...line, quote: line.quote.trim() }));
    const make = isSetup ? endOf(lines, true) : undefined;
    const built = make?.target ? explainCommand(lines, make, window) : undefined;
    if (built?.cause) return built;
    const sign = lines.map(signOf).find((one) => one && (isSetup || one.type === 'tool' || one.type === 'download'));
    if (!sign) return undefined;
    // In a test's body, a failing fetch or script may be the very thing under test.
    const isOwnCall = /executable file not found|https:\/\/(?:[\w-]+\.)*github(?:usercontent)?\.com\/|github api/;
    const lead = !isSetup && !isOwnCall.test(sign.citation.quote);
    return { links: [linkOf(sign)], cause: { ...causeOf(sign, failure.phase), lead } };
  },
});
