import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEventsLog } from '../../../src/formats/objects/events-log.ts';
import { parseObjectRecords } from '../../../src/formats/objects/object-records.ts';
import { yaml } from '../../support/constructed-run.js';

const pod = (name, spec = {}) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec });
const list = (items) => ({ apiVersion: 'v1', items, kind: 'List' });
const namesIn = (text) => parseObjectRecords('f', text).records.map(({ body }) => `${body.kind}/${body.metadata.name}`);

const FORMS = {
  'a YAML List': (items) => yaml(list(items)).replace(/^ {2}/gm, ''),
  'an indented YAML List': (items) => yaml(list(items)),
  'YAML documents': (items) => items.map(yaml).join('---\n'),
  'a JSON List': (items) => JSON.stringify(list(items), null, 4),
  'a bare JSON array': (items) => JSON.stringify(items, null, 1),
  'JSON values in a row': (items) => items.map((item) => JSON.stringify(item, null, 2)).join('\n'),
  'a watch stream': (items) => items.map((object) => JSON.stringify({ type: 'ADDED', object })).join('\n'),
};

test.each(Object.entries(FORMS))('in %s, every field is cited on the line that holds it', (_, write) => {
  const specs = fc.array(fc.dictionary(fc.stringMatching(/^[a-e]{1,3}$/), fc.jsonValue({ maxDepth: 2 })), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.property(specs, (all) => {
    const text = write(all.map((spec, index) => pod(`p${index}`, { ...spec, marker: `here${index}` })));
    const { records, problem } = parseObjectRecords('f', text);
    expect([records.length, problem]).toEqual([all.length, undefined]);
    for (const [index, { locate }] of records.entries()) {
      const { line, quote } = locate(['spec', 'marker']);
      expect(text.split('\n')[line - 1]).toContain(quote);
      expect(quote).toContain(`here${index}`);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each(Object.entries(FORMS))(
  '%s that is cut anywhere never throws, and keeps the objects before the cut',
  (form, write) => {
    const text = write([pod('a', { x: 'one "two"' }), pod('b', { y: [1, 2] }), pod('c')]);
    for (let length = 0; length < text.length; length++) {
      const names = namesIn(text.slice(0, length));
      if (length > text.lastIndexOf('spec') && form !== 'an indented YAML List')
        expect(names.slice(0, 2)).toEqual(['Pod/a', 'Pod/b']);
    }
  },
);

test('lines are still right after the ownership tree, which is not parsed', () => {
  const text =
    'kind: Pod\nmetadata:\n  managedFields:\n  - fieldsV1:\n      f:a: {}\n    manager: x\n  - apiVersion: v1\n    fieldsV1:\n      f:spec:\n        f:a: {}\n    manager: m\n  name: a\nspec:\n  a: 1\n';
  const [{ locate }] = parseObjectRecords('f', text).records;
  expect(locate(['spec', 'a'])).toEqual({ path: 'f', line: 14, quote: 'a: 1' });
  expect(locate(['spec', 'absent', 'deeper']).line).toBe(13);
});

test("items take their kind from the API server's list", () => {
  expect(namesIn(JSON.stringify({ kind: 'NodeList', items: [{ metadata: { name: 'n' } }] }))).toEqual(['Node/n']);
});

test.each([
  ['', 'the file is empty'],
  ['{"kind": "Pod", "metadata": {', 'the JSON is cut short'],
  ['kind: Pod\nmetadata: [', 'malformed YAML'],
  ['apiVersion: v1\n', 'it holds no Kubernetes object'],
  [`a: &a [1]\nb: [${'*a,'.repeat(500)}]`, 'malformed YAML'],
  [`a: ${'['.repeat(5000)}`, 'malformed YAML'],
  [`${'['.repeat(50_000)}${']'.repeat(50_000)}`, 'nested more than 100 deep'],
])('bad text is named as such (%#)', (text, problem) => {
  expect(parseObjectRecords('f', text).problem).toContain(problem);
});

const logged = (state, hour, count) => {
  const date = `time.Date(2026, time.March, 10, ${hour}, 0, 4, 0, time.Local)`;
  const id = (BigInt(Date.UTC(2026, 2, 10, 12, 0, 4)) * 1_000_000n).toString(16);
  return `[${state} Event] ns/m.${id}\n\tresource: cluster.x-k8s.io/v1beta2/Machine/m\n\treason: Failed\n\tmessage: one\ntwo\n\tfull: &v1.Event{ FirstTimestamp:${date}, LastTimestamp:${date}, Count:${count}, Type:"Warning"}\n`;
};

test("an events.log record counts once, in UTC whatever the runner's zone", () => {
  const [event, ...others] = parseEventsLog('f', logged('New', 5, 1) + logged('Updated', 5, 3));
  expect(others).toEqual([]);
  expect(event).toMatchObject({
    about: { kind: 'Machine', name: 'm' },
    message: 'one\ntwo',
    count: 3,
    type: 'Warning',
    last: Date.UTC(2026, 2, 10, 12, 0, 4),
  });
  expect(event.cite()).toMatchObject({ line: 10, quote: 'message: one\ntwo' });
});

test('an events.log that is cut anywhere never throws', () => {
  const text = logged('New', 12, 1);
  for (let length = 0; length < text.length; length++)
    expect(parseEventsLog('f', text.slice(0, length)).length).toBeLessThan(2);
});
