import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { explain } from '../../src/report/explain.ts';
import { reportSchema } from '../../src/report/schema.ts';
import { memorySource } from '../../src/sources/memory.ts';

/** Letters and digits only, so that colour and a file's own escaping do not matter. */
const bare = (text) =>
  stripVTControlCharacters(text)
    .replace(/&(#x?[\da-f]+|amp|lt|gt|quot|apos);|\\u[\da-f]{4}|\\[ntr]/gi, '')
    .replace(/[^a-z\d]/gi, '');

/** A citation is true when its quote begins on that line, and its pieces follow in order. */
export function isTrueCitation(files, { path, line, quote }) {
  const lines = String(files[path] ?? '').split('\n');
  const pieces = quote
    .split(/…|\[redacted\]/)
    .map(bare)
    .filter(Boolean);
  const text = lines
    .slice(line - 1, line + 60)
    .map(bare)
    .join('');
  let from = 0;
  return (
    pieces.length > 0 &&
    pieces.every((piece, index) => {
      const at = text.indexOf(piece, from);
      from = at + piece.length;
      return at >= 0 && (index > 0 || at < bare(lines[line - 1]).length);
    })
  );
}

function citationsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return 'quote' in value ? [value] : Object.values(value).flatMap(citationsIn);
}

/** Explains a run that is held in memory. Every report must fit the schema, and every citation must be true. */
export async function explainFiles(files, options) {
  const report = await explain(memorySource('run', files), options);
  reportSchema.parse(report);
  expect(citationsIn(report).filter((citation) => !isTrueCitation(files, citation))).toEqual([]);
  const worded = JSON.stringify(report.failures.map(({ diagnoses, trail }) => [diagnoses, trail]));
  expect(/.{0,40}(?:\bundefined\b|\bNaN\b|\[object )/.exec(worded)?.[0]).toBeUndefined();
  return report;
}

/** The first failure, with its best diagnosis spread over it. `cause` is the code, unless that is only a lead. */
export async function diagnose(files, options) {
  const [failure] = (await explainFiles(files, options)).failures;
  const [best] = failure?.diagnoses ?? [];
  const blamed = best?.culprit && `${best.culprit.kind}/${best.culprit.name}`;
  const claims = (best?.chain ?? failure?.trail ?? []).map(({ claim }) => claim);
  return { ...failure, ...best, cause: best?.confidence === 'possible' ? undefined : best?.code, blamed, claims };
}
