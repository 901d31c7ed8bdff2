// Damages, reorders, renames and moves in time each labelled run that is diagnosed rightly when whole. None of that may
// crash the engine, make a citation false or give a confident wrong cause, and only damage may change the cause.
//
//   node scripts/check-robustness.js DATA_FOLDER [--seed 1] [--count 800] [--only REGEX] [--verbose]      after a build
//
// DATA_FOLDER holds cases/<id>/ and expected.jsonl. `count` trials are shared out among its cases.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { explain, memorySource } from '../dist/index.js';
import { falseCitationsIn } from '../test/support/citations.js';
import { filesIn } from '../test/support/example-runs.js';
import { CLOCK_SHIFTS, harmed, harmsTo, renamed, shiftedInTime } from '../test/support/mutations.js';

const option = (value) => ({ type: 'string', default: value });
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: option('1'), count: option('800'), only: option(''), verbose: { type: 'boolean' } },
});
const [root] = positionals;
const [seed, count] = [Number(flags.seed), Number(flags.count)];
if (!root || !Number.isInteger(seed) || !(count > 0)) {
  console.error(
    'Usage: node scripts/check-robustness.js DATA_FOLDER [--seed N] [--count N] [--only REGEX] [--verbose]',
  );
  process.exit(2);
}

/** The damaged run cannot be told from a whole one of another fault, and its answer is true of that one. */
const UNDECIDABLE = 'another true cause';
const PROBLEMS = ['crash', 'false citation', 'confidently wrong', 'changed cause'];
const NO_SUCH_OBJECT = /^(?:node\/(?:never-joined|not-initialized)|config\/missing-|service\/unknown-address)/;

const keyOf = (ref) => (ref ? `${ref.kind}/${ref.namespace ?? ''}/${ref.name}` : '');
const fits = (pattern, ref) => pattern !== undefined && new RegExp(`^(?:${pattern})$`).test(keyOf(ref));
const citedBy = (best) => best?.chain.flatMap(({ evidence }) => evidence.map(({ path }) => path)) ?? [];
const worded = (best) => (best ? `${best.code} ${keyOf(best.culprit)} (${best.confidence})` : 'no diagnosis');

function isRight({ codes = [], culprit, victim }, best) {
  const isBlamed = culprit === undefined || fits(culprit, best?.culprit) || fits(victim, best?.affected[0]);
  return codes.includes(best?.code) && isBlamed;
}

async function diagnosed({ test }, files, reorder = (paths) => paths) {
  const source = memorySource('run', files);
  const wasRead = new Set();
  const read = (path) => wasRead.add(path) && source.read(path);
  const report = await explain({ ...source, paths: reorder(source.paths), read });
  const failure = test ? report.failures.find((one) => one.test?.includes(test)) : report.failures[0];
  return { report, failure, best: failure?.diagnoses[0], read: [...wasRead].sort() };
}

async function problemOf(expected, files, judge, reorder) {
  try {
    const found = await diagnosed(expected, files, reorder);
    const [untrue] = falseCitationsIn(found.report, files);
    return untrue ? { kind: 'false citation', detail: JSON.stringify(untrue) } : judge(found);
  } catch (error) {
    return { kind: 'crash', detail: error.stack };
  }
}

const isConfident = (diagnosis) => diagnosis !== undefined && diagnosis.confidence !== 'possible';

function isOnChain(ref, diagnosis) {
  const objects = [diagnosis?.culprit, ...(diagnosis?.chain ?? []).map(({ about }) => about)];
  return objects.some((other) => other && keyOf(other) === keyOf(ref));
}

/** With the failed test lost, the question is what is wrong in the dump. Whole files may prove a fault elsewhere in it. */
function provesAnotherFault({ files, whole }, harms, { failure, best }) {
  const left = harmed(files, harms);
  const isProven = best.confidence === 'proven' && citedBy(best).every((path) => left[path] === files[path]);
  return failure.message !== whole.failure?.message && isProven && !isOnChain(best.culprit, whole.best);
}

/**
 * Deleted files leave a run that a collector could have written, in which an object never came to exist.
 * That is a cause of its own, if the report asks for the evidence that would tell why.
 */
function provesAnAbsence({ whole }, harms, { failure, best }) {
  const leavesNoTrace = harms.every(({ how }) => how.startsWith('delete'));
  const isSameChain = [best.culprit, ...best.affected].some((ref) => isOnChain(ref, whole.best));
  return leavesNoTrace && NO_SUCH_OBJECT.test(best.code) && isSameChain && failure.missing.length > 0;
}

