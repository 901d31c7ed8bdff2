import { execFile } from 'node:child_process';
import { expect } from 'vitest';

export const CLI = 'dist/flaketrace.js';

const HEAP_CAP = '--max-old-space-size=200';
// Far above what any of these take on a busy machine, and far below what an input would cost if it were not stopped.
const TIME_CAP = 25_000;

/** Runs the built CLI under a memory cap and a time cap. `code` is the signal's name if either one ended it. */
export function flaketrace(...args) {
  return new Promise((resolve) => {
    const options = { env: {}, timeout: TIME_CAP, killSignal: 'SIGKILL', maxBuffer: 1 << 28 };
    execFile(process.execPath, [HEAP_CAP, CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.signal ?? error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** All that a command prints. It must succeed. */
export async function printed(...args) {
  const { code, stdout, stderr } = await flaketrace(...args);
  expect(code, `${args[0]}: ${stderr.slice(0, 500)}`).toBe(0);
  return stdout + stderr;
}

export const explained = async (source) => JSON.parse(await printed('explain', source, '-f', 'json'));
