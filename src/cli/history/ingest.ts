import { setFlagsFromString } from 'node:v8';
import { ingest } from '../../history/ingest/ingest.ts';
import { parseShard } from '../../history/ingest/shard.ts';
import { count, withCommas } from '../../history/wording.ts';
import { readConfigFile } from '../../report/config.ts';
import { inert } from '../../report/formats/terminal.ts';
import { printJson, timeOfFlag } from './flags.ts';

type Flags = {
  store: string;
  since?: string;
  last?: number;
  job?: string;
  branch?: string;
  commit?: string;
  again?: boolean;
  shard?: string;
  workers?: number;
  config?: string;
  format: 'text' | 'json';
};

type Progress = { done: number; total: number };

const CLEAR_LINE = '\r\u001b[K';

/** A terminal gets one line that changes, and a CI log a new line now and then. */
function progressPrinter(): (progress: Progress) => void {
  const { isTTY } = process.stderr;
  let printedAt = Date.now();
  return ({ done, total }) => {
    if (Date.now() - printedAt < (isTTY ? 100 : 5000)) return;
    printedAt = Date.now();
    const line = `Read ${withCommas(done)} of ${count(total, 'run')}`;
    process.stderr.write(isTTY ? CLEAR_LINE + line : `${line}\n`);
  };
}

/** Flags hold for the whole process, so the library leaves them to its caller. */
function tuneForBusyCores(): void {
  // Later releases decide differently.
  if (!process.version.startsWith('v20.')) return;
  // Every thread optimises the same thousands of functions for itself, and few of them are hot.
  setFlagsFromString('--interrupt-budget=250000');
  // With a worker on every core, a collection's helper threads only keep it waiting.
  setFlagsFromString('--no-parallel-scavenge');
}

export async function runIngest(sources: string[], flags: Flags): Promise<void> {
  const print = progressPrinter();
  const summary = await ingest(sources, {
    ...flags,
    since: timeOfFlag('--since', flags.since ?? (flags.last ? undefined : '14d')),
    shard: flags.shard === undefined ? undefined : parseShard(flags.shard, process.env),
    config: await readConfigFile(flags.config, sources),
    onProgress(progress: Progress): void {
      // Not before, since a changed flag makes a starting thread compile Node.js's own modules again.
      if (progress.done === 1) tuneForBusyCores();
      print(progress);
    },
  }).finally(() => process.stderr.isTTY && process.stderr.write(CLEAR_LINE));

  const { added, replaced, unchanged, problems } = summary;
  for (const { source, message } of problems) console.error(`flaketrace: ${inert(`${source}: ${message}`)}`);
  const others = Object.entries({ replaced, unchanged, 'not read': problems.length }).filter(([, runs]) => runs > 0);
  if (flags.format === 'json') printJson(summary);
  else
    console.log(
      `${[`Added ${count(added, 'run')} to ${flags.store}`, ...others.map(([what, runs]) => `${withCommas(runs)} ${what}`)].join('; ')}.`,
    );
  // One bad run among many is no failure, or an Indexed Job would retry its shard for ever.
  if (problems.some(({ isGiven }) => isGiven) || (problems.length > 0 && added + replaced + unchanged === 0))
    process.exitCode = 2;
}
