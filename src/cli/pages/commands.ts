import type { Command } from 'commander';
import { InvalidArgumentError, Option } from 'commander';

export type McpFlags = { store?: string; config?: string };
export type DashboardFlags = {
  store: string;
  config?: string;
  output?: string;
  serve?: boolean;
  port?: number;
  example?: boolean;
  runs: number;
  fetch?: boolean;
  repo?: string;
  job?: string;
  branch?: string;
  since?: string;
  until?: string;
};

const CONFIG = 'a flaketrace.yaml; by default the one in this folder';

const wholeNumberUpTo =
  (most: number) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };

export function addPageCommands(program: Command): void {
  program
    .command('dashboard')
    .summary('Show the history as a static site')
    .description(
      'The history as a static site: what to fix first, a grid of tests by runs, and each cause with its proof.',
    )
    .option('-o, --output <folder>', 'write the site here')
    .option('--serve', 'serve it on 127.0.0.1 until interrupted')
    .addOption(
      new Option('--port <number>', 'serve on this port; by default a free one')
        .argParser(wholeNumberUpTo(65_535))
        .implies({ serve: true }),
    )
    .option('--store <folder>', 'the history store', '.flaketrace')
    .addOption(new Option('--example', 'show a constructed history of the example runs').conflicts('store'))
    .option('--job <text>', 'only jobs whose name holds this')
    .option('--branch <name>', 'only this branch')
    .option('--since <time>', 'a date, a time, or an age such as 14d')
    .option('--until <time>', 'likewise')
    .option('--runs <number>', 'how many of the newest runs the grid holds', wholeNumberUpTo(5000), 500)
    .option('--repo <clone>', 'a local clone, to rank suspect commits')
    .option('--fetch', 'also read the lines around each citation for runs that were ingested by link')
    .option('--config <file>', CONFIG)
    .action(async (flags: DashboardFlags) => (await import('./dashboard.ts')).runDashboard(flags));

  program
    .command('mcp')
    .summary('Give coding agents the same answers, over stdio')
    .description('A read-only Model Context Protocol server on stdio. It reads only what is named here.')
    .argument('[allowed...]', 'folders, files and link prefixes under which an agent may read runs')
    .option('--store <folder>', 'a history store that it may query')
    .option('--config <file>', CONFIG)
    .action(async (allowed: string[], flags: McpFlags) => (await import('./mcp.ts')).runMcp(allowed, flags));
}
