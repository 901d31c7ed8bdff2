// `explain` on one kind of large input, against a baseline and against a tenth of that input.
import { CLI, peakMemory, report, timeCommands } from './measure.js';

export const explaining = (source, ...options) => [CLI, 'explain', source, '--format', 'json', ...options];

export const ripgrep = { name: 'rg -c', command: (source) => ['rg', '--count', '--no-ignore', 'Pull|Ready', source] };

/** `answers` gets the report, and makes sure that size has not changed the answer. */
export function measure(name, source, { answers, against = ripgrep, options = [], target }) {
  const args = explaining(source, ...options);
  const [time, baseline] = timeCommands([[process.execPath, ...args], against.command(source)], 3);
  const { stdout, megabytes } = peakMemory(args);
  if (!answers(JSON.parse(stdout))) throw new Error(`${name}: the answer is wrong`);
  const measured = `${time.toFixed(0)} ms, ${megabytes.toFixed(0)} MB`;
  report([{ name, measured, baseline: `${against.name}: ${baseline.toFixed(0)} ms`, ratio: time / baseline, target }]);
  return { time, megabytes };
}

/** Returns the larger input. */
export function atTwoSizes(name, make, size, how) {
  const tenth = measure(`${name}, a tenth`, make(size / 10), { ...how, target: undefined });
  const source = make(size);
  const whole = measure(name, source, how);
  const measured = `memory ${(whole.megabytes / tenth.megabytes).toFixed(1)}×`;
  report([
    { name: '  growth for ten times the input', measured, ratio: whole.time / tenth.time, target: 'at most 10×' },
  ]);
  return source;
}
