import type { RunRecord } from '../store/rows.ts';
import type { ReadOptions, RunTask } from './explained-run.ts';
import type { BucketTask } from './triage-runs.ts';

export type Task = RunTask | BucketTask;

/** No records and no problem: the run has not changed. */
export type Outcome = { records: RunRecord[]; problem?: string };

/** Never rejects, so that one bad run stops no other. */
export async function runTask(task: Task, options: ReadOptions): Promise<Outcome> {
  try {
    if ('bucket' in task) return { records: await (await import('./triage-runs.ts')).readBucket(task) };
    const record = await (await import('./explained-run.ts')).readRun(task, options);
    return { records: record ? [record] : [] };
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return { records: [], problem: reason.replace(/^Cannot read \S+: /, '') };
  }
}
