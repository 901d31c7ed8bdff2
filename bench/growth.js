// `explain` on one kind of large input, against a baseline and against a tenth of that input.
import { CLI, peakMemory, report, timeCommands } from './measure.js';

export const explaining = (source, ...options) => [CLI, 'explain', source, '--format', 'json', ...options];

export const ripgrep = { name: 'rg -c', command: (source) => ['rg', '--count', '--no-ignore', 'Pull|Ready', source] };

/** Times each [name, source] in turn with its baseline. `answers` gets the report, and checks that size has not changed it. */
function measureAll(inputs, { answers, against = ripgrep, options = [], target }) {
  const commands = inputs.flatMap(([, source]) => [
    [process.execPath, ...explaining(source, ...options)],
    against.command(source),
  ]);
  const times = timeCommands(commands, 3);
  return inputs.map(([name, source], index) => {
    const [time, baseline] = times.slice(2 * index);
    const { stdout, megabytes } = peakMemory(explaining(source, ...options));
    if (!answers(JSON.parse(stdout))) throw new Error(`${name}: the answer is wrong`);
    const measured = `${time.toFixed(0)} ms, ${megabytes.toFixed(0)} MB`;
    const row = { name, measured, baseline: `${against.name}: ${baseline.toFixed(0)} ms`, ratio: time / baseline };
    report([index === inputs.length - 1 ? { ...row, target } : row]);
    return { time, megabytes };
  });
}

export const measure = (name, source, how) => measureAll([[name, source]], how);

/** Returns the larger input. */
export function atTwoSizes(name, make, size, how) {
  const source = make(size);
  const [tenth, whole] = measureAll(
    [
      [`${name}, a tenth`, make(size / 10)],
      [name, source],
    ],
    how,
  );
  const measured = `memory ${(whole.megabytes / tenth.megabytes).toFixed(1)}×`;
  report([
    { name: '  growth for ten times the input', measured, ratio: whole.time / tenth.time, target: 'at most 10×' },
  ]);
  return source;
}
