// Imported rather than global, so that a test runner's fake timers leave waits alone.
import { performance } from 'node:perf_hooks';
import timers from 'node:timers';

const { clearTimeout, setTimeout } = timers;
const LONGEST_TIMER = 2 ** 31 - 1;

/** Epoch milliseconds that never run backwards. */
export const now = (): number => Math.round(performance.timeOrigin + performance.now());

/** Calls back after a time, unless the function that it returns is called first. */
export function after(milliseconds: number, callback: () => void): () => void {
  const timer = setTimeout(callback, Math.max(0, Math.min(milliseconds, LONGEST_TIMER)));
  return () => clearTimeout(timer);
}

/** Resolves after a time, or as soon as the signal aborts. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return within(milliseconds, new Promise<void>(() => {}), signal);
}

/** The promise's result, or undefined if the time runs out or the signal aborts first. */
export async function within<Value>(
  milliseconds: number,
  promise: Promise<Value>,
  signal?: AbortSignal,
): Promise<Value | undefined> {
  let giveUp = (): void => {};
  const givenUp = new Promise<undefined>((resolve) => {
    giveUp = () => resolve(undefined);
  });
  const cancel = after(milliseconds, giveUp);
  signal?.addEventListener('abort', giveUp);
  if (signal?.aborted) giveUp();
  try {
    return await Promise.race([promise, givenUp]);
  } finally {
    cancel();
    signal?.removeEventListener('abort', giveUp);
  }
}
