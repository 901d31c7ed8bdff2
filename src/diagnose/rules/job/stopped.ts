import type { Evidence } from '../../../evidence/evidence.ts';
import type { Citation } from '../../../formats/citation.ts';
import { citeLine } from '../../../formats/citation.ts';
import { jobTimeout, podLost } from '../../causes/ci.ts';
import type { Finding, Link } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { gist, listed } from '../../wording.ts';

/** As Prow, GitHub, Azure, GitLab and Jenkins say it. */
const JOB_TIMEOUT =
  /Process did not finish before (\w+) timeout|has exceeded the maximum execution time of (\w+(?: minutes)?)|The action '[^\n]{0,200}' has timed out after (\d+ minutes)|ran longer than the maximum time of (\d+ minutes)|##\[error\]The task has timed out|Job failed: execution took longer than (\w+)|^Build timed out \(after (\d+ minutes)/;
const RUNNER_LOST =
  /The runner has received a shutdown signal|[rR]unner[^\n]{0,100} lost communication with the server|We stopped hearing from agent|^ERROR: Job failed \(system failure\)/;

function lineOf(sign: RegExp, { job }: Evidence): Citation | undefined {
  return job
    .logs()
    .map(({ lines }) => citeLine(lines, sign))
    .find(Boolean);
}

function whatWasRunning({ tests }: Evidence): Link[] {
  const stopped = tests.filter(({ role }) => role === 'bystander');
  const evidence = stopped.slice(0, 3).flatMap(({ failures: [failure], steps }) => {
    return steps[(failure?.stepsBefore ?? 0) - 1]?.citation ?? failure?.lines[0] ?? [];
  });
  const names = stopped.map(({ name }) => `"${gist(name ?? 'a test', /^/, 80)}"`);
  return evidence.length > 0 ? [{ claim: `It interrupted ${listed(names)}`, evidence }] : [];
}

function lostPod(evidence: Evidence): Finding | undefined {
  const { podTrouble } = evidence.job;
  const citation = podTrouble?.citation ?? lineOf(RUNNER_LOST, evidence);
  if (!citation) return undefined;
  const what = podTrouble
    ? `The job's own Pod failed (${podTrouble.reason}): ${gist(podTrouble.message)}`
    : `The job's runner was lost: ${gist(citation.quote.replace('##[error]', ''), /^/)}`;
  return {
    links: [{ claim: what, evidence: [citation] }, ...whatWasRunning(evidence)],
    cause: {
      kind: podLost,
      summary: `${what}.`,
      topic: podTrouble?.reason ?? 'runner',
      ...(podTrouble?.reason === 'OOMKilled' && {
        fix: "Raise the job's memory limit, or lower the suite's parallelism.",
        avoid: ['A rerun: the job needs more memory than it is given.'],
      }),
    },
  };
}

function timedOut(evidence: Evidence): Finding | undefined {
  const citation = lineOf(JOB_TIMEOUT, evidence);
  if (!citation) return undefined;
  const limit = JOB_TIMEOUT.exec(citation.quote)?.slice(1).find(Boolean);
  const what = `The job was stopped at its time limit${limit ? ` of ${limit}` : ''}`;
  return {
    links: [{ claim: what, evidence: [citation] }, ...whatWasRunning(evidence)],
    cause: { kind: jobTimeout, summary: `${what}.`, topic: 'job' },
  };
}

export const stoppedJob = defineRule({
  name: 'stopped-job',
  answers: ['job'],
  causes: [jobTimeout, podLost],
  apply: async (_, evidence) => timedOut(evidence) ?? lostPod(evidence),
});

/** The runner's own limit for all tests together. What this test was waiting for may still be the deeper cause. */
export const suiteTimeout = defineRule({
  name: 'suite-timeout',
  answers: ['failure'],
  causes: [jobTimeout],
  async apply({ failure }) {
    const citation = citeLine(failure.lines.slice(0, 1), /A suite timeout occurred|^panic: test timed out after \w+/);
    if (!citation) return undefined;
    const limit = /after (\w+)/.exec(citation.quote)?.[1];
    const what = limit ? `go test stopped at its -timeout of ${limit}` : "Ginkgo stopped at the suite's --timeout";
    const summary = `${what}${limit === '10m0s' ? ', which is the default' : ''}, while this test ran.`;
    return {
      links: [{ claim: what, evidence: [citation] }],
      cause: { kind: jobTimeout, summary, topic: 'suite', lead: true },
      missing: ['A passing run to compare with (--baseline), to tell whether this test hung or others were slow.'],
    };
  },
});
