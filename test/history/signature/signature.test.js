import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { signatureOf, titleOf } from '../../../src/history/signature/signature.ts';

const statusError = (pointer, name, reason, text) => `Unexpected error:
    <*errors.StatusError | ${pointer}>: 
    pods "${name}" ${text}
    {
        ErrStatus: {
            Message: "pods \\"${name}\\" ${text}",
            Reason: "${reason}",
            Details: {Name: "${name}", Causes: nil},
        },
    }
occurred`;

const panic = (
  goroutine,
  address,
  frame,
  line,
) => `panic: runtime error: invalid memory address or nil pointer dereference [recovered]
[signal SIGSEGV: segmentation violation code=0x1 addr=${address} pc=0x1a2b3c]

goroutine ${goroutine} [running]:
testing.tRunner.func1.2({0x1b2c, 0x2c3d})
\t/usr/local/go/src/testing/testing.go:1631 +0x24a
panic({0x1b2c?, 0x2c3d?})
\t/usr/local/go/src/runtime/panic.go:770 +0x132
example.com/widgets/internal.(*Reconciler).${frame}(${address})
\t/src/internal/reconciler.go:${line} +0x1d`;

const podDump = (name, at, reason) => `Timed out after 300.002s.
Expected Pod to be in <v1.PodPhase>: "Running"
Got instead:
    <*v1.Pod | 0xc000${at}a0>: 
        metadata:
          creationTimestamp: "2025-03-04T10:${at}:00Z"
          name: ${name}
          resourceVersion: "10${at}"
        status:
          conditions:
          - lastTransitionTime: "2025-03-04T10:${at}:01Z"
            status: "True"
            type: PodScheduled
          containerStatuses:
          - name: agnhost
            restartCount: ${at}
            state:
              waiting:
                reason: ${reason}
          phase: Pending`;

const deploymentStatus = (at, ready, reason) =>
  `error waiting for deployment "webserver" status to match expectation: deployment status: v1.DeploymentStatus{ObservedGeneration:${at}, ReadyReplicas:${ready}, Conditions:[]v1.DeploymentCondition{v1.DeploymentCondition{Type:"Available", Status:"False", LastUpdateTime:time.Date(2025, time.March, ${at}, 1, 2, 3, 0, time.Local), Reason:"${reason}", Message:"Deployment does not have minimum availability."}}, CollisionCount:(*int32)(nil)}`;

const testify = (log, line, error) => `    suite_test.go:12: ${log}
    suite_test.go:${line}: 
        \tError Trace:\t/src/e2e/suite_test.go:${line}
        \t            \t/src/e2e/helpers.go:${line + 7}
        \tError:      \tReceived unexpected error:
        \t            \t${error}
        \tTest:       \tTest_Node${line}`;

const bare = (file, line) =>
  `[FAILED] Timed out after 60.001s.\nExpected\n    <bool>: false\nto be true\nIn [It] at: /src/test/${file}:${line} @ 01/03/25 10:07:25.343`;
const code = (actual) => `Expected\n    <int>: ${actual}\nto equal\n    <int>: 200`;

