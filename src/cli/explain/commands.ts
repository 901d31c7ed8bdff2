import type { Command } from 'commander';
import { Option } from 'commander';
import { addClusterOptions } from '../live/commands.ts';

export type ExplainFlags = {
  format: 'text' | 'markdown' | 'json' | 'html' | 'github';
  verbose?: boolean;
  baseline?: string;
  config?: string;
  store?: string;
  rules?: string[];
  live?: boolean;
  kubeconfig?: string;
  context?: string;
  namespace?: string;
};

export type CausesFlags = { format: 'text' | 'markdown' | 'json'; rules?: string[] };

const formatOption = (...formats: string[]): Option =>
  new Option('-f, --format <format>', 'how to print the result').choices(formats).default('text');

const rulesOption = (): Option =>
  new Option(
    '--rules <module>',
    "a JavaScript module with your project's rules and expectations (repeatable)",
  ).argParser((path: string, earlier: string[] = []) => [...earlier, path]);

export function addExplainCommands(program: Command): void {
  const explain = program
    .command('explain')
    .summary('Say why each failed test of a run failed, with proof')
    .description('Say why each failed test of a run failed. With no test output: what is wrong in this dump.')
    .argument(
      '[source]',
      'a folder, .zip, .tar.gz, file or link to a CI run; - or nothing for stdin; with --live, Kind/name',
    )
    .addOption(formatOption('text', 'markdown', 'json', 'html', 'github'))
    .option('-v, --verbose', 'show every quote, full paths, all diagnoses and the whole timeline')
    .option('--baseline <source>', 'a passing run: show what differs from it')
    .option('--store <folder>', 'a history store: say how often each failure has been seen')
    .option('--config <file>', 'known issues (default: ./flaketrace.yaml)')
    .addOption(rulesOption())
    .option('--live', 'explain a live cluster, or one object in it')
    .action(async (source: string | undefined, flags: ExplainFlags) =>
      (await import('./explain.ts')).runExplain(source, flags),
    );
  addClusterOptions(explain);

  program
    .command('causes')
    .description('List the causes that explain can name, or describe one')
    .argument('[code]', 'a cause such as image/slow-pull, or a family such as image')
    .addOption(formatOption('text', 'markdown', 'json'))
    .addOption(rulesOption())
    .action(async (code: string | undefined, flags: CausesFlags) =>
      (await import('./causes.ts')).runCauses(code, flags),
    );
}
