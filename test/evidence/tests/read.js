import { expect } from 'vitest';
import { readTests } from '../../../src/evidence/tests/read-tests.ts';
import { falseCitations } from './true-citations.js';

/** Reads texts as the files of one run, and checks every citation on the way. */
export async function read(...texts) {
  const files = texts.map((text, index) => ({ path: `file-${index}`, text }));
  const warnings = [];
  const run = await readTests(files, (path, message) => warnings.push(`${path}: ${message}`));
  expect(falseCitations(run, files)).toEqual([]);
  return { ...run, warnings };
}

export const counts = (passed, failed = 0, skipped = 0, flaked = 0) => ({ passed, failed, skipped, flaked });

export const stepUnderWay = (test, failure = test.failures[0]) => test.steps[failure.stepsBefore - 1]?.text;

export const eachLine = (text, change) => `${text.trimEnd().split('\n').map(change).join('\n')}\n`;
