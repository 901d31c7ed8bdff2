// go.k8s.io/triage's input: a BigQuery export of builds, and of the tests that failed in them.
import { StringDecoder } from 'node:string_decoder';
import { DEEPEST_NESTING } from '../../formats/objects/document.ts';
import { isTooDeep } from '../../formats/objects/json-documents.ts';
import { InputError } from '../../sources/input-error.ts';
import { openSource } from '../../sources/open.ts';
import type { Source } from '../../sources/source.ts';
import { readText, readUtf8Chunks } from '../../sources/text.ts';

export type Build = {
  path: string;
  job: string;
  /** A string, as Prow's have 19 digits. */
  number: string;
  /** Epoch seconds, as in the file. */
  started: number;
  elapsed: number;
  testsRun: number | undefined;
  testsFailed: number;
  result: string;
  executor: string;
  pr: string;
};

export type FailedTest = { build: string; name: string; text: string };

type Row = Record<string, unknown>;

const LONGEST_LINE = 256 * 2 ** 20;
const PIECE_BYTES = 1 << 16;
const textOf = (value: unknown): string => (value === undefined || value === null ? '' : String(value));
const isRow = (value: unknown): value is Row => typeof value === 'object' && value !== null && !Array.isArray(value);

function parse(json: string, path: string, line?: number): unknown {
  const refusal = (why: string): InputError => new InputError(`${path}${line ? `:${line}` : ''} ${why}`);
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw refusal(`is not JSON: ${(error as Error).message.split('\n')[0]}`);
  }
  if (isTooDeep(value, 0)) throw refusal(`is nested more than ${DEEPEST_NESTING} deep`);
  return value;
}

function wholeNumber(row: Row, field: string, where: string): number {
  const value = Number(textOf(row[field]));
  if (!Number.isFinite(value))
    throw new InputError(`${where}: "${field}" is not a number: ${JSON.stringify(row[field])}`);
  return Math.trunc(value);
}

function buildOf(row: unknown, where: string): Build | undefined {
  if (!isRow(row)) throw new InputError(`${where} is not an object`);
  const [path, number] = [textOf(row.path), textOf(row.number)];
  if (number === '' || textOf(row.started) === '') return undefined;
  if (!/^-?\d+$/.test(number) || (typeof row.number === 'number' && !Number.isSafeInteger(row.number))) {
    throw new InputError(`${where}: "number" must be digits in quotes, not ${JSON.stringify(row.number)}`);
  }
  return {
    path,
    job: textOf(row.job),
    number,
    started: wholeNumber(row, 'started', where),
    elapsed: wholeNumber(row, 'elapsed', where),
    testsRun: textOf(row.tests_run) === '' ? undefined : wholeNumber(row, 'tests_run', where),
    testsFailed: wholeNumber(row, 'tests_failed', where),
    result: textOf(row.result),
    executor: textOf(row.executor),
    pr: path.includes('pr-logs') ? (path.split('/').at(-3) ?? '') : textOf(row.pr),
  };
}

function onlyFile({ name, paths: [only, other] }: Source): string {
  if (only === undefined || other !== undefined) throw new InputError(`${name} must be one file`);
  return only;
}

function checkWhole({ name, warnings: [warning] }: Source): void {
  if (warning) throw new InputError(`${name}: ${warning.message}`);
}

export async function readJsonFile(path: string): Promise<unknown> {
  const source = await openSource(path);
  try {
    const text = await readText(source, onlyFile(source));
    checkWhole(source);
    return parse(text, path);
  } finally {
    await source.close();
  }
}

/** Builds by path. */
export async function readBuilds(path: string): Promise<Map<string, Build>> {
  const rows = await readJsonFile(path);
  if (!Array.isArray(rows)) throw new InputError(`${path} must hold one JSON array of builds`);
  const builds = new Map<string, Build>();
  rows.forEach((row, index) => {
    const build = buildOf(row, `${path}, build ${index + 1}`);
    if (build) builds.set(build.path, build);
  });
  return builds;
}

/** Calls `visit` for each line of a tests file, so that the file is never in memory whole. */
export async function readFailedTests(path: string, visit: (test: FailedTest, line: string) => void): Promise<void> {
  let [rest, number] = ['', 0];
  const take = (line: string): void => {
    number++;
    if (!/\S/.test(line)) return;
    const row = parse(line, path, number);
    if (!isRow(row) || typeof row.build !== 'string') {
      throw new InputError(`${path}:${number} must be an object with "build", "name" and "failure_text"`);
    }
    visit({ build: row.build, name: textOf(row.name), text: textOf(row.failure_text) }, line);
  };
  for await (const piece of textOfFile(path)) {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    if (rest.length > LONGEST_LINE) throw new InputError(`${path}:${number + 1} is longer than 256 MB`);
    for (const line of lines) take(line);
  }
  take(rest);
}

async function* textOfFile(path: string): AsyncIterable<string> {
  const source = await openSource(path);
  try {
    const decoder = new StringDecoder();
    for await (const chunk of readUtf8Chunks(source, onlyFile(source))) {
      // Small strings die young, which keeps the heap small.
      for (let at = 0; at < chunk.length; at += PIECE_BYTES) yield decoder.write(chunk.subarray(at, at + PIECE_BYTES));
    }
    checkWhole(source);
  } finally {
    await source.close();
  }
}
