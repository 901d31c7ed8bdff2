import type { Evidence } from '../../../evidence/evidence.ts';
import type { LogEntry, Logs } from '../../../evidence/logs/logs.ts';
import type { Resource } from '../../../evidence/objects/resource.ts';
import { bootstrapFailed, kubeletDown, neverJoined, runtimeDown } from '../../causes/node.ts';
import { innermost } from '../../classify/volatile.ts';
import { gapIn } from '../../log-span.ts';
import { hostNamesOf, machineOfNode } from '../../machines.ts';
import type { Cause, CauseKind, Finding, Link, Question, Span } from '../../rule.ts';
import { defineRule } from '../../rule.ts';
import { shareOf } from '../../window.ts';
import { gist, plural } from '../../wording.ts';

const KUBELET_EXIT = [
  'command failed',
  'failed to run Kubelet',
  'Failed to start ContainerManager',
  'Failed to start cAdvisor',
  'unknown flag',
  ']: panic: ',
];
const KUBELET_UP = ['Started kubelet', 'Successfully registered node'];
const RUNTIME_EXIT = [
  'containerd: ',
  'level=fatal',
  'failed to load plugin io.containerd.grpc.v1.cri',
  'Failed to run CRI service',
];
const RUNTIME_UP = ['containerd successfully booted'];
/** systemd restarts the kubelet until kubeadm has written these, on every healthy node too. */
export const BEFORE_KUBEADM = /(?:config\.yaml|kubelet\.conf|ca\.crt)[^\n]{0,200}no such file or directory/;
const NO_RUNTIME = /validate (?:service connection|CRI)|(?:containerd|crio|cri-dockerd)\.sock/;
const REJECTS_SETTINGS =
  /unknown flag|failed to parse kubelet flag|(?:in)?valid(?:ate)? (?:kubelet )?(?:configuration|argument|flags)|failed to (?:decode|load kubelet config)|strict decoding|running with swap on|cgroup/i;
const BOOTSTRAP_ERRORS = ['error execution phase', '[ERROR ', 'Failed to run module', 'Runparts: '];
const BOOTSTRAP_UNITS = ['cloud-init-output', 'cloud-init', 'ignition', 'cloudbase-init', 'boot', 'journal'];

type Host = { name: string; subject: Resource; logs: Logs; window: Span };

/** The exits of a service since it last came up, as of the end of the wait. */
async function exitsOf(
  { name, logs, window }: Host,
  unit: string,
  exits: string[],
  ups: string[],
): Promise<LogEntry[]> {
  const entries = await logs.search(logs.ofNode(name, unit), {
    containing: [...exits, ...ups],
    to: window.to,
    where: ({ program = unit }) => program === unit,
  });
  const isUp = ({ text }: LogEntry): boolean => ups.some((up) => text.includes(up));
  // containerd goes on to boot without its CRI plugin, so that error stands whatever follows it.
  const isLasting = ({ text }: LogEntry): boolean => text.includes('grpc.v1.cri');
  const lastUp = entries.findLastIndex(isUp);
  return entries.filter((entry, index) => index > lastUp || (index === lastUp - 1 && isLasting(entry)));
}

function exitFinding(
  { subject, name, window }: Host,
  service: string,
  exits: LogEntry[],
  kind: CauseKind,
  before: Link[] = [],
): Finding | undefined {
  const last = exits.at(-1);
  if (!last) return undefined;
  const error = (last.error ?? last.message).replace(/^containerd: /, '');
  const cause: Cause = {
    kind,
    summary: `${service} exits on ${name}: ${gist(error)}.`,
    culprit: subject,
    topic: innermost(error),
    pace: 'stuck',
  };
  const claim = `${service} exited ${exits.length > 1 ? plural(exits.length, 'time') : 'and stayed down'}: ${gist(error)}`;
  const next = { about: 'error', subject, text: error, citation: last.cite(), window } as const;
  return { links: [...before, { claim, evidence: [last.cite()] }], next, cause };
}

/** cloud-init says only that a script failed. The script's own last words stand just above. */
async function complaintAbove({ file, line, text }: LogEntry, logs: Logs): Promise<LogEntry | undefined> {
  if (file.unit !== 'cloud-init-output' || !/Failed to run module|Runparts: /.test(text)) return undefined;
  const complaints = await logs.search([file], {
    containing: ['rror', 'ERROR', 'ailed', 'not found', 'No such', 'denied', 'E: ', 'curl: ('],
    where: (entry) => entry.line < line && entry.line >= line - 3 && !entry.text.startsWith('+'),
  });
  return complaints.at(-1);
}

