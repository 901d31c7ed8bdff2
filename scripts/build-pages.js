// Bundles each browser page into one script and one style sheet, which src/report/formats/page.ts puts into a file.
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesOf } from './licence-notices.js';

const PAGES = ['run', 'dashboard'];

export async function buildPages() {
  const { metafile } = await build({
    entryPoints: PAGES.flatMap((page) =>
      ['main.tsx', `${page}.css`].map((file) => ({ in: `src/web/${page}/${file}`, out: page })),
    ),
    outdir: 'dist/pages',
    bundle: true,
    minify: true,
    metafile: true,
    target: ['chrome123', 'firefox120', 'safari17.5'],
    logLevel: 'warning',
  });
  for (const path of PAGES.map((page) => `dist/pages/${page}.js`)) {
    // Prow's HTML lens decodes character references, and minified code such as `a&&pi;` holds one.
    const script = readFileSync(path, 'utf8').replace(/&&(?=[a-z#])/gi, '&& ');
    writeFileSync(path, noticesOf(metafile.outputs[path].inputs) + script);
  }
}
