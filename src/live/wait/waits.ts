import type { Duration } from '../duration.ts';
import { milliseconds } from '../duration.ts';
import type { Check } from './check.ts';
import { imported } from './checks/imported.ts';
import { available, condition, deleted, ready, rollout } from './checks/object-checks.ts';
import { replicas } from './checks/replicas.ts';
import { stable } from './checks/stable.ts';
import { unreplaced } from './checks/unreplaced.ts';
import { upgraded } from './checks/upgraded.ts';
import { usable } from './checks/usable.ts';
import type { WaitOptions, WaitResult } from './run-wait.ts';
import { runWait } from './run-wait.ts';
import { parseSubject } from './subject.ts';
import { callSiteOf } from './wait-error.ts';

export type SelectingOptions = WaitOptions & {
  /** With a kind in place of `kind/name`: every object with these labels. */
  selector?: string;
};
export type UsableOptions = SelectingOptions & { /** More taints that must be gone. */ taints?: string[] };
export type UpgradedOptions = WaitOptions & { /** The CoreDNS tag to expect. */ dnsVersion?: string };
export type StableOptions = WaitOptions & {
  /** The quiet period, which must come within the timeout. 10 seconds by default. */
  settle?: Duration;
  /** How long nothing may change after it. A minute by default. */
  for?: Duration;
};
export type UnreplacedOptions = WaitOptions & {
  /** Three minutes by default. */
  for?: Duration;
  /** The names of the Machines from before a move or an upgrade. By default, those there now. */
  machines?: string[];
};

const CLUSTER = 'cluster';

async function start(
  entry: (...args: never[]) => unknown,
  options: WaitOptions,
  make: () => Check,
): Promise<WaitResult> {
  return runWait(make(), options, callSiteOf(entry));
}

/** Waits on a live cluster. Each resolves as soon as its check is met, or rejects with a `WaitError` that says why not. */
export const wait = {
  /** It is ready, and its controller has seen the latest spec. */
  ready(target: string, options: SelectingOptions = {}): Promise<WaitResult> {
    return start(wait.ready, options, () => ready(parseSubject(target, options.selector)));
  },
  /** It has a condition, written `Available` or `Paused=False`. */
  condition(target: string, wanted: string, options: SelectingOptions = {}): Promise<WaitResult> {
    return start(wait.condition, options, () => condition(parseSubject(target, options.selector), wanted));
  },
  deleted(target: string, options: SelectingOptions = {}): Promise<WaitResult> {
    return start(wait.deleted, options, () => deleted(parseSubject(target, options.selector)));
  },
  /** Every replica is up to date and available, and no old one is left. */
  rollout(target: string, options: SelectingOptions = {}): Promise<WaitResult> {
    return start(wait.rollout, options, () => rollout(parseSubject(target, options.selector)));
  },
  /** The Node is Ready and free of start-up taints. */
  usable(node: string, options: UsableOptions = {}): Promise<WaitResult> {
    return start(wait.usable, options, () => usable(parseSubject(node, options.selector, 'node'), options.taints));
  },
  /** After a quiet period, neither the object nor anything that it owns changes. */
  stable(target: string, options: StableOptions = {}): Promise<WaitResult> {
    const { settle = '10s', for: hold = '1m' } = options;
    return start(wait.stable, options, () =>
      stable(parseSubject(target), milliseconds(settle, 'quiet period'), milliseconds(hold, 'time to hold')),
    );
  },
  /** The Cluster API Cluster is available. */
  available(cluster: string, options: WaitOptions = {}): Promise<WaitResult> {
    return start(wait.available, options, () => available(parseSubject(cluster, undefined, CLUSTER)));
  },
  /** A control plane, MachineDeployment, MachineSet or MachinePool has exactly this many, each with a healthy Node. */
  replicas(target: string, count: number, options: WaitOptions = {}): Promise<WaitResult> {
    return start(wait.replicas, options, () => replicas(parseSubject(target), count));
  },
  /** A Cluster, or one group of its Machines, runs this version. With a control plane, so do kube-proxy and DNS. */
  upgraded(target: string, version: string, options: UpgradedOptions = {}): Promise<WaitResult> {
    return start(wait.upgraded, options, () =>
      upgraded(parseSubject(target, undefined, CLUSTER), version, options.dnsVersion),
    );
  },
  /** No Machine of the Cluster is added or removed. */
  unreplaced(cluster: string, options: UnreplacedOptions = {}): Promise<WaitResult> {
    const { for: hold = '3m', machines } = options;
    return start(wait.unreplaced, options, () =>
      unreplaced(parseSubject(cluster, undefined, CLUSTER), milliseconds(hold, 'time to hold'), machines),
    );
  },
  /** Rancher has imported the Cluster, and its agent is deployed and ready. */
  imported(cluster: string, options: WaitOptions = {}): Promise<WaitResult> {
    return start(wait.imported, options, () => imported(parseSubject(cluster, undefined, CLUSTER)));
  },
};
