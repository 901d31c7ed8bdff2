import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { inert } from '../report/formats/terminal.ts';
import { InputError } from '../sources/input-error.ts';
import { addExplainCommands } from './explain/commands.ts';
import { addHistoryCommands } from './history/commands.ts';
import { addLiveCommands } from './live/commands.ts';
import { addPageCommands } from './pages/commands.ts';

const BAD_USAGE_OR_INPUT = 2;

const program = new Command('flaketrace')
  .description('Finds and proves the root cause of failed Kubernetes and Cluster API end-to-end tests.')
  .version(manifest.version)
  .enablePositionalOptions()
  .configureOutput({ outputError: (text, write) => write(`flaketrace: ${inert(text.replace(/^error: /, ''))}\n`) })
  .exitOverride();

addExplainCommands(program);
addLiveCommands(program);
addHistoryCommands(program);
addPageCommands(program);

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

/** An error may quote an artifact. */
async function printError(error: unknown): Promise<void> {
  const { redactText } = await import('../redact/text.ts');
  const stack = (): string[] => redactText(inspect(error)).split('\n');
  const lines =
    error instanceof InputError ? [redactText(error.message)] : ['an internal error; please report it.', ...stack()];
  console.error(`flaketrace: ${lines.map(inert).join('\n  ')}`);
}

program.parseAsync().catch(async (error: unknown) => {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_USAGE_OR_INPUT;
  if (!(error instanceof CommanderError)) await printError(error);
});
