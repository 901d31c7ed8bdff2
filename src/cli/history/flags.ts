import type { Question } from '../../history/answers/answers.ts';
import { parseTime } from '../../history/groups/filter.ts';
import { inertJson } from '../../report/formats/terminal.ts';
import { InputError } from '../../sources/input-error.ts';

export type QuestionFlags = Omit<Question, 'since' | 'until'> & {
  store: string;
  config?: string;
  since?: string;
  until?: string;
};

export function timeOfFlag(flag: string, text: string | undefined): number | undefined {
  const time = text === undefined ? undefined : parseTime(text);
  if (text !== undefined && time === undefined)
    throw new InputError(`${flag} takes a date such as 2025-10-21, or a span such as 14d, not "${text}".`);
  return time;
}

export function questionOf({
  job,
  branch,
  test,
  cause,
  text,
  since,
  until,
  repo,
  github,
  fixedBy,
}: QuestionFlags): Question {
  return {
    job,
    branch,
    test,
    cause,
    text,
    repo,
    github,
    fixedBy,
    since: timeOfFlag('--since', since),
    until: timeOfFlag('--until', until),
  };
}

export const printJson = (value: unknown): boolean => process.stdout.write(`${inertJson(value)}\n`);
