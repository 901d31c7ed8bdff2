import type { CauseKind } from '../rule.ts';

const KEEP_IT = 'Removing the probe, or raising its thresholds: it can never pass as it is.';
const PORT_EVIDENCE = 'Refused or timed-out probes, on a port that the container does not declare.';
const PROTOCOL_EVIDENCE = 'Probes that connect and get an answer in another protocol, such as HTTP/2 or TLS.';
const PORT_FIX = 'Point the probe at the port that the program listens on.';
const PROTOCOL_FIX = 'Use the kind of probe, and the scheme, that the port serves.';

export const readinessPort: CauseKind = {
  code: 'probe/readiness-port',
  meaning: 'The readiness probe asks the wrong port, so the Pod never turns Ready.',
  evidence: PORT_EVIDENCE,
  fix: PORT_FIX,
  avoid: [KEEP_IT],
};

export const readinessProtocol: CauseKind = {
  code: 'probe/readiness-protocol',
  meaning: 'The readiness probe speaks a protocol that the port does not, so the Pod never turns Ready.',
  evidence: PROTOCOL_EVIDENCE,
  fix: PROTOCOL_FIX,
  avoid: [KEEP_IT],
};

export const readinessFailing: CauseKind = {
  code: 'probe/readiness-failing',
  meaning: 'The container runs, and its readiness or start-up probe fails for a reason that no other code covers.',
  evidence: 'Unhealthy events on a running container that is not ready.',
  fix: "Check the probe's path or command, then the container's log for what it waits for.",
  avoid: ['Removing the probe: traffic would reach a program that says it is not ready.'],
};

export const livenessPort: CauseKind = {
  code: 'probe/liveness-port',
  meaning: 'The liveness or start-up probe asks the wrong port, so the kubelet kills a healthy container.',
  evidence: PORT_EVIDENCE,
  fix: PORT_FIX,
  avoid: [KEEP_IT],
};

export const livenessProtocol: CauseKind = {
  code: 'probe/liveness-protocol',
  meaning: 'The liveness or start-up probe speaks the wrong protocol, so the kubelet kills a healthy container.',
  evidence: PROTOCOL_EVIDENCE,
  fix: PROTOCOL_FIX,
  avoid: [KEEP_IT],
};

export const livenessTiming: CauseKind = {
  code: 'probe/liveness-timing',
  meaning: 'The liveness or start-up probe gives up before the program can answer.',
  evidence: 'Kills for refused or timed-out probes on the right port, soon after each start.',
  fix: 'Add a startupProbe, or raise initialDelaySeconds, timeoutSeconds and failureThreshold.',
  avoid: ['A longer test timeout: every start is cut short in the same way.'],
};
