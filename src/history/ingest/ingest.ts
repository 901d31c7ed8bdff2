import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Config } from '../../report/config.ts';
import { InputError } from '../../sources/input-error.ts';
import { isLink, parseLink, shownLink } from '../../sources/links.ts';
import { listRuns, namesManyRuns } from '../../sources/list-runs.ts';
import { checkStore } from '../store/folder.ts';
import { count } from '../wording.ts';
import type { ReadOptions, RunTask } from './explained-run.ts';
import { findRuns } from './find-runs.ts';
import { drain, inThisThread, inWorker } from './pool.ts';
import type { Shard } from './shard.ts';
import { isInShard } from './shard.ts';
import type { Task } from './task.ts';
import type { Writer } from './writer.ts';
import { openWriter } from './writer.ts';

export type IngestOptions = ReadOptions['labels'] & {
  store: string;
  /** For a job, TestGrid or workflow link: only runs since this time, and at most the `last` so many. */
  since?: number;
  last?: number;
  /** Read runs even if they have not changed. With no sources: every stored run that has a failure. */
  again?: boolean;
  shard?: Shard;
  /** Threads that read runs. The default is one for each core. */
  workers?: number;
  config?: Config;
  env?: NodeJS.ProcessEnv;
  onProgress?: (progress: { done: number; total: number }) => void;
};

/** `isGiven`: it is about one of the given sources, and not about one run among the many that it holds. */
export type Problem = { source: string; message: string; isGiven: boolean };
export type IngestSummary = Writer['counts'] & { problems: Problem[] };

type Plan = { runs: (RunTask & { isGiven?: boolean })[]; builds: string[]; failedTests: string[]; problems: Problem[] };

/** A thread takes about as long to start as a few runs take to read. */
const TASKS_FOR_A_WORKER = 4;
const DOWNLOADS_IN_A_THREAD = 4;

async function addSource(plan: Plan, source: string, { since, last, env }: IngestOptions): Promise<void> {
  if (namesManyRuns(source)) {
    const testgrid = parseLink(source).kind === 'testgrid-tab' ? source : undefined;
    for (const { url } of await listRuns(source, { since, last, env })) plan.runs.push({ source: url, testgrid });
  } else if (source === '-' || isLink(source)) plan.runs.push({ source, isGiven: true });
  else {
    const { runs, builds, failedTests, outside } = await findRuns(source);
    for (const link of outside)
      plan.problems.push({
        source: link,
        message: 'a link that leaves the folder is not followed; name it as a source of its own',
        isGiven: false,
      });
    for (const run of runs) plan.runs.push({ source: run, isGiven: runs.length === 1 });
    plan.builds.push(...builds);
    plan.failedTests.push(...failedTests);
  }
}

async function planOf(sources: readonly string[], options: IngestOptions): Promise<Plan> {
  const plan: Plan = { runs: [], builds: [], failedTests: [], problems: [] };
  for (const source of sources) {
    try {
      await addSource(plan, source, options);
    } catch (error) {
      if (!(error instanceof InputError) || sources.length === 1) throw error;
      plan.problems.push({
        source: shownLink(source),
        message: error.message.replace(/^Cannot \w+ \S+: /, ''),
        isGiven: true,
      });
    }
  }
  if ((plan.builds.length === 0) !== (plan.failedTests.length === 0)) {
    throw new InputError(
      `${plan.builds[0] ?? plan.failedTests[0]} is half of triage's input. Give the builds file and the tests files together.`,
    );
  }
  return plan;
}

async function runTasks(
  tasks: Task[],
  writer: Writer,
  options: IngestOptions,
  report: (task: Task, message?: string) => void,
): Promise<void> {
  const { job, branch, commit, config, env } = options;
  const reading: ReadOptions = { labels: { job, branch, commit }, config, env: env && { ...env } };
  const sources = tasks.flatMap((task) => ('source' in task ? [task.source] : []));
  const threads = Math.min(options.workers ?? availableParallelism(), Math.floor(tasks.length / TASKS_FOR_A_WORKER));
  // A worker cannot read this process's standard input.
  const isParallel = threads > 1 && !sources.includes('-');
  const runners = isParallel ? Array.from({ length: threads }, () => inWorker(reading)) : [inThisThread(reading)];
  await drain(tasks, runners, sources.some(isLink) ? DOWNLOADS_IN_A_THREAD : 2, async (task, { records, problem }) => {
    if (records.length === 0 && problem === undefined) writer.counts.unchanged++;
    await writer.add(records);
    report(task, problem);
  });
}

async function ingestTriageFiles(plan: Plan, writer: Writer, options: IngestOptions): Promise<void> {
  const { dealIntoBuckets } = await import('./triage-runs.ts');
  const folder = mkdtempSync(join(tmpdir(), 'flaketrace-ingest-'));
  const complain = (message: string, isGiven: boolean): number =>
    plan.problems.push({ source: plan.failedTests.join(', '), message, isGiven });
  try {
    const { tasks, withoutBuild } = await dealIntoBuckets(plan, folder, options.shard);
    if (withoutBuild > 0)
      complain(`left out ${count(withoutBuild, 'failure')} whose build is not in the builds file`, false);
    const total = tasks.reduce((sum, { builds }) => sum + builds.length, 0);
    let done = 0;
    await runTasks(tasks, writer, options, (task, message) => {
      if (message) complain(message, true);
      done += 'builds' in task ? task.builds.length : 0;
      options.onProgress?.({ done, total });
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Explains runs and adds them to a store. A run that cannot be read is reported, and stops no other. */
export async function ingest(sources: readonly string[], options: IngestOptions): Promise<IngestSummary> {
  const isRedo = sources.length === 0;
  if (isRedo && !options.again) throw new InputError('Name the runs to ingest: folders, archives, files or links.');
  if (isRedo) checkStore(options.store);
  const plan = await planOf(sources, options);
  const writer = await openWriter(options.store);
  try {
    const redone = writer.stored.filter(
      ({ key, hasFailures }) => isRedo && hasFailures && isInShard(key, options.shard),
    );
    const bySource = new Map(writer.stored.map((stored) => [stored.source, stored]));
    const wanted = isRedo
      ? redone.flatMap(({ source }) => (source ? [{ source }] : []))
      : plan.runs.filter(({ source }) => isInShard(source, options.shard));
    const tasks = [
      ...new Map(
        wanted.map((task) => [task.source, { ...task, again: options.again, stored: bySource.get(task.source) }]),
      ).values(),
    ];
    let done = 0;
    await runTasks(tasks, writer, options, (task, reason) => {
      if (reason && 'source' in task)
        plan.problems.push({
          source: shownLink(task.source),
          message: isRedo ? `${reason}; its stored diagnosis stays` : reason,
          isGiven: 'isGiven' in task && task.isGiven === true,
        });
      options.onProgress?.({ done: ++done, total: tasks.length });
    });
    if (plan.builds.length > 0) await ingestTriageFiles(plan, writer, options);
    await writer.regroup(redone.map(({ key }) => key));
    await writer.finish();
    return { ...writer.counts, problems: plan.problems };
  } finally {
    writer.close();
  }
}
