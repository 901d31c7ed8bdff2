// Bundles the CLI and the library, because Node.js loads one file several times faster than two hundred.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildCli } from './build-cli.js';
import { buildPages } from './build-pages.js';

rmSync('dist', { recursive: true, force: true });

const common = { bundle: true, platform: 'node', target: 'node20.19', logLevel: 'warning' };

await build({
  ...common,
  entryPoints: {
    index: 'src/public/index.ts',
    history: 'src/public/history.ts',
    'ingest-worker': 'src/history/ingest/worker.ts',
    live: 'src/public/live.ts',
  },
  outdir: 'dist',
  splitting: true,
  format: 'esm',
  packages: 'external',
});
await buildCli(common);
await buildPages();

if (!process.argv.includes('--no-types')) {
  const tsc = ['node_modules/typescript/bin/tsc', '--declaration', '--emitDeclarationOnly', '--noCheck'];
  execFileSync(process.execPath, [...tsc, '--outDir', 'dist/types'], { stdio: 'inherit' });
}
