import { readdirSync, readFileSync } from 'node:fs';

/** One comment with the licence of each library in a bundle. Libraries with the same text share it. */
export function noticesOf(inputs) {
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
