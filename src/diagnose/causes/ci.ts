import type { CauseKind } from '../rule.ts';

export const ciBuild: CauseKind = {
  code: 'ci/build',
  meaning: 'The job could not build or check the code, or lacks a tool that it needs.',
  evidence: 'A compiler or linter error, or a missing or outdated tool, in the command that ended the job.',
  fix: 'Run that command locally and mend what it reports.',
  avoid: ['A rerun: the same code and tools give the same result.'],
};

export const ciDownload: CauseKind = {
  code: 'ci/download',
  meaning: 'The job could not fetch a module, tool, manifest or image that it needs.',
  evidence: 'A network or HTTP error from git, go, curl, docker or a package manager, in the command that failed.',
  fix: 'Retry that download a bounded number of times, or mirror or cache it. For a 404, correct the version.',
  avoid: ['Reverting the latest commit, unless it changed what is downloaded.'],
};

export const jobTimeout: CauseKind = {
  code: 'ci/job-timeout',
  meaning: 'The job or the suite ran into its own time limit, and was stopped.',
  evidence: "The CI system's or the test runner's timeout message.",
  fix: 'Find what used the time. Raise the limit or split the suite only if every step ran at its usual pace.',
  avoid: ['Blaming the tests that were interrupted: they may only have been the last to start.'],
};

export const podLost: CauseKind = {
  code: 'ci/pod-lost',
  meaning: "The job's own Pod or runner was evicted, killed, lost or never started.",
  evidence: "Prow's podinfo.json or prowjob.json, or the runner's last words in the log.",
  fix: "Rerun the job. If it recurs, raise the job's resource requests or tell the CI cluster's owners.",
  avoid: ['A change to the product or the tests: they were not at fault.'],
};
