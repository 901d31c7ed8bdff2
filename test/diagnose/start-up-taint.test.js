// Constructed runs: a Node that keeps the cloud provider's taint, with no Pod in the dump that would remove it.
import { expect, test } from 'vitest';
import { journal, lines, resources, timedOut } from '../support/constructed-run.js';
import { node, nodeFile, pod } from '../support/constructed-workloads.js';
import { diagnose } from '../support/explain-files.js';

const tainted = node('worker', { taints: [{ key: 'node.cloudprovider.kubernetes.io/uninitialized' }] });

test.each([
  [300, 'proven'],
  [10, 'possible'],
])("with a kubelet's log up to second %s, that none was installed is %s", async (last, confidence) => {
  const log = lines([-5, last].map((seconds) => journal('worker', 'kubelet', seconds, 'Syncing')));
  const found = await diagnose({
    ...timedOut('Timed out waiting for Node worker to be ready'),
    ...resources('e2e', [tainted, pod('kube-system/proxy')]),
    ...nodeFile('kubelet.log', log.trimEnd()),
  });
  expect(found).toMatchObject({ code: 'node/not-initialized', confidence });
});
