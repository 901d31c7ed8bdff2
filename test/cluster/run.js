// Runs the tests that need Kubernetes: in the lab, or on the cluster that FLAKETRACE_TEST_KUBECONFIG names.
// Arguments go to vitest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const LAB = fileURLToPath(new URL('lab.sh', import.meta.url));
const VITEST = fileURLToPath(new URL('../../node_modules/vitest/vitest.mjs', import.meta.url));
// One file at a time, because some break the only Node on purpose.
const TESTS = [
  process.execPath,
  VITEST,
  'run',
  '--project',
  'cluster',
  '--no-file-parallelism',
  ...process.argv.slice(2),
];

let running;
let isInterrupted = false;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    if (!isInterrupted) running?.kill(signal);
    isInterrupted = true;
  });
}

async function run(command, ...args) {
  running = spawn(command, args, { stdio: 'inherit' });
  return (await once(running, 'exit'))[0] ?? 1;
}

async function inLab() {
  const started = await run('bash', LAB, 'up');
  if (started !== 0) {
    console.error('The lab did not start. See the head of test/cluster/lab.sh, or set FLAKETRACE_TEST_KUBECONFIG.');
    return started;
  }
  try {
    return isInterrupted ? 1 : await run('bash', LAB, 'exec', ...TESTS);
  } finally {
    await run('bash', LAB, 'down');
  }
}

process.exitCode = await (process.env.FLAKETRACE_TEST_KUBECONFIG ? run(...TESTS) : inLab());
