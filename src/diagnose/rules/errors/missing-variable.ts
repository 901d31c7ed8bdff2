import { missingVariable } from '../../causes/object.ts';
import { defineRule } from '../../rule.ts';

const NOT_SET =
  /value for variables \[([^\]]{1,500})\] is not set|required variable (?:with name )?\\*"([^"\\]+)\\*" (?:must be|does not|is not)|patch[^\n]{0,500}variable \\*"([^"\\]+)\\*" does not exist/;

export const missingVariableRule = defineRule({
  name: 'missing-variable',
  answers: ['error'],
  causes: [missingVariable],
  async apply({ subject, text }) {
    const names = NOT_SET.exec(text)?.slice(1).find(Boolean);
    if (!names) return undefined;
    return {
      links: [],
      cause: {
        kind: missingVariable,
        summary: `No value is set for ${names}.`,
        culprit: subject,
        topic: names,
        pace: 'stuck',
      },
    };
  },
});
