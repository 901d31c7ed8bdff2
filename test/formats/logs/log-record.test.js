import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, parseGoDuration } from '../../../src/formats/go-duration.ts';
import { parseLogRecord } from '../../../src/formats/logs/log-record.ts';

const AT = { utc: Date.UTC(2026, 2, 10, 12, 0, 1, 500) };
const YEARLESS = { local: Date.UTC(2000, 2, 10, 12, 0, 1, 500) };

test.each([
  [
    'klog',
    ['E0310 12:00:01.500000       1 a.go:1] "It \\"broke\\"" err="no" Machine="ns/m" n=1'],
    { level: 'error', time: YEARLESS, message: 'It "broke"', fields: { err: 'no', Machine: 'ns/m', n: '1' } },
  ],
  [
    'a klog block with keys after it',
    ['E0310 12:00:01.500000 1 a.go:1] "Reconcile error" err=<', '\tone', '\ttwo', ' > Pool="ns/p"'],
    { fields: { err: 'one\ntwo', Pool: 'ns/p' } },
  ],
  [
    'klog in a journal',
    ['Mar 10 12:00:01.500000 n-1 kubelet[7]: W0310 12:00:01.400000 7 a.go:1] plain'],
    { host: 'n-1', program: 'kubelet', level: 'warning', time: YEARLESS, message: 'plain' },
  ],
  [
    'containerd in a journal of another zone',
    ['Mar 10 20:00:01 n-1 containerd[7]: time="2026-03-10T12:00:01.5Z" level=info msg="PullImage \\"a\\""'],
    { time: AT, message: 'PullImage "a"' },
  ],
  ['an ISO journal', ['2026-03-10T13:00:01.5+0100 n-1 kernel: oom'], { time: AT, program: 'kernel', message: 'oom' }],
  [
    'a split CRI line',
    ['2026-03-10T12:00:01.5Z stderr P ab', '2026-03-10T12:00:01.6Z stderr F cd'],
    { time: AT, message: 'abcd' },
  ],
  [
    "Kubernetes' JSON",
    [`{"ts":${AT.utc},"caller":"a.go:1","msg":"m","err":"e","Machine":{"name":"m","namespace":"ns"}}`],
    { time: AT, level: 'error', fields: { Machine: 'ns/m' } },
  ],
  ["zap's JSON", [`{"level":"info","ts":${AT.utc / 1000},"msg":"m"}`], { time: AT, level: 'info', message: 'm' }],
  [
    "zap's console",
    ['2026-03-10T12:00:01.5Z\tERROR\tsetup\tReconciler error\t{"error": "e"}'],
    { time: AT, level: 'error', message: 'Reconciler error', fields: { error: 'e' } },
  ],
  [
    'cloud-init',
    ['2026-03-10 12:00:01,500 - util.py[WARNING]: Failed'],
    { time: AT, level: 'warning', message: 'Failed' },
  ],
  [
    "journalctl's JSON",
    [`{"__REALTIME_TIMESTAMP":"${AT.utc}000","_HOSTNAME":"n-1","MESSAGE":"level=error msg=m"}`],
    { time: AT, host: 'n-1', level: 'error', message: 'm' },
  ],
])('reads %s', (_, lines, record) => {
  expect(parseLogRecord(lines)).toMatchObject(record);
});

test('any value survives being written as a klog field', () => {
  const property = fc.property(fc.string(), fc.string(), (message, value) => {
    const record = parseLogRecord([
      `I0310 12:00:01.500000 1 a.go:1] ${JSON.stringify(message)} key=${JSON.stringify(value)} last="x"`,
    ]);
    expect([record.message, record.fields.key, record.fields.last]).toEqual([message, value, 'x']);
  });
  fc.assert(property, { seed: 2 });
});

test('any text gives a record', () => {
  const pieces = fc.constantFrom(
    'I0310 12:00:01.5 1 a] ',
    'time=',
    '"',
    '\\',
    '=<',
    '\t',
    '{"',
    '}',
    'null',
    ' >',
    'a',
    '2026-03-10T12:00:01Z ',
    '[',
  );
  fc.assert(
    fc.property(
      fc.array(
        fc.array(pieces).map((parts) => parts.join('')),
        { minLength: 1 },
      ),
      (lines) => typeof parseLogRecord(lines).message === 'string',
    ),
    { seed: 3, numRuns: 500 },
  );
});

test.each([
  ['10m5.527686443s', '10m05s'],
  ['812ms', '0.8s'],
  ['59.7s', '1m00s'],
  ['1h2m3s', '1h02m'],
  ['45µs', '0.0s'],
])("Go's %s reads as %s", (text, shown) => {
  expect(formatDuration(parseGoDuration(text))).toBe(shown);
});
