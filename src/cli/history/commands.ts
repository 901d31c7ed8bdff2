// Only definitions live here. Each action loads its code when it runs, so that --help stays fast.
import type { Command } from 'commander';
import { InvalidArgumentError, Option } from 'commander';

function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(value);
}

const storeOption = (): Option => new Option('--store <folder>', 'the history store').default('.flaketrace');
const configOption = (): Option =>
  new Option('--config <file>', 'a flaketrace.yaml; by default the one in this folder');

function addIngest(program: Command): void {
  program
    .command('ingest')
    .summary('Explain runs and add them to a history store')
    .description('Explains runs and adds them to a history store. Runs that it already has are skipped.')
    .argument(
      '[sources...]',
      "runs, folders of runs, job, TestGrid or workflow links, or triage's builds and tests files",
    )
    .addOption(storeOption())
    .option('--since <time>', 'for a link to many runs: a date, or 14d (default: 14d, unless --last is given)')
    .option('--last <n>', 'for a link to many runs: only the newest n', positiveInteger)
    .option('--job <name>', 'the job of runs that do not name theirs')
    .option('--branch <name>', 'the branch of runs that do not name theirs')
    .option('--commit <id>', 'the commit of runs that do not name theirs')
    .option('--again', 'diagnose runs again; with no sources, every stored run that has a failure')
    .option('--shard <i/n>', "only share i of n, counting from 0; with n alone, i is an Indexed Job's index")
    .option('--workers <n>', 'threads that read runs (default: one for each core)', positiveInteger)
    .addOption(configOption())
    .addOption(new Option('-f, --format <format>').choices(['text', 'json']).default('text'))
    .action(async (sources, flags) => (await import('./ingest.ts')).runIngest(sources, flags));
}

const withQuestion = (command: Command): Command =>
  command
    .addOption(storeOption())
    .option('--job <text>', 'only jobs with this in their name; * is any text')
    .option('--branch <name>', 'only this branch; * is any text')
    .option('--test <text>', 'only tests with this in their name')
    .option('--cause <code>', 'only this cause or family, such as image/')
    .option('--text <text>', 'only failures with this in their message or diagnosis')
    .option('--since <time>', 'only runs since a date (UTC), or in the last 36h, 14d or 2w')
    .option('--until <time>', 'only runs before this time')
    .option('--repo <clone>', 'a local clone, to rank suspect commits and find the runs that have a fix')
    .option('--fixed-by <fix>', "did this fix it? '#123', a commit, component=v1.2.3 or a date")
    .addOption(configOption());

function addFlakes(program: Command): void {
  withQuestion(program.command('flakes'))
    .summary('List groups of failures: how often, since when, which commit, is it fixed')
    .description('Ranks groups of failures by the CI time that they cost. With an id: all that is known of that group.')
    .argument('[id]', "a group's id, or the start of it")
    .option('--github <owner/name>', 'show which groups have an issue there, and look up a fix; only reads')
    .option('--limit <n>', 'how many groups to list', positiveInteger, 20)
    .addOption(
      new Option('-f, --format <format>', 'markdown is a weekly digest')
        .choices(['text', 'markdown', 'json'])
        .default('text'),
    )
    .action(async (id, flags) => (await import('./flakes.ts')).runFlakes(id, flags));
}

function addIssue(program: Command): void {
  withQuestion(program.command('issue'))
    .summary('Fill in the flake or failing-test issue for a group')
    .description("Fills in Kubernetes' flake or failing-test form. It writes to GitHub only with --post.")
    .argument('<id>', "a group's id, or the start of it")
    .addOption(
      new Option('-f, --format <format>', 'url opens the prefilled form')
        .choices(['markdown', 'url', 'json'])
        .default('markdown'),
    )
    .option('--github <owner/name>', 'the repository; for a url, by default the one that the runs tested')
    .option('--template <file>', "the form's file name (default: flaking-test.yaml or failing-test.yaml)")
    .option('--post', 'file the issue, or update the one that this group has')
    .option('--force', "with --post: file it even if someone else's issue quotes the same failure")
    .action(async (id, flags) => (await import('./issue.ts')).runIssue(id, flags));
}

function addTriage(program: Command): void {
  program
    .command('triage')
    .summary("Group failures for go.k8s.io/triage's web page")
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
  addIngest(program);
  addFlakes(program);
  addIssue(program);
  addTriage(program);
}
