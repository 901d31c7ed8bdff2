// Bundles the CLI and the library, because Node.js loads one file several times faster than two hundred.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildPages } from './build-pages.js';

rmSync('dist', { recursive: true, force: true });

await build({
  entryPoints: {
    flaketrace: 'src/cli/main.ts',
    index: 'src/public/index.ts',
    history: 'src/public/history.ts',
    'ingest-worker': 'src/history/ingest/worker.ts',
    live: 'src/public/live.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  logLevel: 'warning',
});
chmodSync('dist/flaketrace.js', 0o755);
await buildPages();

if (!process.argv.includes('--no-types')) {
  const tsc = ['node_modules/typescript/bin/tsc', '--declaration', '--emitDeclarationOnly', '--noCheck'];
  execFileSync(process.execPath, [...tsc, '--outDir', 'dist/types'], { stdio: 'inherit' });
}
