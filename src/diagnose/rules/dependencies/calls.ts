import type { Evidence } from '../../../evidence/evidence.ts';
import type { LogEntry, LogFile, Logs } from '../../../evidence/logs/logs.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { dependencyAuth } from '../../causes/dependency.ts';
import { dnsBroken } from '../../causes/service.ts';
import { LOOKUP_TEXTS, REFUSAL_TEXTS, signIn } from '../../classify/last-words.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { notReadyLink } from '../../window.ts';
import { plural } from '../../wording.ts';
import { logsOf, phrase } from '../containers/last-words.ts';
import { containersOf, hasEnded, hasRun } from '../workloads/pods.ts';
import { wrongAddresses } from './addresses.ts';
import { DEPENDENCY_CAUSES, failedCall } from './failed-call.ts';
import { failedLookup, ownResolver } from './lookups.ts';
import { serves } from './servers.ts';

const FEWEST_REPEATS = 3;
const RECENT = 60_000;
const RECENT_LINES = 100;

/** A refusal or a failed lookup that repeats in this log, up to its end. */
export async function lastingError(
  file: LogFile,
  window: Span,
  logs: Logs,
): Promise<{ last: LogEntry; count: number } | undefined> {
  if ((file.restart ?? 0) < 0) return undefined;
  const entries = await logs.search([file], {
    containing: [...REFUSAL_TEXTS, ...LOOKUP_TEXTS],
    from: window.from,
    where: ({ text }) => signIn(text) !== undefined,
  });
  const last = entries.at(-1);
  if (!last || entries.length < FEWEST_REPEATS) return undefined;
  const [end = last] = await logs.tail(file, 1);
  const isRecent = end.line - last.line < RECENT_LINES && (end.at ?? 0) - (last.at ?? end.at ?? 0) <= RECENT;
  return isRecent ? { last, count: entries.length } : undefined;
}

async function errorsWhileReady(pod: Resource, window: Span, evidence: Evidence): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const file of logsOf(pod, undefined, evidence.logs)) {
    const { last, count = 0 } = (await lastingError(file, window, evidence.logs)) ?? {};
    const sign = last && signIn(last.text);
    // A server logs the logins that it refuses, and that is no fault of its own.
    if (!last || !sign || (sign.kind === dependencyAuth && serves(pod, sign.port))) continue;
    const call = await failedCall(pod, { text: last.text, sign }, window, evidence);
    // Programs go on looking up the names of options that are off, such as a trace collector's.
    const isOptional =
      sign.kind === dnsBroken && last.level !== 'error' && last.error === undefined && !/error/i.test(last.text);
    if (!call || (call.cause?.lead && sign.kind === dnsBroken) || isOptional) continue;
    const said: Link = {
      claim: `${pod.title} logged ${plural(count, 'time')}: ${phrase({ text: last.text, sign })}`,
      evidence: [last.cite(sign.pattern)],
      about: pod,
    };
    findings.push({ ...call, links: [said, ...call.links] });
  }
  return findings;
}

/** A Pod with a resolver of its own fails in many ways, and the lookup may show only in a sidecar's log. */
async function cutOffFromDns(pod: Resource, symptom: Link, window: Span, evidence: Evidence): Promise<Finding[]> {
  if (!ownResolver(pod)) return [];
  const last = (
    await evidence.logs.search(logsOf(pod, undefined, evidence.logs), {
      containing: LOOKUP_TEXTS,
      where: ({ text }) => signIn(text)?.kind === dnsBroken,
      from: window.from,
    })
  ).at(-1);
  const sign = last && signIn(last.text);
  if (!last || !sign) return [];
  const finding = await failedLookup(pod, last.text, window, evidence);
  const said: Link = {
    claim: `Its lookups fail: ${phrase({ text: last.text, sign })}`,
    evidence: [last.cite(sign.pattern)],
  };
  return finding.links.length > 0 ? [{ ...finding, links: [symptom, said, ...finding.links] }] : [];
}

/** What a running Pod calls, and cannot reach. Most such Pods stay Ready. */
export const calls = defineRule({
  name: 'calls',
  answers: ['ready'],
  kinds: ['Pod'],
  causes: DEPENDENCY_CAUSES,
  async apply({ subject: pod, window }, evidence) {
    if (hasEnded(pod) || pod.deletingSince || !containersOf(pod).some(hasRun)) return undefined;
    const symptom = notReadyLink(pod, window);
    if (symptom) return cutOffFromDns(pod, symptom, window, evidence);
    const logged = await errorsWhileReady(pod, window, evidence);
    return logged.length > 0 ? logged : wrongAddresses(pod, evidence);
  },
});
