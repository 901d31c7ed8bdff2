import { basename, dirname } from 'node:path';
import type { TestResult } from '../../formats/tests/test-result.ts';
import { redactDeep } from '../../redact/text.ts';
import type { Config } from '../../report/config.ts';
import { explainRun } from '../../report/explain.ts';
import type { Report } from '../../report/schema.ts';
import { InputError } from '../../sources/input-error.ts';
import { isLink } from '../../sources/links.ts';
import { openSource } from '../../sources/open.ts';
import type { Source } from '../../sources/source.ts';
import { hashOf } from '../signature/signature.ts';
import type { RunRecord, RunRow } from '../store/rows.ts';
import { ARCHIVE } from './find-runs.ts';
import { rowsOfRun } from './rows-of-run.ts';
import { branchOfJob, keyOfRun, readRunner, stampOf } from './run-facts.ts';

export type RunTask = {
  source: string;
  /** What the store has from this source. */
  stored?: { key: string; fingerprint?: string };
  /** Read it even if it has not changed. */
  again?: boolean;
  testgrid?: string;
};

export type ReadOptions = {
  /** For runs that do not say. */
  labels: { job?: string; branch?: string; commit?: string };
  config?: Config;
  env?: NodeJS.ProcessEnv;
};

const LONGEST_RUN_MS = 86_400_000;

/** A copy of a Prow bucket keeps the job and the id in its folders' names. */
function factsOfFolder(source: Source): Report['run'] {
  const isProw = /^\d+$/.test(basename(source.name)) && source.paths.includes('started.json');
  return isProw ? { system: 'prow', job: basename(dirname(source.name)), id: basename(source.name) } : {};
}

/** A run with no id is known by its name and its results: a copy is the same run, and a reused folder is not. */
function keyOfUnnamedRun(source: Source, report: Report, tests: readonly TestResult[]): string {
  const results = tests.map(({ name, status, startedAt, durationMs }) => [name, status, startedAt, durationMs]);
  const content = JSON.stringify([report.run.startedAt, results, report.failures.map(({ message }) => message)]);
  return keyOfRun('local', basename(source.name).replace(ARCHIVE, ''), hashOf(content).slice(0, 12));
}

function spanOf(run: Report['run'], tests: readonly TestResult[]): { start?: number; duration?: number } {
  let [first, last, total] = [Number.POSITIVE_INFINITY, 0, 0];
  for (const { startedAt, durationMs = 0 } of tests) {
    total += durationMs;
    if (startedAt !== undefined && startedAt > 0)
      [first, last] = [Math.min(first, startedAt), Math.max(last, startedAt + durationMs)];
  }
  const start = Date.parse(run.startedAt ?? '') || (last > 0 ? Math.round(first) : undefined);
  // Tests that lie days apart are reports of several runs in one folder.
  const end = Date.parse(run.finishedAt ?? '') || (last - first < LONGEST_RUN_MS ? last : 0);
  return { start, duration: Math.round(start && end > start ? end - start : total) || undefined };
}

function statusOf({ outcome, run }: Report): RunRow['status'] {
  if (run.result === 'aborted' || run.result === 'running') return run.result;
  return outcome === 'failed' ? outcome : (run.result ?? outcome);
}

/** Explains one run. The answer is undefined if it has not changed since it was stored. */
export async function readRun(task: RunTask, { labels, config, env }: ReadOptions): Promise<RunRecord | undefined> {
  const isRemote = isLink(task.source);
  const stamp = isRemote || task.source === '-' ? undefined : stampOf(task.source);
  const fingerprint = isRemote ? 'finished' : stamp?.hash;
  const isUnchanged = fingerprint !== undefined && task.stored?.fingerprint === fingerprint;
  if (isUnchanged && !task.again) return undefined;

  const source = await openSource(task.source, { env });
  try {
    const { report, tests, versions } = await explainRun(source, { config, env });
    const status = statusOf(report);
    if (status === 'no-results' && tests.length === 0)
      throw new InputError('no test results and nothing wrong were found in it');
    const run = { ...factsOfFolder(source), ...JSON.parse(JSON.stringify(report.run)) } as Report['run'];
    const { start, duration } = spanOf(run, tests);
    const { runner, testgrid } = await readRunner(source);
    const job = run.job ?? labels.job;
    const ownKey = run.job && run.id ? keyOfRun(run.system ?? 'prow', run.job, run.id, run.attempt) : undefined;
    // A run that is still going, or a download that failed in part, is read again next time.
    const isSettled = !isRemote || (status !== 'running' && report.warnings.length === 0);
    return {
      key: ownKey ?? (isUnchanged ? task.stored?.key : undefined) ?? keyOfUnnamedRun(source, report, tests),
      run: {
        kind: 'run',
        status,
        started_at: start ?? stamp?.modifiedAt ?? Date.now(),
        duration_ms: duration,
        source: task.source === '-' ? undefined : source.name,
        fingerprint: isSettled ? fingerprint : undefined,
        job,
        run_id: run.id,
        attempt: run.attempt,
        url: run.url,
        repository: run.repository,
        branch: run.branch ?? labels.branch ?? branchOfJob(job),
        commit: run.commit ?? labels.commit,
        base_commit: run.baseCommit,
        pull_request: run.pullRequest,
        test_count: tests.length,
        lists_passes: true,
        ...redactDeep({ testgrid: task.testgrid ?? testgrid, versions: await versions(), runner }),
        report: report.failures.length + report.flakes.length > 0 ? JSON.stringify(report) : undefined,
      },
      rows: rowsOfRun(report, tests),
    };
  } finally {
    await source.close();
  }
}
