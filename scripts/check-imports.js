// Imports run one way, from the top row to the bottom one. docs/architecture.md says what each folder does.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const ROWS = [
  ['public', 'cli'],
  ['mcp', 'web'],
  ['live', 'history'],
  ['report'],
  ['diagnose'],
  ['evidence'],
  ['formats', 'sources', 'redact'],
];
const RELATIVE_IMPORT = /(?:from|import)\s*\(?\s*'(\.[^']+)'/g;

const folderOf = (path) => path.split(sep)[0];
const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));

function problemsIn(path) {
  const folder = folderOf(path);
  if (rowOf(folder) < 0) return [`src/${path}: its folder is in no row`];
  return [...readFileSync(join('src', path), 'utf8').matchAll(RELATIVE_IMPORT)]
    .map(([, specifier]) => folderOf(join(dirname(path), specifier)))
    .filter((target) => target !== folder && target !== '..' && rowOf(target) <= rowOf(folder))
    .map((target) => `src/${path}: ${folder}/ may not import ${target}/`);
}

const files = readdirSync('src', { recursive: true }).filter((path) => /\.tsx?$/.test(path));
const problems = files.flatMap(problemsIn);
console.log(problems.join('\n') || `Imports run one way in all ${files.length} source files.`);
process.exitCode = problems.length > 0 ? 1 : 0;