async function failedBootstrap({ name, subject, logs, window }: Host): Promise<Finding | undefined> {
  for (const unit of BOOTSTRAP_UNITS) {
    const entries = await logs.search(logs.files({ of: 'node', node: name, unit }), { containing: BOOTSTRAP_ERRORS });
    // The first error is the cause, and a failed check says more than the phase that reports it.
    const reported = entries.slice(0, 2).find(({ text }) => text.includes('[ERROR ')) ?? entries[0];
    if (!reported) continue;
    const first = (await complaintAbove(reported, logs)) ?? reported;
    const cause: Cause = {
      kind: bootstrapFailed,
      summary: `Bootstrap failed on ${name}: ${gist(first.text)}.`,
      culprit: subject,
      topic: innermost(first.text),
      pace: 'stuck',
    };
    const next = { about: 'error', subject, text: first.text, citation: first.cite(), window } as const;
    return { links: [{ claim: `Its bootstrap failed: ${gist(first.text)}`, evidence: [first.cite()] }], next, cause };
  }
  return undefined;
}

/** A kubelet retries its registration every few seconds, and fails at first wherever the API server is still starting. */
async function failedRegistration(host: Host): Promise<Finding | undefined> {
  const { name, subject, window } = host;
  const failures = await exitsOf(host, 'kubelet', ['Unable to register node'], ['Successfully registered node']);
  const [first, last] = [failures[0], failures.at(-1)];
  if (!last || shareOf({ from: first?.at ?? window.to, to: last.at ?? window.to }, window) < 0.4) return undefined;
  const error = last.error ?? last.message;
  return {
    links: [
      {
        claim: `Its kubelet runs, and failed ${plural(failures.length, 'time')} to register: ${gist(error)}`,
        evidence: [last.cite()],
      },
    ],
    cause: {
      kind: neverJoined,
      summary: `The kubelet on ${name} cannot register its Node: ${gist(error)}.`,
      culprit: subject,
      topic: innermost(error),
      pace: 'stuck',
      // An API server that does not answer has a cause of its own.
      lead: !/Unauthorized|forbidden|x509: |is invalid|denied the request/.test(error),
    },
  };
}

async function examine(host: Host): Promise<Finding | undefined> {
  const kubeletExits = (await exitsOf(host, 'kubelet', KUBELET_EXIT, KUBELET_UP)).filter(
    ({ text }) => !BEFORE_KUBEADM.test(text),
  );
  const runtimeExits = (await exitsOf(host, 'containerd', RUNTIME_EXIT, RUNTIME_UP)).filter(
    ({ level, message }) => level !== 'info' && (level || message.startsWith('containerd: ')),
  );
  const last = kubeletExits.at(-1);
  if (last && NO_RUNTIME.test(last.text)) {
    const cutOff: Link = {
      claim: 'Its kubelet exits because it cannot reach the container runtime',
      evidence: [last.cite()],
    };
    return (
      exitFinding(host, 'containerd', runtimeExits, runtimeDown, [cutOff]) ??
      exitFinding(host, 'The kubelet', kubeletExits, runtimeDown)
    );
  }
  const kind = last && REJECTS_SETTINGS.test(last.text) ? bootstrapFailed : kubeletDown;
  const hasJoined = host.subject.kind === 'Node' || host.subject.field('status.nodeRef').exists;
  return (
    exitFinding(host, 'containerd', runtimeExits, runtimeDown) ??
    exitFinding(host, 'The kubelet', kubeletExits, hasJoined ? kubeletDown : kind) ??
    (hasJoined ? undefined : ((await failedBootstrap(host)) ?? failedRegistration(host)))
  );
}

/** The name under which the host's logs are filed, if it has any. */
async function loggedName(
  { subject, host }: Question<'booted'>,
  { logs, objects }: Evidence,
): Promise<string | undefined> {
  const hasLogs = (node: string): boolean => logs.files({ of: 'node', node }).length > 0;
  const machine = subject.kind === 'Node' && !hasLogs(subject.name) ? await machineOfNode(subject, objects) : subject;
  return (host ? [host] : hostNamesOf(machine ?? subject)).find(hasLogs);
}

/** Reads a host's own logs, from the bottom up: the runtime, then the kubelet, then the bootstrap commands. */
export const hostServices = defineRule({
  name: 'host-services',
  answers: ['booted'],
  causes: [runtimeDown, kubeletDown, bootstrapFailed, neverJoined],
  async apply(question, evidence) {
    const { subject, host, window } = question;
    const name = await loggedName(question, evidence);
    if (name) return examine({ name, subject, logs: evidence.logs, window });
    return {
      links: [],
      missing: [
        `The logs of ${host ?? subject.name} (kubelet.log, containerd.log, cloud-init-output.log): none were collected.`,
      ],
    };
  },
  async lacks(question, evidence) {
    // A host that never came up has no logs at all, so that is no sign of loss.
    const name = await loggedName(question, evidence);
    if (!name) return undefined;
    const { subject, window } = question;
    const span = { from: Math.max(window.from, subject.createdAt ?? 0), to: window.to };
    return gapIn(evidence.logs.ofNode(name, 'kubelet'), `the kubelet on ${name}`, span, evidence.logs);
  },
});
