// Constructed runs, in which the one line that a diagnosis quotes is a secret only by the lines above it.
import { expect, test } from 'vitest';
import { looping, pod, podLog, waitedFor } from '../support/constructed-workloads.js';

const crashed = pod('web', { state: looping(1) });

test.each([
  [
    'a printed Secret',
    ['apiVersion: v1', 'kind: Secret', 'metadata:', '  name: db', 'stringData:', '  dsn: Zq7-hunter-error'],
  ],
  ['a block under a secret name', ['config:', '  password: |', '    first line', '    Zq7-hunter-error']],
  ['a key that is cut short', ['-----BEGIN EC PRIVATE KEY-----', 'MHcCAQEEIBq', 'Zq7hunterErrorAAAA']],
])('the last words of a container do not give away %s', async (_, said) => {
  const found = await waitedFor([crashed], podLog(crashed, ['starting', ...said]));
  expect(found.code).toBe('container/crashed');
  expect(JSON.stringify(found)).not.toContain('Zq7');
});
