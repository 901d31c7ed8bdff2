import { classifyPullError } from '../../diagnose/classify/pull-errors.ts';
import type { Diagnosis } from '../../report/schema.ts';
import type { KubeObject } from '../api/list.ts';
import { watch } from '../api/watch.ts';
import { pause } from '../clock.ts';
import type { Findings } from './post-mortem.ts';
import type { View } from './view.ts';
import { Wakeup } from './wakeup.ts';

const NOT_FOUND = 'image/not-found';
// Most waits are over by then, and have cost no extra request.
const GRACE = 1000;
const FIRST_GAP = 2000;
const LONGEST_GAP = 60_000;

const isFinal = (diagnosis: Diagnosis | undefined): boolean =>
  diagnosis?.code === NOT_FOUND && diagnosis.confidence !== 'possible';

/**
 * Resolves once the engine finds that the wait hangs on an image that does not exist, or else when the view closes.
 * An Event is only the cue to ask: it may be about a Pod that has nothing to do with this wait.
 */
export async function untilHopeless(
  view: View,
  namespace: string | undefined,
  diagnose: () => Promise<Findings | undefined>,
): Promise<Findings | undefined> {
  const { signal } = view.client;
  const cue = new Wakeup();

  async function listen(to: View, within: string | undefined): Promise<void> {
    await pause(GRACE, signal);
    const events = signal.aborted ? undefined : await to.kind('events').catch(() => undefined);
    const onChange = (type: string, event: KubeObject): void => {
      if (type !== 'DELETED' && classifyPullError(String(event.message))?.kind.code === NOT_FOUND) cue.ring();
    };
    const watcher = { onChange, onCurrent(): void {}, onError(): void {}, longestBackoff: LONGEST_GAP };
    if (events) await watch(to.client, events, { namespace: within, fieldSelector: 'type=Warning' }, watcher);
  }
  listen(view, namespace);
  view.eachWorkload((workload) => listen(workload, undefined));

  for (let gap = FIRST_GAP; ; gap = Math.min(gap * 2, LONGEST_GAP)) {
    await cue.next(Number.POSITIVE_INFINITY, signal);
    if (signal.aborted) return undefined;
    const findings = await diagnose().catch(() => undefined);
    if (isFinal(findings?.report.failures[0]?.diagnoses[0])) return findings;
    await pause(gap, signal);
  }
}