// All constructed, after what Kubernetes, Cluster API, Gomega, testify and Go print.
const SAME = {
  "a test's names, whichever spec ran": [
    'Machine quick-start-p4kwre/quick-start-7tmq25-md-0-vb9zt has no Node',
    'Machine self-hosted/self-hosted-mrelbw-58625-4d795 has no Node',
  ],
  'random suffixes that read like words': [
    'Cluster md-scale-banter/md-scale-lonest is not ready',
    'Cluster md-scale-h0pkdf/md-scale-g0t9ec is not ready',
  ],
  "a workload's Pods": [
    'pod kube-system/coredns-668d6bf9bc-x7k2p is not ready',
    'pod kube-system/coredns-5dd5756b68-qzbvw is not ready',
  ],
  "Kubernetes' e2e namespaces and Pods": [
    'pod projected-1234/pod-secrets-0c1f6b52-7d0e-4b0a-9d55-0a4f3e1b2c3d failed',
    'pod projected-87/pod-secrets-e4cc243a-1d13-46b0-a40d-02459cb1b903 failed',
  ],
  nodes: [
    'node ip-10-0-1-23.ec2.internal is not ready',
    'node kind-worker2 is not ready',
    'node bootstrap-e2e-minion-group-abcd is not ready',
  ],
  'addresses and ports that the kernel chose': [
    'read tcp 10.0.0.1:43210->172.18.0.3:6443: read: connection reset by peer',
    'read tcp [fd00:10:244::5]:51234->[fc00:f853::2]:6443: read: connection reset by peer',
  ],
  'durations and times': [
    'Aug 17 17:08:48.006: gave up at 2025-06-08T08:28:25Z after 10m5.527686443s',
    'Sep  2 01:02:03.4: gave up at 2026-01-01 00:00:00 +0000 UTC after 850ms',
  ],
  'versions and digests': [
    `pulling pause:3.10.1@sha256:${'a1'.repeat(32)} failed`,
    `pulling pause:3.9@sha256:${'7c'.repeat(32)} failed`,
  ],
  'machines of a scale set': ['node winq31c000000 is tainted', 'node akswin7f00000b is tainted'],
  'temporary files': ['open /tmp/kubeconfig3604869300: no such file', 'open /tmp/kubeconfig598099136: no such file'],
  counts: ['0/3 nodes are available: 3 Insufficient cpu.', '0/12 nodes are available: 12 Insufficient cpu.'],
  'the order of a map and repeats in an aggregate': [
    'labels map[a:b c:d]: [i/o timeout, i/o timeout]',
    'labels map[c:d a:b]: i/o timeout',
  ],
  "Gomega's dumps, new and old": [
    statusError('0xc000caa960', 'web-x7k2p', 'NotFound', 'not found'),
    'Expected error:\n    <*errors.StatusError | 0xc82053b9b0>: {\n        Code: 404,\n    }\n    pods "web-qzbvw" not found\nnot to have occurred',
  ],
  'a message alone, doubled, coloured and with CRLF': [
    'no route\nto host',
    'no route\nto host\n[FAILED] no route\nto host\nIn [It] at: /a/b.go:1 @ 01/03/25 10:07:25',
    '\u001b[31mno route\u001b[0m\r\nto host\r\n',
  ],
  'a poll that once succeeded': [
    'Timed out after 1.0s.\nold Machines remain',
    'Timed out after 2.0s.\nold Machines remain\nAt one point, however, the function did return successfully.\nExpected\n    <int>: 1',
  ],
  panics: [panic(7, '0x10', 'Delete', 88), panic(912, '0x28', 'Delete', 95)],
  'dumps as YAML': [podDump('web-x7k2p', 11, 'ErrImagePull'), podDump('web-qzbvw', 42, 'ErrImagePull')],
  'dumps on one line': [
    deploymentStatus(1, 0, 'MinimumReplicasUnavailable'),
    deploymentStatus(4, 2, 'MinimumReplicasUnavailable'),
  ],
  "testify's traces, and the log before them": [
    testify('creating', 40, 'EOF from server'),
    testify('retrying', 44, 'EOF from server'),
  ],
  'a bare assertion whose line drifts': [bare('probes.go', 81), bare('probes.go', 84)],
  "the wordings of an HTTP client's timeout": [
    'Get "https://x": context deadline exceeded',
    'Get "https://x": net/http: request canceled (Client.Timeout exceeded while awaiting headers)',
  ],
};

