import type { Evidence } from '../../../evidence/evidence.ts';
import type { Field } from '../../../evidence/objects/field.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import type { Citation } from '../../../formats/citation.ts';
import type { Link, Span } from '../../rule.ts';
import { lengthOf, notReadyLink } from '../../window.ts';
import { plural } from '../../wording.ts';
import type { Container } from '../workloads/pods.ts';
import { containersOf } from '../workloads/pods.ts';

export type Exit = {
  container: Container;
  terminated: Field;
  code: number;
  restarts: number;
  /** How long the run that ended had lasted. */
  ranFor: number;
  isRunning: boolean;
  /** It was up and ready when the wait ended, though not yet for long. */
  isUp: boolean;
  /** It is up, and for longer than the run that ended. */
  seemsOver: boolean;
};

/** Starts and ends are stamped in whole seconds, and the end of a dump is an estimate. */
const SLACK = 30_000;

function exitOf(pod: Resource, container: Container, window: Span): Exit | undefined {
  const { status, isInit } = container;
  const current = status.field('state.terminated');
  const terminated = current.exists ? current : status.field('lastState.terminated');
  const code = terminated.key('exitCode').number;
  const mayEnd = isInit || (pod.field('spec.restartPolicy').text ?? 'Always') !== 'Always';
  if (code === undefined || (code === 0 && mayEnd)) return undefined;
  const [startedAt, finishedAt] = ['startedAt', 'finishedAt'].map((key) => terminated.key(key).time);
  const ranFor = startedAt && finishedAt ? finishedAt - startedAt : 0;
  const restarts = status.key('restartCount').number ?? 0;
  const since = status.field('state.running.startedAt').time;
  const outlivedBy = since === undefined ? 0 : window.to - since - 2 * ranFor;
  // A dump's parts are taken minutes apart, so a loop is given longer to show that it has ended.
  const hasOutlivedIt =
    restarts < 2
      ? outlivedBy > SLACK || (since ?? window.to) < window.from
      : outlivedBy > Math.max(SLACK, lengthOf(window) / 2);
  const isAfterTheWait = restarts <= 1 && (finishedAt ?? 0) > window.to && ranFor > SLACK;
  if (hasOutlivedIt || isAfterTheWait) return undefined;
  const isUp = status.key('ready').value === true && !notReadyLink(pod, window)?.recovery;
  if (isUp && restarts < 2) return undefined;
  return {
    container,
    terminated,
    code,
    restarts,
    ranFor,
    isRunning: since !== undefined,
    isUp,
    seemsOver: isUp && outlivedBy > SLACK,
  };
}

/** The containers that were failing when the wait ended. Restarts that they have since outlived do not count. */
export function exitsOf(pod: Resource, window: Span): Exit[] {
  return pod.deletingSince ? [] : containersOf(pod).flatMap((container) => exitOf(pod, container, window) ?? []);
}

/** Many programs restart a few times while what they need comes up. One that is up again must show more than that. */
export const isFailing = ({ isUp, seemsOver, restarts, ranFor }: Exit): boolean =>
  !isUp || (!seemsOver && restarts >= 3 && ranFor >= SLACK);

export function exitLink(pod: Resource, { container, terminated, code, restarts }: Exit, window: Span): Link {
  const reason = terminated.key('reason');
  const how = reason.text === 'OOMKilled' ? 'was OOMKilled' : `exited with code ${code}`;
  return {
    claim: `${container.isInit ? 'Init container' : 'Container'} ${container.name} of ${pod.title} ${how}${restarts > 0 ? `, and has restarted ${plural(restarts, 'time')}` : ''}`,
    evidence: [(reason.text === 'OOMKilled' ? reason : terminated.key('exitCode')).cite()],
    about: pod,
    recovery: notReadyLink(pod, window)?.recovery,
  };
}

export type Kill = { probe: 'livenessProbe' | 'startupProbe'; citation?: Citation };

/** SIGKILL, SIGTERM, and what programs that handle SIGTERM exit with. */
const AFTER_A_SIGNAL = [137, 143, 0, 2];

/** The kubelet ended that run for a failed probe. With no citation, only the exit and its timing say so. */
export async function probeKill(pod: Resource, exit: Exit, { events, logs }: Evidence): Promise<Kill | undefined> {
  const { container, terminated, code, ranFor } = exit;
  const probes = (['startupProbe', 'livenessProbe'] as const).filter((probe) => container.spec.key(probe).exists);
  if (probes.length === 0 || terminated.key('reason').text === 'OOMKilled') return undefined;
  const all = await events.about(pod);
  const event = all.findLast(
    ({ reason, message }) => reason === 'Killing' && message.startsWith(`Container ${container.name} failed `),
  );
  if (event) {
    const isOfThatRun = AFTER_A_SIGNAL.includes(code) || (event.last ?? 0) >= (terminated.key('startedAt').time ?? 0);
    const probe = event.message.includes('startup probe') ? 'startupProbe' : 'livenessProbe';
    return isOfThatRun ? { probe, citation: event.cite() } : undefined;
  }
  const logged = await logs.search(logs.ofNode(pod.field('spec.nodeName').text ?? '', 'kubelet'), {
    containing: `Container ${container.name} failed `,
    where: ({ fields }) => fields.pod === `${pod.namespace}/${pod.name}`,
  });
  const citation = logged.at(-1)?.cite('probe');
  if (citation) return { probe: citation.quote.includes('startup probe') ? 'startupProbe' : 'livenessProbe', citation };
  const [probe] = probes;
  const isSignalled = code === 137 || code === 143 || (all.length === 0 && AFTER_A_SIGNAL.includes(code));
  return probe && isSignalled && ranFor > 0 && ranFor >= patienceOf(container.spec.key(probe)) ? { probe } : undefined;
}

/** The least time from a container's start to the failure that has it killed. */
export function patienceOf(probe: Field): number {
  const [delay = 0, period = 10, threshold = 3] = ['initialDelaySeconds', 'periodSeconds', 'failureThreshold'].map(
    (key) => probe.key(key).number,
  );
  return (delay + period * (threshold - 1)) * 1000;
}
