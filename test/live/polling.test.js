import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { consistently, eventually, retry } from '../../src/live/polling.ts';
import { WaitError } from '../../src/live/wait/wait-error.ts';

const never = () => new Promise(() => {});
const fails = (message) => () => Promise.reject(new Error(message));

afterEach(() => vi.useRealTimers());

describe('eventually', () => {
  test('gives the first value that is not false, and never overlaps two checks', async () => {
    let [calls, running] = [0, 0];
    const probe = async () => {
      const overlaps = running++;
      await sleep(5);
      running--;
      return ++calls === 3 && overlaps;
    };
    expect(await eventually(probe, { interval: 1 })).toBe(0);
    expect(calls).toBe(3);
  });

  test('on a timeout, tells each state once, keeps the last error, and points at the caller', async () => {
    let calls = 0;
    const probe = () => fails(calls++ === 0 ? 'connection refused' : 'status 503, password=hunter2hunter2')();
    const error = await eventually(probe, { timeout: '1s', interval: 5, description: 'the shop' }).catch(
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(WaitError);
    expect(error.message).toMatch(
      /^Timed out after \S+ waiting for the shop\n +\S+ {2}connection refused\n +\S+ {2}status 503, password=\[redacted\]$/,
    );
    expect(error.cause.message).toContain('503');
    expect(error.stack.match(/ {4}at .*/)[0]).toContain('polling.test.js');
  });

  test('times out on a check that hangs, and tells it to stop', async () => {
    let signal;
    const probe = (given) => {
      signal = given;
      return never();
    };
    await expect(eventually(probe, { timeout: 20, interval: 5 })).rejects.toThrow('had not returned');
    expect(signal.aborted).toBe(true);
  });

  test('works under fake timers', async () => {
    vi.useFakeTimers();
    await expect(eventually(() => false, { timeout: 30, interval: 5 })).rejects.toThrow('returned false');
  });

  test('refuses a duration without a unit', async () => {
    await expect(eventually(() => true, { timeout: '30' })).rejects.toThrow('such as 90s or 5m');
  });
});

describe('consistently', () => {
  test('checks at the start and at the end', async () => {
    const probe = vi.fn();
    await consistently(probe, { for: 200, interval: '1h' });
    expect(probe.mock.calls.length).toBeGreaterThanOrEqual(2);
  });

  test('fails at the first failure', async () => {
    let calls = 0;
    await expect(consistently(() => ++calls < 3, { for: '1h', interval: 1 })).rejects.toMatchObject({
      reason: 'changed',
    });
    expect(calls).toBe(3);
  });
});

describe('retry', () => {
  test('counts attempts truly', async () => {
    const error = await retry((_, attempt) => fails(`no ${attempt}`)(), { attempts: 3, delay: 1 }).catch(
      (thrown) => thrown,
    );
    expect(error.observations.map(({ text }) => text)).toEqual([1, 2, 3].map((n) => `attempt ${n} of 3: no ${n}`));
    expect(error.headline).toBe('Gave up on the action after 3 attempts');
  });

  test('does not sleep after the last', async () => {
    await expect(retry(fails('no'), { attempts: 1, delay: '1h', maxDelay: '1h' })).rejects.toThrow('after 1 attempt');
  });

  test('returns what the action does, even false', async () => {
    expect(await retry((_, attempt) => (attempt < 2 ? fails('no')() : false), { delay: 1 })).toBe(false);
  });

  test('throws an error that is not worth retrying as it is', async () => {
    await expect(retry(fails('forbidden'), { delay: '1h', retryIf: () => false })).rejects.toEqual(
      new Error('forbidden'),
    );
  });
});

test.each([
  ['eventually, between checks', (signal) => eventually(() => false, { signal, interval: '1h', timeout: '2h' })],
  ['consistently, between checks', (signal) => consistently(() => true, { signal, interval: '1h', for: '2h' })],
  ['retry, in its delay', (signal) => retry(fails('no'), { signal, delay: '1h', maxDelay: '1h' })],
  ['retry, in an attempt', (signal) => retry(never, { signal })],
])('a signal stops %s', async (_, start) => {
  await expect(start(AbortSignal.timeout(20))).rejects.toMatchObject({ name: 'TimeoutError' });
});
