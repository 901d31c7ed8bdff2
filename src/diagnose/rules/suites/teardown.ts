import { citeLine } from '../../../formats/citation.ts';
import { headline, parseGomega } from '../../../formats/tests/gomega.ts';
import { testCleanup } from '../../causes/test.ts';
import { innermost } from '../../classify/volatile.ts';
import { defineRule } from '../../rule.ts';
import { gist } from '../../wording.ts';

const COLLECTOR =
  /\b(?:[dD]ump(?!\w*(?:Cleanup|Delete))[A-Z]\w*|[cC]ollect\w*(?:Logs?|Artifacts|Metrics|Events)\w*|[gG]et\w*Logs\w*)(?=[.(]|$)/m;
const COLLECTING = /^(?:Dumping|Collecting|Fetching|Gathering) /;
const ALREADY_GONE = /"[^"\s]{1,253}" not found|no such file or directory/;
const WAITS_FOR_DELETION = /delet|remov|terminat|\bgone\b|finalizer|still exist/i;

/** The test body passed and its teardown broke. A deletion that the cluster did not finish is never this. */
export const brokenTeardown = defineRule({
  name: 'broken-teardown',
  answers: ['failure'],
  causes: [testCleanup],
  async apply({ test, failure, awaited }) {
    const [first] = failure.lines;
    if (test.role !== 'cleanup' || !first) return undefined;
    const { preamble, error, description } = parseGomega(failure.message);
    const step = test.steps.slice(0, failure.stepsBefore).findLast(({ type }) => type === 'step');
    const collector = COLLECTOR.exec(failure.stack?.slice(0, 4000).split('\n', 12).join('\n') ?? '')?.[0];
    const isCollecting = collector !== undefined || COLLECTING.test(step?.text ?? '');
    const isWait = preamble !== undefined || failure.state === 'timedout';
    const isDeleting =
      awaited.some(({ about }) => about === 'gone') || WAITS_FOR_DELETION.test(`${description} ${step?.text}`);
    if (isWait && (isDeleting || !isCollecting)) return undefined;

    const said = gist(error ?? headline(failure.message), /^/);
    const isMissing = ALREADY_GONE.test(error ?? '') && !/webhook/.test(error ?? '');
    let what: string;
    if (failure.state === 'panicked') what = 'panicked';
    else if (isCollecting && error) what = `failed while collecting diagnostics${collector ? ` in ${collector}` : ''}`;
    else if (isMissing) what = 'failed on something that was already gone';
    else return undefined;
    const summary = `The test body passed; its ${failure.phase} ${what}: ${said}.`;
    const citation = citeLine(failure.lines, (error ?? '').split('\n', 1)[0]?.slice(0, 60) ?? '') ?? first;
    return {
      links: [{ claim: `The first failure is in ${failure.phase}, which ${what}`, evidence: [citation] }],
      cause: { kind: testCleanup, summary, topic: collector ?? innermost(said) },
    };
  },
});
