// All text here is constructed, in the forms that kubectl, Gomega and Kubernetes' e2e framework print.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readJobLog } from '../../../src/formats/ci/job-log.ts';
import { parseNodeLine } from '../../../src/formats/objects/agentbaker.ts';
import { framedLogsIn, withoutFramedLogs } from '../../../src/formats/objects/framed-logs.ts';
import { parsePrinted } from '../../../src/formats/objects/printed.ts';
import { isTrueCitation } from '../../support/citations.js';
import { timedOut, yaml } from '../../support/constructed-run.js';
import { describedPod, MISSING_IMAGE, PULL_ERROR } from '../../support/constructed-systems.js';
import { diagnose } from '../../support/explain-files.js';

const read = (text) => parsePrinted(readJobLog('log', text));
const indented = (text) => text.replace(/^(?=.)/gm, '    ');

const POD = {
  metadata: { name: 'web-1', namespace: 'shop' },
  spec: { nodeName: 'worker', containers: [{ name: 'web', image: MISSING_IMAGE }] },
  status: {
    phase: 'Pending',
    containerStatuses: [{ name: 'web', state: { waiting: { reason: 'ErrImagePull', message: PULL_ERROR } } }],
  },
};
const STRUCT = `<*v1.Pod | 0xc000a1>: {
    TypeMeta: {Kind: "", APIVersion: ""},
    ObjectMeta: {
        Name: "web-1",
        Namespace: "shop",
        UID: "",
        CreationTimestamp: {
            Time: 0001-01-01T00:00:00Z,
        },
        Labels: nil,
    },
    Spec: {
        NodeName: "worker",
        Containers: [
            {Name: "web", Image: "${MISSING_IMAGE}"},
        ],
    },
    Status: {
        Phase: "Pending",
        ContainerStatuses: [
            {
                Name: "web",
                State: {
                    Waiting: {Reason: "ErrImagePull", Message: ${JSON.stringify(PULL_ERROR)}},
                    Running: nil,
                },
            },
        ],
    },
}`;
const FORMS = {
  YAML: `the Pod:\n${yaml(POD)}`,
  'YAML after a prefix': `INFO: last seen: ${yaml(POD)}`,
  "the e2e framework's YAML": `<*v1.Pod | 0xc000a1>: \n${indented(yaml(POD))}`,
  'indented JSON': `Pod:\n${JSON.stringify(POD, null, 2)}`,
  'JSON on one line': `detail=${JSON.stringify(POD)}; giving up`,
  "Gomega's struct": STRUCT,
};

describe.each(Object.entries(FORMS))('%s', (_, form) => {
  const text = `before\n${indented(form)}\n    Expected: more`;
  test('gives the object, its kind, and true citations', () => {
    const [{ body, locate }, ...others] = read(text);
    expect([body, others]).toEqual([{ apiVersion: undefined, kind: 'Pod', ...POD }, []]);
    const citation = locate(['status', 'phase']);
    expect(citation.quote).toContain('Pending');
    for (const one of [citation, locate(['status'])]) expect(isTrueCitation({ log: text }, one)).toBe(true);
  });

  test('in the message of a wait, it is what was waited for', async () => {
    expect((await diagnose(timedOut(form))).cause).toBe('image/not-found');
  });
});

test('an object that Gomega cut short is left out', () => {
  for (const form of [STRUCT, yaml(POD)])
    expect(read(`${form.slice(0, form.indexOf('hase'))}...\n\nGomega truncated this representation`)).toEqual([]);
});

test('a Pod that the test wants to fail is not explained', async () => {
  expect((await diagnose(timedOut(`waiting for it to fail\n${yaml(POD)}`))).diagnoses).toEqual([]);
});

const NODE = `Name:               worker
Roles:              <none>
CreationTimestamp:  Tue, 10 Mar 2026 12:00:00 +0000
Taints:             a.example/b=c:NoSchedule
                    d:NoExecute
Conditions:
  Type    Status  LastHeartbeatTime                 LastTransitionTime                Reason           Message
  ----    ------  -----------------                 ------------------                ------           -------
  Ready   False   Tue, 10 Mar 2026 12:05:00 +0000   Tue, 10 Mar 2026 12:01:00 +0000   KubeletNotReady  runtime is down
Events:             <none>
`;
const CUSTOM = `Name:         w
Namespace:    shop
API Version:  example.com/v1
Kind:         Widget
Metadata:
  Generation:  2
  Finalizers:
    example.com/guard
Status:
  Conditions:
    Last Transition Time:  2026-03-10T12:00:00Z
    Status:                True
    Type:                  Synced
    Message:               no backend
    Status:                False
    Type:                  Ready
`;

