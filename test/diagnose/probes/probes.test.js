import { describe, expect, it } from 'vitest';
import { event } from '../../support/constructed-run.js';
import { listensOn, looping, pod, podLog, running, service, waitedFor } from '../../support/constructed-workloads.js';

const refused = (port) => `Get "http://10.0.0.5:${port}/": dial tcp 10.0.0.5:${port}: connect: connection refused`;
const MALFORMED = 'Get "http://10.0.0.5:8080/": net/http: malformed HTTP response "\\x00\\x00"';
const http = (port, rest) => ({ httpGet: { port }, ...rest });

function unready(container, failure, others = [], log = []) {
  const web = pod('web', { state: running(5, false), container: listensOn(8080, container) });
  const events = failure ? [event(web, 'Unhealthy', `Readiness probe failed: ${failure}`, 290)] : [];
  return waitedFor([web, ...events, ...others], podLog(web, log));
}

function killed(livenessProbe, failure, log = []) {
  const web = pod('web', {
    state: looping(137, { from: 220, to: 272 }),
    container: listensOn(8080, { livenessProbe }),
  });
  const events = [
    event(web, 'Unhealthy', `Liveness probe failed: ${failure}`, 240),
    event(web, 'Killing', 'Container main failed liveness probe, will be restarted', 241, { type: 'Normal' }),
  ];
  return waitedFor([web, ...(failure ? events : [])], podLog(web, log));
}

describe('a readiness probe', () => {
  it('asks the wrong port', async () => {
    const found = await unready({ readinessProbe: http(9090) }, refused(9090));
    expect(found).toMatchObject({
      cause: 'probe/readiness-port',
      fix: 'Make the readiness probe of container main in web ask port 8080.',
    });
    expect(await unready({ readinessProbe: http(9090) })).toMatchObject({
      cause: 'probe/readiness-port',
      confidence: 'likely',
    });
  });

  it.each([
    ['a flag names it', { args: ['--health-probe-bind-address=:9090'], readinessProbe: http(9090) }, []],
    ['the log names it', { readinessProbe: http(9090) }, ['health server listening on :9090']],
    ['a liveness probe passes on it', { readinessProbe: http(9090), livenessProbe: http(9090) }, []],
    ['a mesh rewrote the probe', { readinessProbe: { httpGet: { port: 9090, path: '/app-health/main/readyz' } } }, []],
  ])('may ask an undeclared port if %s', async (_, container, log) => {
    expect((await unready(container, refused(9090), [], log)).cause).toBeUndefined();
  });

  it.each([
    [{ readinessProbe: http(8080) }, MALFORMED, []],
    [
      { readinessProbe: http(8080), livenessProbe: { grpc: { port: 8080 } } },
      'HTTP probe failed with statuscode: 400',
      [],
    ],
    [
      { readinessProbe: { grpc: { port: 8080 } } },
      'timeout: failed to connect service "10.0.0.5:8080" within 1s',
      [service('web', [{ name: 'http', port: 8080 }])],
    ],
  ])('speaks the wrong protocol (%#)', async (container, failure, others) => {
    expect((await unready(container, failure, others)).cause).toBe('probe/readiness-protocol');
  });

  it('is answered, and told no', async () => {
    expect((await unready({ readinessProbe: http(8080) }, 'HTTP probe failed with statuscode: 503')).cause).toBe(
      'probe/readiness-failing',
    );
  });
});

describe('a liveness probe', () => {
  it.each([
    ['probe/liveness-port', http(9090), refused(9090)],
    ['probe/liveness-port', http(9090), undefined],
    ['probe/liveness-protocol', http(8080), MALFORMED],
    ['probe/liveness-timing', http(8080, { failureThreshold: 1 }), refused(8080)],
    ['container/crashed', http(8080, { failureThreshold: 1 }), 'HTTP probe failed with statuscode: 404'],
  ])('is %s (%#)', async (cause, probe, failure) => {
    expect((await killed(probe, failure)).cause).toBe(cause);
  });

  it('is not blamed when the program waits for a login', async () => {
    const log = ['FATAL: password authentication failed for user "web", retrying'];
    expect((await killed(http(8080), refused(8080), log)).cause).toBe('dependency/auth');
  });

  it('is not blamed when the program exits by itself', async () => {
    const web = pod('web', { state: looping(1), container: listensOn(8080, { livenessProbe: http(8080) }) });
    const found = await waitedFor([web, event(web, 'Unhealthy', `Liveness probe failed: ${refused(8080)}`, 271)]);
    expect(found.diagnoses.map(({ code }) => code)).toEqual(['container/crashed']);
  });
});
