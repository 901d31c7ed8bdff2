import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Expectation } from '../diagnose/expectations/expectation.ts';
import type { Extensions } from '../diagnose/investigate.ts';
import type { Rule } from '../diagnose/rule.ts';
import { InputError } from '../sources/input-error.ts';

const isRule = (rule: Partial<Rule> | undefined): boolean =>
  typeof rule?.name === 'string' &&
  Array.isArray(rule.answers) &&
  Array.isArray(rule.causes) &&
  typeof rule.apply === 'function';

const isExpectation = (expectation: Partial<Expectation> | undefined): boolean =>
  typeof expectation?.recognise === 'function';

async function loadModule(path: string): Promise<Required<Extensions>> {
  const { rules = [], expectations = [] }: Extensions = await import(pathToFileURL(resolve(path)).href).catch(
    (error: Error) => {
      throw new InputError(`Cannot load the rules in ${path}: ${error.message.replace(/ imported from .*/, '')}`);
    },
  );
  const isSound =
    Array.isArray(rules) && rules.every(isRule) && Array.isArray(expectations) && expectations.every(isExpectation);
  if (!isSound || rules.length + expectations.length === 0) {
    throw new InputError(
      `${path} must export \`rules\` (each with name, answers, causes and apply), \`expectations\` (each with recognise), or both.`,
    );
  }
  return { rules, expectations };
}

/** Runs the modules that the user named. Nothing in a run's artifacts or configuration can name one. */
export async function loadExtensions(paths: readonly string[]): Promise<Required<Extensions>> {
  const modules = await Promise.all(paths.map(loadModule));
  return {
    rules: modules.flatMap(({ rules }) => rules),
    expectations: modules.flatMap(({ expectations }) => expectations),
  };
}
