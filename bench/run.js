// Runs every benchmark, or those named: `npm run bench -- explain history`. docs/performance.md has the method.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const ALL = ['explain', 'test-output', 'remote', 'history', 'triage', 'pages', 'mcp', 'check-images', 'live'];

for (const name of process.argv.length > 2 ? process.argv.slice(2) : ALL) {
  console.log(`\n== ${name}`);
  const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(`${name}.js`, import.meta.url))], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