const notWrong = (run, harms) => (found) => {
  const { best } = found;
  const isAsBefore = best?.code === run.whole.best?.code && keyOf(best?.culprit) === keyOf(run.whole.best?.culprit);
  if (!isConfident(best) || isRight(run.expected, best) || isAsBefore) return undefined;
  const isUndecidable = provesAnAbsence(run, harms, found) || provesAnotherFault(run, harms, found);
  return { kind: isUndecidable ? UNDECIDABLE : 'confidently wrong', detail: `${worded(best)}: ${best.summary}` };
};

const unchanged =
  (whole) =>
  ({ best }) => {
    const gist = (one) => `${one?.code} ${one?.culprit?.kind} ${one?.confidence}`;
    if (gist(best) === gist(whole.best)) return undefined;
    return { kind: 'changed cause', detail: `${worded(whole.best)} became ${worded(best)}` };
  };

/** Drops each harm that the problem does not need. */
async function smallest(harms, problem, problemWith) {
  for (const harm of harms) {
    const fewer = harms.filter((other) => other !== harm);
    const still = fewer.length > 0 && (await problemWith(fewer));
    if (still && (still.kind === problem.kind || still.detail === problem.detail))
      return smallest(fewer, still, problemWith);
  }
  const steps = harms.map(({ how, path, percent }) => `${how} ${path}${/cut|rotate/.test(how) ? ` @${percent}%` : ''}`);
  return { ...problem, steps };
}

/** Each kind of trial: its share of all, its random input, and how it is run. */
function trialsOf(expected, files, whole) {
  const cited = citedBy(whole.best);
  const afterHarms = (harms) => problemOf(expected, harmed(files, harms), notWrong({ expected, files, whole }, harms));
  const same = async (step, changed, reorder) => {
    const problem = await problemOf(expected, changed, unchanged(whole), reorder);
    return problem && { ...problem, steps: [step] };
  };
  const shuffled = (order) => (paths) =>
    fc.sample(fc.shuffledSubarray(paths, { minLength: paths.length }), { seed: order, numRuns: 1 })[0];
  const number = fc.noBias(fc.nat(9999));
  return {
    damage: [
      17,
      harmsTo(files, [cited, cited, whole.read]),
      async (harms) => {
        const problem = await afterHarms(harms);
        return problem && smallest(harms, problem, afterHarms);
      },
    ],
    reorder: [1, number, (order) => same(`shuffle ${order}`, files, shuffled(order))],
    rename: [1, number, (step) => same(`rename ${step}`, renamed(files, step))],
    'clock, zone': [1, CLOCK_SHIFTS, (shift) => same(`shift ${JSON.stringify(shift)}`, shiftedInTime(files, shift))],
  };
}

const cases = readFileSync(join(root, 'expected.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line, index) => ({ ...JSON.parse(line), index }))
  .filter(({ id, label }) => new RegExp(flags.only).test(`${id} ${label}`));
const table = {};
const shown = new Set();
let checked = 0;
for (const expected of cases) {
  const files = filesIn(join(root, 'cases', expected.id));
  const whole = await diagnosed(expected, files);
  const isRightWhenWhole = expected.codes?.length ? isRight(expected, whole.best) : !isConfident(whole.best);
  if (!isRightWhenWhole) continue;
  checked++;
  const kinds = Object.entries(trialsOf(expected, files, whole));
  const inputs = kinds.map(([name, [weight, input, run]]) => ({
    weight,
    arbitrary: input.map((value) => ({ name, attempt: () => run(value) })),
  }));
  const sampling = { seed: seed * 1000 + expected.index, numRuns: Math.ceil(count / cases.length) };
  for (const { name, attempt } of fc.sample(fc.noBias(fc.oneof(...inputs)), sampling)) {
    table[name] ??= Object.fromEntries(['trials', ...PROBLEMS, UNDECIDABLE].map((column) => [column, 0]));
    table[name].trials++;
    const problem = await attempt();
    if (!problem) continue;
    table[name][problem.kind]++;
    if (problem.kind === UNDECIDABLE && !flags.verbose) continue;
    const heading = `${expected.id} (${expected.codes?.join('|') || 'no cause'}), ${problem.kind}: ${problem.detail}`;
    if (!shown.has(heading)) console.log([heading, ...problem.steps].join('\n    '));
    shown.add(heading);
  }
}
console.table(table);
console.log(`Seed ${seed}: ${checked} of ${cases.length} cases are right when whole, and were tried.`);
const hasProblems = Object.values(table).some((row) => PROBLEMS.some((kind) => row[kind] > 0));
process.exitCode = hasProblems || checked === 0 ? 1 : 0;
