import { mkdtempSync, rmdir, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { redactDeep } from '../redact/text.ts';
import { InputError } from '../sources/input-error.ts';
import type { ClusterOptions } from './api/kubeconfig.ts';
import { pause, within } from './clock.ts';
import type { Output } from './dump/output.ts';
import { folderOutput, indented } from './dump/output.ts';
import { Fleet } from './record/fleet.ts';
import { kubeconfigFinder } from './record/kubeconfig-finder.ts';
import { runCommand } from './record/run-command.ts';
import { RECORDING_VARIABLE, WAIT_FILE } from './wait/wait-file.ts';

export type RecordOptions = ClusterOptions & {
  /** A new or empty folder. */
  output: string;
  /** More places in which kubeconfigs may appear. */
  kubeconfigGlobs?: string[];
  onProgress?: (message: string) => void;
};

export type Recorded = { exitCode: number; clusters: string[] };

const SEARCH_INTERVAL = 250;
const START_LIMIT = 15_000;
const LAST_CHANGES_DELAY = 300;

/** A full disk ends the recording, never the suite. */
function neverThrowing(output: Output, say: (message: string) => void): Output {
  let hasFailed = false;
  const guard =
    (write: Output['append']): Output['append'] =>
    (path, text) => {
      try {
        if (!hasFailed) write(path, text);
      } catch (error) {
        hasFailed = true;
        say(`the recording stops here. ${(error as Error).message}`);
      }
    };
  return { append: guard(output.append), replace: guard(output.replace) };
}

/** Runs a command, passing on its output and signals, while recording every cluster that it uses. */
export async function record(command: string[], options: RecordOptions): Promise<Recorded> {
  if (!command[0]) throw new InputError('Name the command to record, after --.');
  const say = options.onProgress ?? ((): void => {});
  const output = neverThrowing(folderOutput(options.output), say);
  const header = { formatVersion: 1, command: redactDeep(command), startedAt: new Date().toISOString() };
  output.replace('recording.json', indented(header));

  // Outside the recording, since it will hold credentials. The name is short because sockets' paths must be.
  const temporaryFolder = mkdtempSync(join(tmpdir(), 'ft'));
  const fleet = new Fleet(output, options.namespace, say);
  const places = { cluster: options, temporaryFolder, globs: options.kubeconfigGlobs ?? [] };
  const search = kubeconfigFinder(places, (lead, access) => fleet.lead(lead, access), say);
  const finished = new AbortController();
  let exitCode: number | undefined;

  async function keepSearching(): Promise<void> {
    while (!finished.signal.aborted) {
      const startedAt = performance.now();
      await search();
      // However many files there are, looking takes a tenth of the time at most.
      await pause(Math.max(SEARCH_INTERVAL, 10 * (performance.now() - startedAt)), finished.signal);
    }
  }

  try {
    await search();
    await within(START_LIMIT, fleet.started());
    keepSearching();
    const env = { ...process.env, TMPDIR: temporaryFolder, [RECORDING_VARIABLE]: resolve(options.output) };
    exitCode = await runCommand(command, env, (text) => output.append('build-log.txt', text));
    output.replace('recording.json', indented({ ...header, finishedAt: new Date().toISOString(), exitCode }));
    // A suite that passed meant its waits to fail.
    if (exitCode === 0) rmSync(join(options.output, WAIT_FILE), { force: true });
    await within(START_LIMIT, fleet.started());
    if (fleet.folders.length > 0) await pause(LAST_CHANGES_DELAY);
    return { exitCode, clusters: fleet.folders };
  } finally {
    finished.abort();
    await fleet.stop();
    // The command never ran, and the next attempt needs the folder empty.
    if (exitCode === undefined)
      for (const path of ['recording.json', 'clusters'])
        rmSync(join(options.output, path), { recursive: true, force: true });
    // Only if it is empty: a suite told to skip its cleanup leaves a kubeconfig there on purpose.
    rmdir(temporaryFolder, () => {});
  }
}
