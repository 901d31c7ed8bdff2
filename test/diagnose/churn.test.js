// Constructed runs: each rule where it must fire, and near misses where it must not.
import { describe, expect, test } from 'vitest';
import { condition, lines, object, resources, time, timedOut } from '../support/constructed-run.js';
import { diagnose } from '../support/explain-files.js';

function unstable(key, last) {
  const body = [
    'Detected objects with changed resourceVersion',
    'Expected object to be comparable, diff:   map[string]string{',
    `- \t"${key}": "1",`,
    `+ \t"${key}": "${last}",`,
    '  }',
  ];
  return timedOut("resourceVersions didn't stay stable", { preamble: 'Failed', waited: 60, body: body.join('\n') });
}

function withWrites(kind, writes, files) {
  const stream = writes.map(([manager, rest], index) => {
    const metadata = { resourceVersion: String(index + 1), managedFields: [{ manager, time: time(index * 10) }] };
    return JSON.stringify({ type: 'MODIFIED', object: object(kind, 'ns/a', { metadata, ...rest }) });
  });
  return diagnose({ ...unstable(`${kind}/ns/a`, writes.length), 'watch.jsonl': lines(stream), ...files });
}

const replicas = (manager, count) => [manager, { spec: { replicas: count } }];

test('two managers that undo each other are in conflict', async () => {
  const found = await withWrites('MachineDeployment', [
    replicas('scaler', 1),
    replicas('topology', 3),
    replicas('scaler', 1),
  ]);
  expect(found.summary).toBe(
    'topology (3) and scaler (1) fight over spec.replicas of MachineDeployment a: it changed 2 times.',
  );
});

test('two managers that move a field onward are not', async () => {
  expect((await withWrites('MachineDeployment', [replicas('a', 1), replicas('b', 2), replicas('a', 3)])).cause).toBe(
    'churn/spec-write',
  );
});

test('a recording that stops before the last version may have missed the other writer', async () => {
  const writes = [replicas('scaler', 1), replicas('topology', 3)];
  const found = await withWrites('MachineDeployment', writes, unstable('MachineDeployment/ns/a', 9));
  expect(found).toMatchObject({ code: 'churn/spec-write', confidence: 'possible' });
  expect(found.missing.join()).toContain('The rest of the recording');
});

test('two dumps show a conflict only by a generation that rose by several', async () => {
  const version = (resourceVersion, generation, manager) =>
    object('MachineDeployment', 'ns/a', {
      metadata: { resourceVersion, generation, managedFields: [{ manager }] },
      spec: {},
    });
  const run = (generation) =>
    diagnose({
      ...unstable('MachineDeployment/ns/a', 9),
      ...resources('c', [version('1', 1, 'a')], 'before/clusters'),
      ...resources('c', [version('9', generation, 'b')]),
    });
  expect(await run(8)).toMatchObject({ cause: 'churn/field-conflict', confidence: 'likely' });
  expect((await run(2)).cause).toBeUndefined();
});

test.each([
  ['node/kubelet-down', '* Node.Ready: Kubelet stopped posting node status.'],
  ['node/pressure', '* Node.DiskPressure: kubelet has disk pressure'],
  ['control-plane/unreachable', 'Remote connection probe failed'],
  ['churn/status-write', 'Something else'],
])('a status that came and went is %s for: %s', async (cause, message) => {
  const status = (text) => ['manager', { status: { conditions: [condition('NodeHealthy', !text, 0, 'R', text)] } }];
  expect((await withWrites('Machine', [status(''), status(message), status('')])).cause).toBe(cause);
});

test("a Node's blip shows in its own condition times, unless that was before the check", async () => {
  const run = (since) =>
    diagnose({
      ...unstable('Machine/ns/a', 2),
      ...resources('c', [
        object('Machine', 'ns/a', { status: {} }),
        object('Node', 'a', { status: { conditions: [condition('Ready', true, since)] } }),
      ]),
    });
  expect(await run(55)).toMatchObject({ cause: 'node/unhealthy', blamed: 'Node/a' });
  expect((await run(-100)).cause).toBeUndefined();
});

describe('with only the diffs of the message', () => {
  const section = (kind, rows) => [
    `Object with changed resourceVersion ${kind}/ns/a:`,
    '  (',
    '  \t"""',
    ...rows.map((row) => `${row[0]} \t${row.slice(1)}`),
    '  \t"""',
    '  )',
  ];
  const run = (sections, ...objects) =>
    diagnose({
      ...timedOut("resourceVersions didn't stay stable", { preamble: 'Failed', waited: 60, body: sections.join('\n') }),
      ...resources('m', objects),
    });
  const statusWritten = ['     subresource: status', `-    time: "${time(-9)}"`, `+    time: "${time(50)}"`];

  test('a new label is named', async () => {
    const found = await run(section('Machine', ['   labels:', '+    scanned: "true"']));
    expect(found).toMatchObject({ cause: 'churn/spec-write', summary: expect.stringContaining('scanned: "true"') });
  });

  test('a status value that shows is named, and not called missing', async () => {
    const found = await run(section('Machine', [...statusWritten, '-    osImage: a', '+    osImage: b']));
    expect(found).toMatchObject({ cause: 'churn/status-write', missing: [] });
    expect(found.claims.at(-1)).toBe('It now has osImage: b');
  });

  test('a message that is cut short may have lost the first write', async () => {
    const whole = timedOut("resourceVersions didn't stay stable", {
      preamble: 'Failed',
      body: section('Machine', statusWritten).join('\n'),
    })['build-log.txt'];
    const pasted = whole.slice(whole.lastIndexOf('[FAILED] Failed'));
    expect((await diagnose({ pasted })).cause).toBe('churn/status-write');
    const found = await diagnose({ pasted: pasted.slice(0, pasted.indexOf('  In [It]')) });
    expect(found).toMatchObject({ code: 'churn/status-write', confidence: 'possible' });
    expect(found.missing.join()).toContain('The rest of the failure message');
  });

  test("so may one that lacks Gomega's map after the framework's diffs", async () => {
    const found = await run(['Detected objects with changed resourceVersion', ...section('Machine', statusWritten)]);
    expect(found).toMatchObject({ code: 'churn/status-write', confidence: 'possible' });
  });

  test('a control-plane component that faltered is the cause', async () => {
    const rows = [...statusWritten, "+    message: '* EtcdPodHealthy: Waiting for startup or readiness probes'"];
    expect((await run(section('Machine', rows))).cause).toBe('node/unhealthy');
  });

  test("a spec that was applied again is a conflict of the owner's, unless it was written only once", async () => {
    const applied = (manager) => ({ managedFields: [{ manager, operation: 'Apply', time: time(50) }] });
    const owner = object('MachineDeployment', 'ns/a', { metadata: applied('capi-topology') });
    const set = object('MachineSet', 'ns/a', { owner, metadata: applied('capi-machinedeployment') });
    const rose = (to) =>
      ['MachineSet', 'MachineDeployment'].flatMap((kind) =>
        section(kind, ['-  generation: 2', `+  generation: ${to}`]),
      );
    expect(await run(rose(4), owner, set)).toMatchObject({
      cause: 'churn/field-conflict',
      blamed: 'MachineDeployment/a',
    });
    expect((await run(rose(3), owner, set)).cause).toBeUndefined();
  });
});