const DIFFERENT = {
  ports: ['dial tcp 10.0.0.9:6443: connect: connection refused', 'dial tcp 10.0.0.9:2379: connect: connection refused'],
  'ports in an address': ['Get "https://localhost:10250/healthz": EOF', 'Get "https://localhost:10257/healthz": EOF'],
  'ports of a Service': ['endpoint nodeport-test:80 is not reachable', 'endpoint nodeport-test:443 is not reachable'],
  'exit codes in a dump': ['status:\n  exitCode: 1\n  reason: Error', 'status:\n  exitCode: 137\n  reason: Error'],
  'status codes': ['got status code 502', 'got status code 504'],
  'status codes before their phrase': ['the registry said 401 Unauthorized', 'the registry said 403 Unauthorized'],
  'status codes in a matcher': [code(503), code(404)],
  'exit codes': ['command terminated with exit code 1', 'command terminated with exit code 137'],
  'innermost errors': [
    statusError('0x1', 'web', 'NotFound', 'not found'),
    statusError('0x1', 'web', 'AlreadyExists', 'already exists'),
  ],
  workloads: [
    'pod kube-system/kube-proxy-x7k2p is not ready',
    'pod kube-system/calico-node-x7k2p is not ready',
    'pod kube-system/calico-typha-x7k2p is not ready',
  ],
  'names that people chose': [
    'deployment cert-manager-webhook is down',
    'deployment tigera-operator is down',
    'deployment metrics-server is down',
    'deployment kube-system is down',
  ],
  'API versions': ['no kind Cluster in cluster.x-k8s.io/v1beta1', 'no kind Cluster in cluster.x-k8s.io/v1beta2'],
  taints: [
    'had untolerated taint {node.kubernetes.io/not-ready: }',
    'had untolerated taint {node.kubernetes.io/unreachable: }',
  ],
  'reasons in YAML': [podDump('web', 11, 'ErrImagePull'), podDump('web', 11, 'CrashLoopBackOff')],
  'reasons on one line': [
    deploymentStatus(1, 0, 'MinimumReplicasUnavailable'),
    deploymentStatus(1, 0, 'ProgressDeadlineExceeded'),
  ],
  'the functions that panic': [panic(7, '0x10', 'Delete', 88), panic(7, '0x10', 'Create', 88)],
  "testify's errors": [testify('a', 40, 'EOF from server'), testify('a', 40, 'permission denied')],
  'bare assertions in two files': [bare('probes.go', 81), bare('volumes.go', 81)],
  'the fields of a diff': [
    'diff:   v1.Spec{\n- \tReplicas: 1,\n+ \tReplicas: 2,\n  }',
    'diff:   v1.Spec{\n- \tPaused: true,\n+ \tPaused: false,\n  }',
  ],
};

describe('one signature', () => {
  test.each(Object.entries(SAME))('%s', (_, [first, ...others]) => {
    for (const other of others) expect(signatureOf(other)).toBe(signatureOf(first));
  });
});

describe('separate signatures', () => {
  test.each(Object.entries(DIFFERENT))('%s', (_, messages) => {
    expect([...new Set(messages.map((message) => signatureOf(message)))]).toHaveLength(messages.length);
  });
});

test('a signature and its title read as the message did', () => {
  expect(signatureOf(panic(7, '0x10', 'Delete', 88))).toBe(
    'panic: runtime error: invalid memory address or nil pointer dereference\nin internal.(*Reconciler).Delete',
  );
  expect(
    titleOf(signatureOf(`Timed out after 9.1s.\n${statusError('0x1', 'web-x7k2p', 'NotFound', 'not found')}`)),
  ).toBe('pods "web-*" not found');
  expect(titleOf(signatureOf(bare('probes.go', 81)))).toBe(
    'Timed out after <duration>. Expected <bool>: false to be true in probes.go',
  );
});

test('whatever the API server generates, the signature stays', () => {
  const suffix = (length) =>
    fc.string({ unit: fc.constantFrom(...'bcdfghjklmnpqrstvwxz2456789'), minLength: length, maxLength: length });
  const message = (hash, pod, uid, ip) =>
    signatureOf(`pod kube-system/coredns-${hash}-${pod} (${uid}) at ${ip}:9153 is not ready`);
  fc.assert(
    fc.property(suffix(10), suffix(5), fc.uuid(), fc.ipV4(), (...parts) => {
      expect(message(...parts)).toBe('pod kube-system/coredns-* (<id>) at <ip>:9153 is not ready');
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('any text has a signature of bounded size', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom(
      '\n',
      '{',
      '}',
      '[',
      ']',
      '(',
      'metadata:\n',
      'reason: ',
      'message: "',
      '<*a | 0x1>: ',
      'error:\n',
      '- ',
      'panic: ',
      '[FAILED] ',
    ),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), (pieces) => signatureOf(pieces.join('')).length < 20_000),
    { seed: 1, numRuns: 1000 },
  );
});
