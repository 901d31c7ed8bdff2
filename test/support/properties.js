// Seeded, quick properties, and the values that several of them need.
import fc from 'fast-check';

/** Takes what `fc.property` does. */
export const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 200 });

export const name = fc.stringMatching(/^[a-z]([a-z0-9-]{0,12}[a-z0-9])?$/);
export const words = fc.array(name, { minLength: 1, maxLength: 5 }).map((list) => list.join(' '));
export const time = fc.integer({ min: Date.UTC(2015, 0), max: Date.UTC(2040, 0) });
