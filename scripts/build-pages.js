// Bundles each browser page into one script and one style sheet, which src/report/formats/page.ts puts into a file.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const PAGES = ['run', 'dashboard'];

/** One comment with the licence of each library in a bundle. Libraries with the same text share it. */
function noticesOf(inputs) {
  const used = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
  const folders = new Set(used.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const holdersByTerms = new Map();
  for (const folder of [...folders].sort()) {
    const licence = readFileSync(`${folder}/${readdirSync(folder).find((name) => /^licen[cs]e/i.test(name))}`, 'utf8');
    const [holder, terms] = licence.replace(/\s+/g, ' ').split(/ (?=Permission (?:is|to))(.*)/);
    holdersByTerms.set(terms, [
      ...(holdersByTerms.get(terms) ?? []),
      `${folder.split('node_modules/').at(-1)}: ${holder}`,
    ]);
  }
  return `/*!\n${[...holdersByTerms].map(([terms, holders]) => [...holders, terms].join('\n')).join('\n\n')}\n*/\n`;
}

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
