import type { Field } from '../../evidence/objects/field.ts';

type Labels = Record<string, string>;

/** One entry of `matchExpressions` or `matchFields`. */
export function meetsRequirement(requirement: Field, labels: Labels): boolean {
  const key = requirement.key('key').text ?? '';
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  const values = requirement.key('values').items.map(({ text }) => text ?? '');
  switch (requirement.key('operator').text) {
    case 'In':
      return value !== undefined && values.includes(value);
    case 'NotIn':
      return value === undefined || !values.includes(value);
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    case 'Gt':
      return Number(value) > Number(values[0]);
    case 'Lt':
      return Number(value) < Number(values[0]);
    default:
      return false;
  }
}

export const hasLabels = (wanted: Labels, labels: Labels): boolean =>
  Object.entries(wanted).every(([key, value]) => labels[key] === value);

/** A LabelSelector. An empty one matches everything. */
export const matchesSelector = (selector: Field, labels: Labels): boolean =>
  hasLabels(selector.key('matchLabels').strings, labels) &&
  selector.key('matchExpressions').items.every((requirement) => meetsRequirement(requirement, labels));

export const describeLabels = (labels: Labels): string =>
  Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');

export function describeRequirement(requirement: Field): string {
  const values = requirement.key('values').items.map(({ text }) => text);
  const words = [requirement.key('key').text, requirement.key('operator').text];
  return [...words, ...(values.length > 0 ? [`(${values.join(', ')})`] : [])].join(' ');
}

export const describeSelector = (selector: Field): string =>
  [
    describeLabels(selector.key('matchLabels').strings),
    ...selector.key('matchExpressions').items.map(describeRequirement),
  ]
    .filter(Boolean)
    .join(', ');
