// Only definitions live here. Each action loads its code when it runs, so that --help stays fast.
import type { Command } from 'commander';
import { InvalidArgumentError } from 'commander';

function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(value);
}

function addTriage(program: Command): void {
  program
    .command('triage')
    .summary("group failures for go.k8s.io/triage's web page")
    .description("Takes go.k8s.io/triage's flags and files, and writes its failure_data.json and slices.")
    .argument('<tests...>', 'files of failed tests, one JSON object a line')
    .requiredOption('--builds <file>', 'the JSON array of builds')
    .option('--output <file>', 'the main output', 'failure_data.json')
    .option('--output_slices <pattern>', 'where the slices go: a path with PREFIX in it')
    .option('--previous <file>', 'an earlier output, whose ids are kept')
    .option('--owners <file>', 'JSON that maps each SIG to its test-name prefixes')
    .option('--max_cluster_text_length <n>', "the longest cluster's key", positiveInteger, 10_000)
    .option('--max_failure_text_length <n>', 'the longest text shown', positiveInteger, 100_000)
    .option('--num_workers <n>', 'accepted, and has no effect')
    .option('--memoize', 'accepted, and has no effect')
    .action(async (tests, flags) => (await import('./triage.ts')).runTriage(tests, flags));
}

export function addHistoryCommands(program: Command): void {
  addTriage(program);
}
