import fc from 'fast-check';
import { expect, test } from 'vitest';
import { memberPath } from '../../src/sources/archives/member-path.ts';
import { retryDelay } from '../../src/sources/http/retry.ts';
import { holds, time } from '../support/properties.js';

test("no member's path leaves its archive", () => {
  holds(fc.array(fc.constantFrom('..', '.', '/', '\\', 'a', 'C:')), (pieces) => {
    const steps = memberPath('in.zip/', pieces.join(''), { warnings: [] })?.split(/[\\/]/) ?? ['in.zip'];
    expect([steps[0], steps.filter((step) => /^\.{0,2}$/.test(step))]).toEqual(['in.zip', []]);
  });
});

test('Retry-After means the same in seconds and as a date, and never more than a minute', () => {
  holds(time, fc.integer({ min: 1, max: 120 }), (now, seconds) => {
    const [date, later] = [now, now + seconds * 1000].map((at) => new Date(at).toUTCString());
    for (const after of [String(seconds), later])
      expect(retryDelay(429, { date, 'retry-after': after }, 1, false)).toBe(seconds > 60 ? undefined : seconds * 1000);
  });
});
