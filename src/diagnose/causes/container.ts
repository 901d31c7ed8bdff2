import type { CauseKind } from '../rule.ts';

const NOT_BY_WAITING = 'A longer timeout: every restart ends the same way.';

export const oomKilled: CauseKind = {
  code: 'container/oom-killed',
  meaning: 'The container needed more memory than it may use, and the kernel killed it.',
  evidence: "OOMKilled in the container's state, or a runtime error that says its init was OOM-killed.",
  fix: "Raise the container's memory limit, or find why it needs so much.",
  avoid: [NOT_BY_WAITING],
};

export const badArgument: CauseKind = {
  code: 'container/bad-argument',
  meaning: "The container's command does not exist, or rejects its arguments.",
  evidence: 'An unknown flag, a bad value or a missing executable in its last words.',
  fix: "Correct the container's command or args for this version of the image.",
  avoid: [NOT_BY_WAITING],
};

export const portInUse: CauseKind = {
  code: 'container/port-in-use',
  meaning: 'Something else already holds a port that the container needs.',
  evidence:
    '`address already in use` in its last words, no Node with its hostPort free, or a runtime that cannot bind a host port.',
  fix: "Give one of the two another port. A Pod's containers share their ports, and with hostNetwork the Node's too.",
  avoid: [NOT_BY_WAITING],
};

export const permissionDenied: CauseKind = {
  code: 'container/permission-denied',
  meaning: 'The container may not read, write or run something that it needs.',
  evidence: '`permission denied` or a read-only file system in its last words, or a refused runAsNonRoot.',
  fix: "Make the securityContext (runAsUser, fsGroup) fit the files' owner, or mount a writable volume there.",
  avoid: ['Running it privileged or as root.'],
};

export const containerPanic: CauseKind = {
  code: 'container/panic',
  meaning: 'The program in the container panicked.',
  evidence: 'A Go or Rust panic in its last words.',
  fix: 'Mend the code at the top of the stack trace.',
  avoid: [NOT_BY_WAITING],
};

export const crashed: CauseKind = {
  code: 'container/crashed',
  meaning: 'The container exits or cannot start, for a reason that no other code covers.',
  evidence: 'Its exit code and restarts, and the end of its log.',
  fix: 'Mend what the end of its log names.',
  avoid: [NOT_BY_WAITING],
};
