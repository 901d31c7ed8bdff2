import { readJobLog } from '../../formats/ci/job-log.ts';
import { textOf, withoutColour } from '../../formats/tests/lines.ts';

export type TestFormat = 'xml' | 'ginkgo-json' | 'console';

const GINKGO_JSON = /^\s*\[\s*\{[\s\S]{0,300}"(?:SuitePath|SuiteDescription|PreRunStats|SpecReports)"\s*:/;
const JUNIT = /<test(?:suites?|case)[\s/>]/;
const KUBERNETES_OBJECT =
  /^(?:#.*\n|---\r?\n|[ \r]*\n){0,20}(?:- )?(?:apiVersion|kind|items|metadata):|^\s*(?:\[\s*)?\{\s*"(?:apiVersion|kind|items|metadata|type)"/;

/** Words that only a test runner prints. A prefix may stand before them. */
export const RUNNER_OUTPUT =
  /Running Suite: |Ran \d+ of \d+ Specs|\d Passed \| \d| - \d+\/\d+ specs |\[(?:FAILED|FAIL|PANICKED|TIMEDOUT|INTERRUPTED)\] |STEP: |• (?:Failure|\[)|=== (?:RUN|FAIL:|CONT|NAME) |--- (?:PASS|FAIL|SKIP): |(?:ok|FAIL)[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\)|\[\w+ failed\])|"Action": ?"(?:start|run|output|pass|fail|skip|build-output)"|DONE \d+ (?:tests?|runs)|(?:out|Failed|trying|cancelled|\)|early) after [\d.]+s\.|Expected\r?\n.{0,200}<|Expected (?:success|object)|Unexpected error:|The function passed to |🔴 FAIL:|^\s*Timed out waiting for /;
const JOB_LOG =
  /##\[(?:group|section|error|command)\]|\[Pipeline\] |Running with gitlab-runner|^(?:Docker in Docker enabled|Activated service account|wrapper\.sh\]|make(?:\[\d+\])?: |go: downloading |\+{1,3} (?:make|go|ginkgo|\S*(?:hack|scripts)\/\S+)\b|\$ git (?:init|fetch))|"component":"entrypoint"/m;
/** klog, journald and CRI lines. A component may quote a test's words, and systemd prints `[FAILED]` itself. */
const COMPONENT_LINE =
  /^(?:[IWEF]\d{4} \d\d:|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:[\d.]+ \S+ \S+: |\S+ std(?:out|err) [FP] |time="|\[ *\d+\.\d+\] |\[(?: {2}OK {2}|FAILED)\] (?:Started|Reached|Failed to) ).*/gm;

/** A report's own text: without a Markdown fence or a CI's stamps around it, and with its lines where they were. */
export function unwrapped(text: string): { text: string; format: TestFormat } {
  const plain = (some: string): string => textOf(readJobLog('', some)).replace(/^```\w*$/gm, '');
  const format = formatOf(text);
  const inner = format === 'console' ? formatOf(plain(text.slice(0, 1000))) : format;
  return { text: inner === format ? text.replace(/^\uFEFF/, '') : plain(text), format: inner };
}

function formatOf(text: string): TestFormat {
  const head = text.slice(0, 1000).replace(/^\uFEFF/, '');
  if (/^\s*<(?:\?xml|!--|test(?:suites?|case)[\s/>])/.test(head)) return 'xml';
  return GINKGO_JSON.test(head) ? 'ginkgo-json' : 'console';
}

/** Whether the start of a file is that of a test report or a CI job's log. */
export function looksLikeTestOutput(head: string): boolean {
  const { format } = unwrapped(head);
  if (format !== 'console') return format === 'ginkgo-json' || JUNIT.test(head);
  if (KUBERNETES_OBJECT.test(head)) return false;
  const text = withoutColour(head);
  // Sonobuoy and in-cluster jobs run a suite as a Pod, whose log has the runtime's prefix.
  if (/std(?:out|err) F (?:Running Suite: |=== RUN )/.test(text)) return true;
  const own = text.replace(COMPONENT_LINE, '');
  return RUNNER_OUTPUT.test(own) || JOB_LOG.test(own);
}
