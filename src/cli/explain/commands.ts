import type { Command } from 'commander';
import { Option } from 'commander';

export type ExplainFlags = {
  format: 'text' | 'markdown' | 'json';
  verbose?: boolean;
};

export function addExplainCommands(program: Command): void {
  program
    .command('explain')
    .summary('why each failed test of a run failed')
    .description('Why each failed test of a run failed. With no test output: what is wrong in this dump.')
    .argument('[source]', 'a folder, .zip, .tar.gz, file or link to a CI run; - or nothing for stdin')
    .addOption(new Option('-f, --format <format>').choices(['text', 'markdown', 'json']).default('text'))
    .option('-v, --verbose', 'show every quote, full paths, all diagnoses and the whole timeline')
    .action(async (source: string | undefined, flags: ExplainFlags) =>
      (await import('./explain.ts')).runExplain(source, flags),
    );
}
