import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesSelector } from '../../../src/diagnose/classify/selectors.ts';
import { Field } from '../../../src/evidence/objects/field.ts';
import { holds } from '../../support/properties.js';

const word = fc.constantFrom('a', 'b', 'constructor', '');
const matches = (selector, labels) => matchesSelector(new Field(selector, [], () => undefined), labels);

test('opposite operators never agree, and a label is the same as In', () => {
  holds(fc.dictionary(word, word), word, word, (labels, key, value) => {
    const meets = (operator) => matches({ matchExpressions: [{ key, operator, values: [value] }] }, labels);
    expect(meets('In')).toBe(Object.hasOwn(labels, key) && labels[key] === value);
    expect([meets('NotIn'), meets('DoesNotExist')]).toEqual([!meets('In'), !meets('Exists')]);
    expect(matches({ matchLabels: { [key]: value } }, labels)).toBe(meets('In'));
  });
});
