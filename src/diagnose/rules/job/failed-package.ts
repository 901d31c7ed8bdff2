import { focused } from '../../../formats/citation.ts';
import { ciBuild, ciDownload } from '../../causes/ci.ts';
import type { Finding } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';
import { causeOf, linkOf, signOf } from './signs.ts';

const DID_NOT_BUILD = /\[(?:build|setup) failed\]|^Failed to compile |^Build error$/;

/** A test runner says that a package failed outside every test. */
export const failedPackage = defineRule({
  name: 'failed-package',
  answers: ['job'],
  causes: [ciBuild, ciDownload],
  async apply({ window }, { job }) {
    return job.suiteFailures.flatMap(({ suite, failure: { lines, message } }): Finding[] => {
      const sign = lines.map(signOf).find(Boolean);
      if (sign) return [{ links: [linkOf(sign)], cause: causeOf(sign, suite) }];
      const verdict = lines.find(({ quote }) => DID_NOT_BUILD.test(quote));
      const citation = verdict ?? lines.find(({ quote }) => quote.trim());
      if (!citation) return [];
      const what = `${suite ?? 'A package'} ${verdict ? 'does not build' : 'failed outside every test'}`;
      const links = [{ claim: `${what}: ${gist(message, /^/)}`, evidence: [focused(citation)] }];
      return verdict
        ? [{ links, cause: { kind: ciBuild, summary: `${what}.`, topic: suite } }]
        : [{ links, next: { about: 'error', text: message, citation, window } }];
    });
  },
});

export const failedClone = defineRule({
  name: 'failed-clone',
  answers: ['job'],
  causes: [ciBuild, ciDownload],
  async apply(_, { job: { cloneFailure } }) {
    if (!cloneFailure) return undefined;
    const said = gist(cloneFailure.quote);
    const links = [{ claim: `The clone failed: ${said}`, evidence: [cloneFailure] }];
    if (!/CONFLICT|merge/.test(said))
      return { links, cause: { kind: ciDownload, summary: `The code could not be fetched: ${said}.`, topic: 'clone' } };
    const summary = `The pull request does not merge: ${said}.`;
    return { links, cause: { kind: ciBuild, summary, topic: 'merge', fix: 'Rebase the pull request.' } };
  },
});
