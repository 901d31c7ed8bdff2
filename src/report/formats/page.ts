import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

/** Prow's HTML lens copies a page's title into its own markup unescaped, so no artifact text may go there. */
const TITLES = { run: 'flaketrace: why this run failed', dashboard: 'flaketrace dashboard' };
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** A file that ships with the package, by its path from the package's root. */
export const packagedFile = (path: string): string =>
  join(createRequire(import.meta.url).resolve('flaketrace'), '../..', path);

/** The lens also puts the page in an attribute without escaping `&`, so the data holds neither that nor `<`. */
function embedded(data: unknown): string {
  const printable = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? stripVTControlCharacters(value).replace(UNPRINTABLE, '') : value;
  return JSON.stringify(data, printable).replaceAll('<', '\\u003c').replaceAll('&', '\\u0026');
}

/** One self-contained file: a page that scripts/build-pages.js bundled, and its data. */
export async function fillPage(page: keyof typeof TITLES, data: unknown): Promise<string> {
  const read = (extension: string): Promise<string> =>
    readFile(packagedFile(`dist/pages/${page}.${extension}`), 'utf8');
  const [script, style] = await Promise.all([read('js'), read('css')]);
  const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="flaketrace">
<title>${TITLES[page]}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<div id="page"></div>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">${embedded(data)}</script>
<script>${script}</script>
</body>
</html>
`;
}
