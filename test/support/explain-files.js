import { expect } from 'vitest';
import { explain } from '../../src/report/explain.ts';
import { reportSchema } from '../../src/report/schema.ts';
import { memorySource } from '../../src/sources/memory.ts';
import { falseCitationsIn } from './citations.js';

/** Explains a run that is held in memory. Every report must fit the schema, and every citation must be true. */
export async function explainFiles(files, options) {
  const report = await explain(memorySource('run', files), options);
  reportSchema.parse(report);
  expect(falseCitationsIn(report, files)).toEqual([]);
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
