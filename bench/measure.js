// What the benchmarks share. Every figure is a ratio to a baseline timed in the same run.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const CLI = fromRoot('dist/flaketrace.js');

// Extra certificates double the time that Node.js takes to start, which would flatter every ratio.
export const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

function run([command, ...args]) {
  const started = performance.now();
  const result = spawnSync(command, args, { env: ENV, maxBuffer: 1 << 30, encoding: 'utf8' });
  if (result.status !== 0) throw new Error(`${command} ${args.join(' ')}: ${result.error ?? result.stderr}`);
  return { ms: performance.now() - started, stdout: result.stdout };
}

/** The median wall time in ms of each command (an argv array). They take turns, so that drift hits all alike. */
export function timeCommands(commands, rounds = 5) {
  for (const command of commands) run(command);
  const times = Array.from({ length: rounds }, () => commands.map((command) => run(command).ms));
  return commands.map((_, index) => median(times.map((round) => round[index])));
}

/** The median time in ms of a call in this process, after a first call that does not count. */
export async function timeCall(call, rounds = 3) {
  const times = [];
  while (times.length <= rounds) {
    const started = performance.now();
    await call();
    times.push(performance.now() - started);
  }
  return median(times.slice(1));
}

/** Runs Node.js with these arguments, and gives its output and peak resident memory in MB. */
export function peakMemory(args) {
  const file = join(scratchFolder(), 'peak');
  // On Linux, maxRSS starts at the size of the process that spawned it.
  const probe = `import { existsSync, readFileSync, writeFileSync } from 'node:fs';
    const own = () => existsSync('/proc/self/status') && /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];
    process.on('exit', () => writeFileSync(${JSON.stringify(file)}, String(own() || process.resourceUsage().maxRSS)));`;
  const { stdout } = run([process.execPath, '--import', `data:text/javascript,${encodeURIComponent(probe)}`, ...args]);
  return { stdout, megabytes: Number(readFileSync(file, 'utf8')) / 1024 };
}

const scratchFolders = [];
process.on('exit', () => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true, force: true });
});

/** A temporary folder that is removed on exit. */
export function scratchFolder() {
  scratchFolders.push(mkdtempSync(join(tmpdir(), 'flaketrace-bench-')));
  return scratchFolders.at(-1);
}

/** A path in the data folder beside the checkout. Without that folder the benchmark is skipped. */
export function shared(path) {
  if (existsSync(fromRoot('../shared'))) return fromRoot(`../shared/${path}`);
  console.log('Skipped: this benchmark needs the data in ../shared.');
  process.exit(0);
}

export const dataSet = (name) => execFileSync('bash', [shared('data/unpack'), name], { encoding: 'utf8' }).trim();

/** Rows are { name, measured, baseline, ratio, target }, all but the name optional. */
export function report(rows) {
  for (const { name, measured = '', baseline = '', ratio, target = '' } of rows) {
    const times = ratio === undefined ? '' : `${ratio.toFixed(2)}×`;
    console.log(
      [name.padEnd(52), measured.padEnd(18), baseline.padEnd(34), times.padEnd(9), target].join(' ').trimEnd(),
    );
  }
}

export const duration = (ms) => (ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`);

/** A row for a time against its baseline's. */
export const against = (name, ms, baseline, baselineMs, target) => ({
  name,
  measured: duration(ms),
  baseline: `${baseline}: ${duration(baselineMs)}`,
  ratio: ms / baselineMs,
  target,
});

/** A row for the time on an input against the time on a tenth of it, and for the memory if that is known. */
export function growth([tenth, whole], [tenthMegabytes, megabytes] = []) {
  const row = against('  growth for ten times the input', whole, 'a tenth', tenth, 'at most 10×');
  const memory = megabytes && `${megabytes.toFixed(0)} MB, ${(megabytes / tenthMegabytes).toFixed(1)}×`;
  return { ...row, measured: memory ?? '' };
}

/** The time and peak memory of one run of Node.js with these arguments. */
export function timeOnce(args) {
  const started = performance.now();
  return { ...peakMemory(args), ms: performance.now() - started };
}

export const growthOf = (runs) =>
  growth(
    runs.map(({ ms }) => ms),
    runs.map(({ megabytes }) => megabytes),
  );
