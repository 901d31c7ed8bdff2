import { focused } from '../../../formats/citation.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';

/** Where the suite runs a clusterctl binary, its message may have only the exit status. */
export const clusterctlLog = defineRule({
  name: 'clusterctl-log',
  answers: ['failure'],
  general: true,
  causes: [],
  async apply({ test, failure, window }, { logs }) {
    const command = /ailed to run clusterctl (\w+)/.exec(failure.message)?.[1];
    if (!command) return undefined;
    const all = logs.files({ unit: `clusterctl-${command}` });
    const own = all.filter(
      ({ cluster }) => all.length === 1 || test.steps.some(({ text }) => cluster && text.includes(cluster)),
    );
    const last = (
      await logs.search(own, { containing: 'Error: ', where: ({ text }) => text.startsWith('Error: ') })
    ).at(-1);
    if (!last) return undefined;
    const citation = focused(last.cite());
    return {
      links: [
        { claim: `clusterctl ${command} failed: ${gist(last.text.slice('Error: '.length))}`, evidence: [citation] },
      ],
      next: { about: 'error', text: last.text, citation, window },
    };
  },
});
