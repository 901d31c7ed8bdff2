import type { RecordOptions } from '../../live/record.ts';
import { record } from '../../live/record.ts';
import { inert } from '../../report/formats/terminal.ts';

const say = (message: string): void => console.error(`flaketrace: ${inert(message)}`);

export async function runRecord(
  command: string[],
  flags: RecordOptions & { kubeconfigGlob?: string[] },
): Promise<void> {
  const { exitCode, clusters } = await record(command, {
    ...flags,
    kubeconfigGlobs: flags.kubeconfigGlob,
    onProgress: say,
  });
  if (clusters.length === 0)
    say('no cluster was recorded. If the suite made one, point --kubeconfig-glob at its kubeconfig.');
  else if (exitCode !== 0) say(`the command exited with ${exitCode}. To see why: flaketrace explain ${flags.output}`);
  process.exitCode = exitCode;
}
