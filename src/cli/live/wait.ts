import { formatDuration } from '../../formats/go-duration.ts';
import type { Observation } from '../../live/wait/observations.ts';
import { formatObservation } from '../../live/wait/observations.ts';
import type { WaitResult } from '../../live/wait/run-wait.ts';
import { WaitError } from '../../live/wait/wait-error.ts';
import type { StableOptions, UnreplacedOptions, UpgradedOptions, UsableOptions } from '../../live/wait/waits.ts';
import { wait } from '../../live/wait/waits.ts';
import { inertJson } from '../../report/formats/terminal.ts';
import { InputError } from '../../sources/input-error.ts';

type Options = StableOptions & UnreplacedOptions & UpgradedOptions & UsableOptions;
type Flags = Omit<Options, 'machines'> & { format: string; quiet?: boolean; taint?: string[]; machines?: string };

function start(
  check: keyof typeof wait,
  [target = '', argument = '']: string[],
  options: Options,
): Promise<WaitResult> {
  if (check === 'replicas')
    return wait.replicas(target, /^\d+$/.test(argument) ? Number(argument) : Number.NaN, options);
  if (check === 'condition' || check === 'upgraded') return wait[check](target, argument, options);
  return wait[check](target, options);
}

/** Takes what `kubectl get machines -o name` prints, too. */
function machineNames(list: string): string[] {
  const names = list.split(/[\s,]+/).flatMap((name) => name.split('/').at(-1) || []);
  if (names.length === 0) throw new InputError('--machines names no Machine.');
  return names;
}

async function failureText(error: WaitError, { format, quiet }: Flags): Promise<string> {
  const { reason, headline, observations, artifacts, report, message } = error;
  if (format === 'json') return inertJson({ met: false, reason, headline, observations, artifacts, report });
  if (format === 'markdown' && report) return (await import('../../report/formats/markdown.ts')).renderMarkdown(report);
  if (quiet) return `✗ ${message}`;
  // The states that it went through are on the screen already.
  const [, ...diagnosis] = message.split('\n\n');
  return [`✗ ${headline}\n  ${observations.at(-1)?.text}`, ...diagnosis].join('\n\n');
}

export async function runWait(check: string, args: string[], flags: Flags): Promise<void> {
  const { format, quiet, taint: taints } = flags;
  const machines = flags.machines === undefined ? undefined : machineNames(flags.machines);
  const onProgress = quiet
    ? undefined
    : (observation: Observation): void => console.error(formatObservation(observation));
  try {
    const result = await start(check as keyof typeof wait, args, { ...flags, taints, machines, onProgress });
    const text = `✓ Waited ${formatDuration(result.elapsed)} for ${result.goal}`;
    console.log(format === 'json' ? inertJson({ met: true, ...result }) : text);
  } catch (error) {
    if (!(error instanceof WaitError)) throw error;
    console.log(await failureText(error, flags));
    process.exitCode = 1;
  }
}
