import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { ReadOptions } from './explained-run.ts';
import type { Outcome, Task } from './task.ts';
import { runTask } from './task.ts';

export type Runner = { run(task: Task): Promise<Outcome>; stop(): Promise<unknown> };

/** Nearly all that a run allocates dies with it, and is cheapest to free if it never leaves the young generation. */
const ROOM_FOR_A_RUN = { maxYoungGenerationSizeMb: 96 };

export const inThisThread = (options: ReadOptions): Runner => ({
  // Local files are read without a pause, which would leave a write that is under way unfinished.
  run: (task) => setImmediate().then(() => runTask(task, options)),
  stop: async () => undefined,
});

/** A run that exhausts the worker's memory fails only the tasks in hand; the next task gets a new worker. */
export function inWorker(options: ReadOptions): Runner {
  const waiting = new Map<number, (outcome: Outcome) => void>();
  let worker: Worker | undefined;
  let nextId = 0;
  const start = (): Worker =>
    // The build puts the worker beside this code's chunk.
    new Worker(new URL('./ingest-worker.js', import.meta.url), {
      workerData: options,
      execArgv: [],
      resourceLimits: ROOM_FOR_A_RUN,
    })
      .on('message', ({ id, outcome }: { id: number; outcome: Outcome }) => {
        waiting.get(id)?.(outcome);
        waiting.delete(id);
      })
      .on('error', (error) => {
        worker = undefined;
        for (const resolve of waiting.values()) resolve({ records: [], problem: error.message });
        waiting.clear();
      });
  return {
    run: (task) =>
      new Promise((resolve) => {
        worker ??= start();
        waiting.set(++nextId, resolve);
        worker.postMessage({ id: nextId, task });
      }),
    stop: async () => worker?.terminate(),
  };
}

/** Gives each runner `depth` tasks at a time. If `take` fails, no more tasks start, and its error is thrown. */
export async function drain(
  tasks: readonly Task[],
  runners: readonly Runner[],
  depth: number,
  take: (task: Task, outcome: Outcome) => Promise<void>,
): Promise<void> {
  const queue = tasks.toReversed();
  const work = async (runner: Runner): Promise<void> => {
    try {
      for (let task = queue.pop(); task; task = queue.pop()) await take(task, await runner.run(task));
    } finally {
      queue.length = 0;
    }
  };
  const lanes = Array.from({ length: depth }).flatMap(() => runners.map(work));
  await Promise.allSettled(lanes);
  await Promise.all(runners.map((runner) => runner.stop()));
  await Promise.all(lanes);
}
