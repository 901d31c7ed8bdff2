import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hostLookedUp } from '../../../src/diagnose/classify/last-words.ts';
import { quantity } from '../../../src/diagnose/classify/quantity.ts';
import { rejectionsIn } from '../../../src/diagnose/classify/scheduler-messages.ts';
import { isNearly, lettersOf } from '../../../src/diagnose/classify/spelling.ts';

const SEEDED = { seed: 1, numRuns: 200 };

it('reads a quantity in every notation', () => {
  const scales = Object.entries({ '': 1, m: 1e-3, k: 1e3, G: 1e9, Ki: 1024, Gi: 2 ** 30, e3: 1e3, E: 1e18 });
  const reads = fc.property(fc.nat(9999), fc.constantFrom(...scales), (count, [suffix, scale]) => {
    expect(quantity(`${count}${suffix}`) / scale).toBeCloseTo(count);
  });
  fc.assert(reads, SEEDED);
  expect([undefined, 'lots', '1.2.3'].map((text) => quantity(text))).toEqual([0, 0, 0]);
});

it("gives back the scheduler's reasons, whatever follows them", () => {
  const reasons = [
    'Insufficient nvidia.com/gpu',
    "node(s) had taint {a.io/b: c}, that the pod didn't tolerate",
    'Too many pods',
  ];
  const rejections = fc.array(
    fc.record({ nodes: fc.integer({ min: 1, max: 5000 }), reason: fc.constantFrom(...reasons) }),
    { minLength: 1 },
  );
  const ends = fc.constantFrom(
    '.',
    '. preemption: 0/1 nodes are available: 1 No.',
    '. no new claims to deallocate, preemption: no.',
  );
  const readsBack = fc.property(rejections, ends, (list, end) => {
    const items = list.map(({ nodes, reason }) => `${nodes} ${reason}`).join(', ');
    expect(rejectionsIn(`0/9 nodes are available: ${items}${end}`)).toEqual(list);
  });
  fc.assert(readsBack, SEEDED);
});

it.each([
  'dial tcp: lookup db.shop on 10.96.0.10:53: no such host',
  'java.net.UnknownHostException: db.shop',
  'Error: getaddrinfo ENOTFOUND db.shop',
  'curl: (6) Could not resolve host: db.shop',
  "nc: bad address 'db.shop'",
])('finds the name in: %s', (text) => {
  expect(hostLookedUp(text)).toBe('db.shop');
});

it('tells a slip from another name', () => {
  expect(
    ['cart-service', 'cartservices', 'cratservice'].map((name) => isNearly(lettersOf(name), 'cartservice')),
  ).toEqual([true, true, true]);
  expect(['mailservice', 'cart', ''].map((name) => isNearly(lettersOf(name), 'cartservice'))).toEqual([
    false,
    false,
    false,
  ]);
});
