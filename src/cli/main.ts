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

program.parseAsync().catch((error: unknown) => {
  if (error instanceof InputError) console.error(`flaketrace: ${inert(error.message)}`);
  else if (!(error instanceof CommanderError))
    console.error('flaketrace: an internal error; please report it.\n', error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_USAGE_OR_INPUT;
});
