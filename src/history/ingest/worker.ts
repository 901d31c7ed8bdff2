import { parentPort, workerData } from 'node:worker_threads';
import type { Task } from './task.ts';
import { runTask } from './task.ts';

parentPort?.on('message', async ({ id, task }: { id: number; task: Task }) => {
  parentPort?.postMessage({ id, outcome: await runTask(task, workerData) });
});
