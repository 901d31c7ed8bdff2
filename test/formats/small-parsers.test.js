// What is written in each small format is read back, and other text is refused without a crash.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJobLog } from '../../src/formats/ci/job-log.ts';
import { parseFailedWait } from '../../src/formats/failed-wait.ts';
import { parseGoDuration } from '../../src/formats/go-duration.ts';
import { parseImageName, sameImage } from '../../src/formats/image-name.ts';
import { parseEventsLog } from '../../src/formats/objects/events-log.ts';
import { attributesOf, linesOf, scanXml } from '../../src/formats/tests/junit/xml.ts';
import { waitFile } from '../../src/live/wait/wait-file.ts';
import { holds, name, time, words } from '../support/properties.js';

test('a Go duration is the sum of its parts, and nothing may follow it', () => {
  const part = fc.tuple(fc.nat(9999), fc.constantFrom(['h', 3.6e6], ['m', 6e4], ['s', 1e3], ['ms', 1], ['µs', 1e-3]));
  holds(fc.array(part, { minLength: 1 }), fc.constantFrom('1', ' ', 'd', '.'), (parts, stray) => {
    const text = parts.map(([tenths, [unit]]) => `${tenths / 10}${unit}`).join('');
    expect(parseGoDuration(text)).toBeCloseTo(
      parts.reduce((sum, [tenths, [, scale]]) => sum + (tenths / 10) * scale, 0),
    );
    expect(parseGoDuration(text + stray)).toBeUndefined();
  });
});

test("an image's name gives back its parts, and Docker Hub's spellings are one", () => {
  const host = fc.constantFrom('', 'example.com/', 'localhost:5000/team/');
  const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });
  holds(host, name, optional(name), optional(fc.constant('sha256:0a')), (prefix, own, tag, digest) => {
    const rest = `${own}${tag ? `:${tag}` : ''}${digest ? `@${digest}` : ''}`;
    const implied = digest ? undefined : 'latest';
    expect(parseImageName(prefix + rest)).toEqual({ repository: prefix + own, tag: tag ?? implied, digest });
    expect(sameImage(rest, `docker.io/library/${rest}`)).toBe(true);
  });
});

test("a job log's lines come back from under any CI system's stamp", () => {
  const stamps = fc.constantFrom(
    (at) => `${at} `,
    (at) => `[${at}] `,
    (at) => `${at} 01O `,
    (at) => `e2e\tRun tests\t${at} `,
  );
  holds(
    fc.array(fc.tuple(time, words), { minLength: 1 }),
    stamps,
    fc.constantFrom('\n', '\r\n'),
    (rows, stamp, end) => {
      const log = rows.map(([at, text]) => `${stamp(new Date(at).toISOString())}\u001b[1m${text}${end}`).join('');
      expect(readJobLog('log', log)).toMatchObject(rows.map(([at, text], index) => ({ at, text, line: index + 1 })));
    },
  );
});

test('events.log gives back its Events, and a cut loses only the last', () => {
  holds(fc.array(fc.tuple(name, name, words)), fc.nat(), (events, cut) => {
    const record = ([pod, reason, message], index) =>
      `[New Event] ns/e${index}\n\tresource: ns/v1/Pod/${pod}\n\treason: ${reason}\n\tmessage: ${message}\n\tfull: &v1.Event{}\n`;
    const text = events.map(record).join('');
    const read = (some) =>
      parseEventsLog('log', some).map(({ about, reason, message }) => [about.name, reason, message]);
    expect(read(text)).toEqual(events);
    const whole = read(text.slice(0, cut % (text.length + 1))).slice(0, -1);
    expect(whole).toEqual(events.slice(0, whole.length));
  });
});

test('any text survives being an attribute and the content of an XML element', () => {
  const escaped = (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  holds(fc.string({ unit: 'grapheme' }), (text) => {
    const [element] = scanXml(`<a b="${escaped(text)}">(${escaped(text)})</a>`).children;
    expect([attributesOf(element).b, linesOf('file', element.text)[0].text]).toEqual([text, `(${text})`]);
  });
});

test('wait.json gives back the wait, and a cut one is refused', () => {
  holds(name, fc.string(), time, fc.nat(1e6), (own, message, startedAt, took) => {
    const wait = { check: 'ready', target: { kind: 'Pod', name: own }, message, startedAt, failedAt: startedAt + took };
    const text = waitFile(wait);
    expect(parseFailedWait('wait.json', text)).toMatchObject(wait);
    expect(() => parseFailedWait('wait.json', text.slice(0, took % (text.length - 1)))).toThrow();
  });
});