describe('kubectl describe', () => {
  test('a Pod and its Events, among other lines', () => {
    const text = `Pod description:\n ${indented(describedPod()).trimStart()}    Next: thing`;
    const [pod, , event, ...others] = read(text);
    expect(pod.body).toMatchObject({
      metadata: { labels: { app: 'web', tier: 'front' }, ownerReferences: [{ kind: 'ReplicaSet', name: 'web' }] },
      spec: {
        nodeName: 'worker',
        containers: [
          {
            args: ['--listen=:8080'],
            ports: [{ containerPort: 8080 }],
            readinessProbe: { httpGet: { port: 8080, path: '/ready' } },
          },
        ],
        tolerations: [
          { operator: 'Exists' },
          { key: 'node.kubernetes.io/not-ready', effect: 'NoExecute', operator: 'Exists' },
        ],
      },
      status: {
        startTime: '2026-03-10T12:00:00.000Z',
        containerStatuses: [{ ready: false, restartCount: 0, state: { waiting: { reason: 'ImagePullBackOff' } } }],
      },
    });
    expect([event.body, others]).toMatchObject([
      { reason: 'Failed', count: 4, lastTimestamp: '2026-03-10T12:04:40.000Z', message: PULL_ERROR },
      [],
    ]);
    expect(pod.locate(['status', 'conditions', 0, 'message'])).toEqual({
      path: 'log',
      line: 25,
      quote: 'Ready          False',
    });
  });

  test('a Node, and any custom kind', () => {
    const [node, widget] = read(`${NODE}\n\n${CUSTOM}`).map(({ body }) => body);
    expect(node.spec.taints).toEqual([
      { key: 'a.example/b', value: 'c', effect: 'NoSchedule' },
      { key: 'd', effect: 'NoExecute' },
    ]);
    expect(node.status.conditions).toMatchObject([
      { status: 'False', lastTransitionTime: '2026-03-10T12:01:00.000Z', message: 'runtime is down' },
    ]);
    expect(widget).toMatchObject({
      metadata: { name: 'w', generation: 2, finalizers: ['example.com/guard'] },
      status: {
        conditions: [
          { type: 'Synced', status: 'True' },
          { type: 'Ready', message: 'no backend' },
        ],
      },
    });
  });

  const printing = (text, where) => ({
    'build-log.txt': timedOut('')['build-log.txt'].replace(where, `${text.replace(/^(?=.)/gm, '  ')}${where}`),
  });
  test('printed after a wait failed, it is evidence; before the wait began, or as one of many, it is not', async () => {
    const many = ['a', 'b', 'c'].map((name) => describedPod(name)).join('\n');
    expect(await diagnose(printing(describedPod(), '  << Timeline'))).toMatchObject({
      cause: 'image/not-found',
      confidence: 'likely',
    });
    expect((await diagnose(printing(describedPod(), '  STEP: Waiting'))).cause).toBeUndefined();
    expect((await diagnose(printing(many, '  << Timeline'))).cause).toBeUndefined();
  });
});

test("the Events that Kubernetes' e2e framework prints", () => {
  const text = `STEP: Collecting events from namespace "shop".\nINFO: At 2026-03-10 05:00:00 -0700 PDT - event for web-1: {kubelet worker} Failed: ${PULL_ERROR}`;
  expect(read(text).map(({ body }) => body)).toMatchObject([
    {
      involvedObject: { kind: 'Pod', namespace: 'shop', name: 'web-1' },
      type: 'Warning',
      lastTimestamp: '2026-03-10T05:00:00-07:00',
    },
  ]);
});

test("the framework's table of Pods leads to the one that did not start", async () => {
  const [never, began] = ['0001-01-01 00:00:00 +0000 UTC', '2026-03-10 12:00:01 +0000 UTC'];
  const printed = [
    'STEP: Collecting events from namespace "shop". @ 03/10/26 12:05:01',
    `Mar 10 12:05:01.1: INFO: At ${began} - event for web-1: {kubelet worker} Failed: ${PULL_ERROR}`,
    'Mar 10 12:05:01.1: INFO: POD    NODE    PHASE    GRACE  CONDITIONS',
    `Mar 10 12:05:01.1: INFO: web-1  worker  Pending         [{Ready False ${never} ${began} ContainersNotReady unready: [c]}]`,
    ...['a', 'b'].map(
      (name) => `Mar 10 12:05:01.1: INFO: ${name}  worker  Running  [{Ready True ${never} ${began}  }]`,
    ),
  ];
  const log = timedOut('')['build-log.txt'].replace('<< Timeline', `${printed.join('\n  ')}\n  << Timeline`);
  expect(await diagnose({ 'build-log.txt': log })).toMatchObject({ cause: 'image/not-found', blamed: 'Pod/web-1' });
});

test('any mix of these lines is read without a throw, and every citation is true', () => {
  const others = [
    '==== START logs for container c of pod a/b ====',
    'node a is ready. Taints: [1] Conditions: [null]',
    '{',
    '  "Name": "a",',
    '  "Namespace": 1,',
    '}',
  ];
  const pool = [...Object.values(FORMS), describedPod(), NODE, CUSTOM, ...others].join('\n').split('\n');
  const stretch = fc.tuple(fc.nat(pool.length), fc.nat(40)).map(([from, count]) => pool.slice(from, from + count));
  const property = fc.property(fc.array(stretch, { maxLength: 6 }), (stretches) => {
    const text = stretches.flat().join('\n');
    for (const { locate } of [...read(text), ...readJobLog('log', text).flatMap(parseNodeLine)])
      expect(isTrueCitation({ log: text }, locate(['metadata', 'name']))).toBe(true);
    expect(withoutFramedLogs(text).split('\n')).toHaveLength(text.split('\n').length);
    for (const { start, end } of framedLogsIn(text)) expect(start).toBeLessThanOrEqual(end);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
