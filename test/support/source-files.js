// Builds the inputs of a source, and reads one back.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Header } from 'tar';
import { onTestFinished } from 'vitest';
import { openSource } from '../../src/sources/open.ts';
import { readText } from '../../src/sources/text.ts';

/** A temporary folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'flaketrace-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A tar of contents, or of header fields such as `{ type: 'SymbolicLink', linkpath }`. */
export function tarOf(files) {
  const blocks = Object.entries(files).flatMap(([path, content]) => {
    const isHeader = content.constructor === Object;
    const body = Buffer.from(isHeader ? '' : content);
    const header = new Header({ path, type: 'File', mode: 0o644, size: body.length, ...(isHeader && content) });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

/** Opens a source, and closes it when the test ends. */
export async function opened(name, options) {
  const source = await openSource(name, options);
  onTestFinished(() => source.close());
  return source;
}

export async function contentsOf(source) {
  return Object.fromEntries(await Promise.all(source.paths.map(async (path) => [path, await readText(source, path)])));
}
