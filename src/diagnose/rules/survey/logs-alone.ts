import type { Evidence } from '../../../evidence/evidence.ts';
import type { LogEntry, LogFile } from '../../../evidence/logs/logs.ts';
import { Resource } from '../../../evidence/objects/resource.ts';
import { crashed } from '../../causes/container.ts';
import { classifyPullError, imageIn } from '../../classify/pull-errors.ts';
import type { Finding, Link, Span } from '../../rule.ts';
import { gist } from '../../wording.ts';
import { explainWords } from '../containers/crash.ts';
import { lastWords } from '../containers/last-words.ts';
import { appOf } from '../workloads/pods.ts';
import { stoppedUnits } from './quiet-faults.ts';

/** The kubelet repeats a Pod's error at least this often, for as long as it lasts. */
const REPEATS_WITHIN = 150_000;
const FAILED = ['Error syncing pod', 'MountVolume.SetUp failed'];
const CLEARED = ['Observed pod startup duration', 'SyncLoop DELETE', 'SyncLoop REMOVE', 'status="ready"'];
/** Every node says this of its first Pods, until its network plugin is up. */
const AT_START_UP = /network is not ready|failed to sync \w+ cache|not registered|context canceled/;
const MOST_PODS = 50;

/** The rules about hosts ask about a Node. This one is known only from its folder of logs. */
function nodeOfLogs({ path, node }: LogFile, firstLine: string): Resource {
  const origin = {
    dump: { id: path, cluster: '', stage: 'quoted' } as const,
    locate: () => ({ path, line: 1, quote: firstLine }),
  };
  return new Resource({ apiVersion: 'v1', kind: 'Node', metadata: { name: node } }, origin);
}

function podIn({ fields, text }: LogEntry): string | undefined {
  return fields.pod ?? /"([\w.-]+\/[\w.-]+)"/.exec(fields.pods ?? '')?.[1] ?? / pod "([\w.-]+)"/.exec(text)?.[1];
}

async function explainPod(
  key: string,
  errors: LogEntry[],
  window: Span,
  evidence: Evidence,
): Promise<Finding | undefined> {
  const [name = '', namespace] = key.split('/').reverse();
  const [pod, last] = [{ kind: 'Pod', namespace, name }, errors.at(-1)];
  if (!last) return undefined;
  const text = last.error ?? last.text;
  // A Pod that has a log got its volumes in the end.
  if (text.includes('MountVolume') && evidence.logs.files({ pod: name }).length > 0) return undefined;
  const failing = (claim: string, entry = last): Link => ({ claim, evidence: [entry.cite('err=')], about: pod });
  const blamed = { culprit: pod, topic: appOf(pod), pace: 'stuck' } as const;
  const container = /restarting failed container=([\w-]+)/.exec(text)?.[1];
  if (container) {
    const looping = failing(`Container ${container} of Pod ${name} is in a crash loop`);
    const words = await lastWords(pod, container, false, evidence.logs);
    const finding = words && (await explainWords(pod, container, words, window, evidence));
    return finding
      ? { ...finding, links: [looping, ...finding.links] }
      : { links: [looping], cause: { kind: crashed, summary: `${looping.claim}.`, ...blamed } };
  }
  // A back-off may not repeat the registry's answer, which an earlier entry has.
  const pull = /ImagePull|ErrImage|sandbox image/.test(text)
    ? errors.findLast((entry) => classifyPullError(entry.text))
    : undefined;
  const pullError = pull && classifyPullError(pull.text);
  if (pull && pullError) {
    const image = imageIn(pull.text.replaceAll('\\', '')) ?? 'its image';
    const summary = `Pod ${name} cannot pull ${image}: ${gist(pull.text, pullError.matched, 140)}.`;
    return {
      links: [failing(`Pod ${name} cannot pull ${image}`, pull)],
      cause: { kind: pullError.kind, summary, ...blamed, topic: image },
    };
  }
  return {
    links: [failing(`The kubelet cannot start Pod ${name}: ${gist(text)}`)],
    next: { about: 'error', subject: pod, text, citation: last.cite(), window },
  };
}

export async function failingPods(files: LogFile[], end: number, window: Span, evidence: Evidence): Promise<Finding[]> {
  const byPod = new Map<string, LogEntry[]>();
  for (const entry of await evidence.logs.search(files, { containing: [...FAILED, ...CLEARED], to: end })) {
    const pod = podIn(entry);
    if (!pod || AT_START_UP.test(entry.text)) continue;
    if (FAILED.some((sign) => entry.text.includes(sign))) byPod.get(pod)?.push(entry) ?? byPod.set(pod, [entry]);
    else for (const key of [pod, pod.split('/').at(-1) ?? '']) byPod.delete(key);
  }
  const lasting = [...byPod].filter(
    ([, errors]) => errors.length > 1 && (errors.at(-1)?.at ?? end) >= end - REPEATS_WITHIN,
  );
  const findings = await Promise.all(
    lasting.slice(0, MOST_PODS).map(([pod, errors]) => explainPod(pod, errors, window, evidence)),
  );
  return findings.filter((finding) => finding !== undefined);
}

/** With no objects, as from `kind export logs`: what each node's kubelet still complained of when its log ends. */
export async function faultsInLogs(window: Span, evidence: Evidence): Promise<Finding[]> {
  const { logs } = evidence;
  const findings = await stoppedUnits(evidence);
  for (const node of new Set(logs.files({ of: 'node' }).flatMap((file) => file.node ?? []))) {
    const files = logs.ofNode(node, 'kubelet');
    const [file] = files;
    if (!file) continue;
    const [first] = await logs.head(file, 1);
    const ends = await Promise.all([...files, ...logs.ofNode(node, 'journal')].map((one) => logs.tail(one, 5)));
    const end = Math.max(0, ...ends.flat().map(({ at = 0 }) => at));
    const subject = nodeOfLogs(file, first?.cite().quote ?? '');
    findings.push({
      links: [],
      next: { about: 'booted', subject, window: { from: 0, to: Math.max(end, window.to) } },
      onlyIfExplained: true,
    });
    findings.push(...(await failingPods(files, end, window, evidence)));
  }
  return findings;
}
