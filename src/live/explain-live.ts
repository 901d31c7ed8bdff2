import type { ExplainOptions } from '../report/explain.ts';
import type { Report } from '../report/schema.ts';
import { InputError } from '../sources/input-error.ts';
import { Client } from './api/client.ts';
import { requireKind } from './api/kinds.ts';
import type { Access, ClusterOptions } from './api/kubeconfig.ts';
import { loadAccess } from './api/kubeconfig.ts';
import { list } from './api/list.ts';
import { resourceOf } from './api/resource-of.ts';
import { discoverOrRefuse, lacksNamespace } from './dump/dump-clusters.ts';
import { explainSnapshot, takeSnapshot } from './snapshot.ts';
import { unreadiness } from './wait/checks/object-checks.ts';
import { nodeUnusability } from './wait/checks/usable.ts';
import { snapshotFor } from './wait/post-mortem.ts';
import { absence, parseSubject } from './wait/subject.ts';
import type { FailedWait } from './wait/wait-file.ts';
import { targetOf } from './wait/wait-file.ts';

export type ExplainLiveOptions = ClusterOptions &
  ExplainOptions & {
    /** `Kind/name`. Without it: whatever is wrong in the cluster, or in the namespace if one is given. */
    target?: string;
  };

/** The question that the object's present state raises, if any. */
async function questionAbout(access: Access, text: string, signal?: AbortSignal): Promise<FailedWait | undefined> {
  const subject = parseSubject(text);
  const client = new Client(access, signal);
  try {
    const kind = requireKind((await discoverOrRefuse(client)).kinds, subject.kind);
    const target = targetOf(kind, access.namespace, subject.name ?? '');
    const scope = { namespace: target.namespace, fieldSelector: `metadata.name=${target.name}` };
    const [object] = await list(client, kind, scope).catch((error: Error) => {
      throw new InputError(`Cannot read ${text}: ${error.message}`);
    });
    if (!object) throw new InputError(`${absence(target)}.`);
    const resource = resourceOf(object);
    const isNode = kind.kind === 'Node' && !resource.deletingSince;
    const shortfall = isNode ? nodeUnusability(resource) : unreadiness(resource, kind);
    if (!shortfall) return undefined;
    const check = resource.deletingSince ? 'gone' : isNode ? 'usable' : 'ready';
    const startedAt = resource.deletingSince ?? resource.createdAt ?? Date.now();
    return { check, target, message: `${resource.title} ${shortfall}`, startedAt, failedAt: Date.now() };
  } finally {
    client.close();
  }
}

/** Nothing is wrong in a namespace that is misspelt, and saying so would mislead. */
async function requireNamespace(access: Access, signal?: AbortSignal): Promise<void> {
  const client = new Client(access, signal);
  if (await lacksNamespace(client, access.namespace).finally(() => client.close()))
    throw new InputError(`The cluster ${client.name} has no namespace ${access.namespace}.`);
}

/** Dumps a live cluster into memory and explains it. */
export async function explainLive(options: ExplainLiveOptions = {}): Promise<Report> {
  const { target, namespace, signal } = options;
  const access = loadAccess(options);
  const name = `${target ? `${target} in ` : ''}the cluster ${access.cluster.name}`;
  if (!target) {
    if (namespace) await requireNamespace(access, signal);
    const snapshot = await takeSnapshot(access, { namespace, followsCluster: () => true }, signal);
    const report = await explainSnapshot(name, snapshot, options);
    if (report.failures.length > 0) return report;
    const place = namespace ? `the namespace ${namespace} of ${name}` : name;
    const scope = report.warnings.length > 0 ? `what could be read of ${place}` : place;
    return { ...report, note: `Nothing that flaketrace knows is wrong in ${scope}.` };
  }
  const question = await questionAbout(access, target, signal);
  if (question) return explainSnapshot(name, await snapshotFor(access, question, [], signal), options);
  const tests = { passed: 0, failed: 0, skipped: 0, flaked: 0 };
  return {
    schemaVersion: 1,
    source: name,
    outcome: 'no-results',
    note: `Nothing is wrong with ${name}: it is ready.`,
    run: {},
    tests,
    failures: [],
    flakes: [],
    warnings: [],
  };
}
