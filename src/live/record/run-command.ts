import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { isatty } from 'node:tty';
import { InputError } from '../../sources/input-error.ts';
import { within } from '../clock.ts';
import { redactedLog } from '../dump/redacted-log.ts';

const FORWARDED: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'];
const FROM_THE_KEYBOARD: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
const LAST_OUTPUT_LIMIT = 1000;

/** Passes a stream on untouched, and stores it redacted. Returns what finishes the stored copy. */
function tee(from: Readable, to: Writable, store: (text: string) => void): () => void {
  const log = redactedLog(store);
  const decoder = new StringDecoder();
  from.on('data', (chunk: Buffer) => log.write(decoder.write(chunk))).pipe(to, { end: false });
  // As in `record … | head`: the suite and its log go on.
  const keepReading = (): void => void from.resume();
  to.on('error', keepReading);
  return () => {
    from.destroy();
    to.off('error', keepReading);
    log.end();
  };
}

/** Runs a command with this process's input, output and signals, and gives its exit code as a shell would. */
export async function runCommand(
  [program = '', ...args]: string[],
  env: NodeJS.ProcessEnv,
  store: (text: string) => void,
): Promise<number> {
  const child = spawn(program, args, { env, stdio: ['inherit', 'pipe', 'pipe'] });
  // A terminal sends Ctrl-C to the command as well, and on a second interrupt Ginkgo skips its cleanup.
  // Not `process.stdin`: touching it makes the pipe non-blocking, for the command too.
  const atTerminal = isatty(0) || isatty(2);
  const forward = (signal: NodeJS.Signals): void => {
    if (!atTerminal || !FROM_THE_KEYBOARD.includes(signal)) child.kill(signal);
  };
  for (const signal of FORWARDED) process.on(signal, forward);
  const finishers = [tee(child.stdout, process.stdout, store), tee(child.stderr, process.stderr, store)];
  const closed = new Promise<boolean>((resolve) => child.on('close', () => resolve(true)));
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    // Something left running in the background may hold the pipes open for ever. A slow reader is waited for.
    while (!(await within(LAST_OUTPUT_LIMIT, closed))) {
      if (!process.stdout.writableNeedDrain && !process.stderr.writableNeedDrain) break;
    }
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const hint = /\s/.test(program) ? ". For a line of shell, write -- sh -c '…'" : '';
    throw new InputError(`Cannot run ${program}: ${code === 'ENOENT' ? `no such command${hint}` : message}`);
  } finally {
    for (const finish of finishers) finish();
    for (const signal of FORWARDED) process.off(signal, forward);
  }
}
