import { expect, test } from 'vitest';
import { looksLikeTestOutput } from '../../../src/evidence/tests/recognise.ts';
import { explain } from '../../../src/report/explain.ts';
import { memorySource } from '../../../src/sources/memory.ts';
import { CONSOLE, DETAIL, JSON_REPORT, JUNIT, MESSAGE } from './ginkgo-samples.js';

test.each([
  ['Ginkgo', CONSOLE],
  ['JUnit', `\uFEFF${JUNIT}`],
  ['Ginkgo JSON', JSON_REPORT],
  ['a paste', DETAIL],
  ['a bare message', MESSAGE],
  ['go test', '=== RUN   TestA\n'],
  ['go test -json', '{"Time":"2026-03-04T10:00:00Z","Action":"start","Package":"p"}\n'],
  ['a suite after klog lines', 'I0304 10:00:00.000000 1 e2e.go:1] Starting\nRunning Suite: a - /a\n'],
  ['a suite in a Pod', '2026-03-04T10:00:00.0Z stdout F Running Suite: a - /a\n'],
  ['GitHub', '2026-03-04T10:00:00.0000000Z ##[group]Run make\n'],
  ['Azure', '2026-03-04T10:00:00.0000000Z ##[section]Starting: Test\n'],
  ['Prow', 'Docker in Docker enabled, initializing...\n'],
  ['a build', 'go: downloading example.com/a v1.0.0\n'],
])('%s is test output', (_, head) => expect(looksLikeTestOutput(head)).toBe(true));

test.each([
  ['klog', 'E0304 10:00:00.000000 1 a.go:1] "Unexpected error:" err="STEP: 2"\n'],
  ['journald', 'Mar 04 10:00:00.000000 node systemd[1]: [FAILED] Failed to start kubelet\n'],
  ['a boot log', '[  OK  ] Started Journal.\n[FAILED] Failed to start kubelet.\n'],
  ['a CRI log', '2026-03-04T10:00:00.0Z stderr F STEP: 1 of 2\n'],
  ['a JSON log', '{"level":"info","msg":"reconciled","Action":"update"}\n'],
  ['cloud-init', "Cloud-init v. 24.1 running 'modules:final' at Wed, 04 Mar 2026\n+ kubeadm join\n"],
  ['YAML', 'apiVersion: v1\nkind: ConfigMap\ndata:\n  log: "--- FAIL: TestA"\n'],
  ['JSON', '{\n  "apiVersion": "v1",\n  "data": {"log": "--- FAIL: TestA"}}'],
  ['other XML', '<?xml version="1.0"?><project/>'],
])('%s is not', (_, head) => expect(looksLikeTestOutput(head)).toBe(false));

test('a NUL further down does not hide test output', async () => {
  const source = memorySource('run', { 'out.txt': '=== RUN   TestA\n    a_test.go:1: b\0\n--- FAIL: TestA (1.00s)\n' });
  expect((await explain(source)).tests.failed).toBe(1);
});
