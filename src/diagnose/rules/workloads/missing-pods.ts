import type { Evidence } from '../../../evidence/evidence.ts';
import { conditionOf } from '../../../evidence/objects/conditions.ts';
import type { ObjectRef, Resource } from '../../../evidence/objects/resource.ts';
import { missingServiceAccount } from '../../causes/config.ts';
import { controllerError } from '../../causes/controller.ts';
import { cpuQuota, memoryQuota, podQuota } from '../../causes/quota.ts';
import { quantity } from '../../classify/quantity.ts';
import { innermost } from '../../classify/volatile.ts';
import type { Finding, Span } from '../../rule.ts';
import { shareOf } from '../../window.ts';
import { gist, titleOf } from '../../wording.ts';
import { absentObject } from '../admission/absent-object.ts';
import { allowances, refusedByQuota } from '../admission/quota.ts';
import type { Refusal } from './logged-refusal.ts';
import { loggedRefusal } from './logged-refusal.ts';

const isScoped = (quota: Resource): boolean =>
  quota.field('spec.scopes').exists || quota.field('spec.scopeSelector').exists;

function wantedPods(creator: Resource): number {
  if (creator.kind === 'DaemonSet') return creator.field('status.desiredNumberScheduled').number ?? 1;
  return creator.field(creator.kind === 'Job' ? 'spec.parallelism' : 'spec.replicas').number ?? 1;
}

async function absentAccount(creator: Resource, { objects }: Evidence): Promise<Finding[]> {
  const field = creator.field('spec.template.spec.serviceAccountName');
  const ref = { kind: 'ServiceAccount', namespace: creator.namespace, name: field.text ?? 'default' };
  const here = objects.beside(creator);
  if (!field.text || !(await here.collected(ref.kind, ref.namespace)) || (await here.get(ref))) return [];
  const claim = `${creator.title} runs its Pods as ServiceAccount ${ref.name}, which is not in the dump`;
  return [
    {
      links: [{ claim, evidence: [field.cite()], about: creator, inferred: true }],
      cause: absentObject(missingServiceAccount, ref, creator),
    },
  ];
}

/** Only a ReplicaSet keeps a refusal in its status. For the other kinds, with no Events, the quota has to be compared. */
async function exhaustedQuota(creator: Resource, { objects }: Evidence): Promise<Finding[]> {
  const containers = creator.field('spec.template.spec.containers').items;
  const needOf = (resource: string): number => {
    if (resource.endsWith('pods')) return 1;
    const path = resource.includes('.') ? resource : `requests.${resource}`;
    return containers.reduce((sum, one) => sum + quantity(one.field(`resources.${path}`).text), 0);
  };
  const limits = await Promise.all([podQuota, cpuQuota, memoryQuota].map((kind) => allowances(creator, kind, objects)));
  // A scoped quota counts only some Pods, and sums of decimal fractions are not exact.
  const tight = limits
    .flat()
    .find(({ quota, resource, room }) => !isScoped(quota) && needOf(resource) > Math.max(0, room) + 1e-6);
  const short = {
    claim: `${creator.title} has too few Pods`,
    evidence: [creator.key('status').cite()],
    about: creator,
  };
  return tight ? [refusedByQuota(tight, `a Pod of ${creator.name}`, [short])] : [];
}

export function refusedPods(creator: ObjectRef, refusal: Refusal, window: Span): Finding {
  const text = refusal.message.replace(/^(?:\(combined from similar events\): )?(?:Error creating: )?/, '');
  const reason = gist(text.replace(/^.{0,600}? is forbidden: /, ''));
  return {
    links: [
      { claim: `${titleOf(creator)} could not create a Pod: ${reason}`, evidence: [refusal.cite()], about: creator },
    ],
    next: { about: 'error', subject: creator, text, citation: refusal.cite(), window },
    cause: {
      kind: controllerError,
      summary: `The API server refuses the Pods of ${titleOf(creator)}: ${reason}.`,
      culprit: creator,
      topic: innermost(text),
      pace: 'stuck',
      // With no ReplicaFailure, the event may tell of a race that has cleared.
      lead: /not found/.test(text),
    },
  };
}

/** Why a ReplicaSet, StatefulSet, DaemonSet or Job had too few Pods. Nothing if it had enough, or does not say. */
export async function missingPods(
  creator: Resource,
  pods: readonly Resource[],
  window: Span,
  evidence: Evidence,
): Promise<Finding[]> {
  const event = (await evidence.events.about(creator)).findLast(
    ({ reason, first = 0 }) => reason === 'FailedCreate' && first <= window.to,
  );
  // A ReplicaSet counts its own Pods, whether or not the dump has them.
  const counted = creator.kind === 'ReplicaSet' ? (creator.field('status.replicas').number ?? 0) : 0;
  const isShort = Math.max(pods.length, counted) < wantedPods(creator);
  // Refusals that ended count only if they used up the wait, and left its Pods too little of it.
  const lastCreated = pods.reduce((last, { createdAt = 0 }) => Math.max(last, createdAt), 0);
  const refusedFor = { from: event?.first ?? window.to, to: lastCreated };
  if (!isShort && !(event && (event.last ?? 0) >= window.from && shareOf(refusedFor, window) >= 0.75)) return [];

  const failure = conditionOf(creator, 'ReplicaFailure');
  const isCurrent = event && (!isShort || (event.last ?? window.to) >= lastCreated - 1000);
  const refusal =
    failure?.verdict === 'bad' && failure.message
      ? failure
      : isCurrent
        ? event
        : await loggedRefusal(creator, pods, window, evidence.logs);
  if (!refusal) return [...(await absentAccount(creator, evidence)), ...(await exhaustedQuota(creator, evidence))];
  return [refusedPods(creator, refusal, window)];
}
