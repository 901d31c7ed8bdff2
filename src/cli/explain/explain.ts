import { readConfigFile } from '../../report/config.ts';
import type { ExplainOptions } from '../../report/explain.ts';
import { explain } from '../../report/explain.ts';
import { loadExtensions } from '../../report/extensions.ts';
import { renderMarkdown } from '../../report/formats/markdown.ts';
import { terminalOf } from '../../report/formats/terminal.ts';
import { renderText } from '../../report/formats/text.ts';
import type { Report } from '../../report/schema.ts';
import { InputError } from '../../sources/input-error.ts';
import { progressLine } from '../progress.ts';
import type { ExplainFlags } from './commands.ts';

function render(report: Report, { format, verbose = false }: ExplainFlags): string {
  if (format === 'json') return `${JSON.stringify(report, null, 2)}\n`;
  return format === 'markdown'
    ? renderMarkdown(report)
    : renderText(report, { ...terminalOf(process.stdout, process.env), verbose });
}

function checkUsage(source: string | undefined, flags: ExplainFlags): void {
  const stray = (['kubeconfig', 'context', 'namespace'] as const).find((flag) => flags[flag] !== undefined);
  if (flags.live) return;
  if (stray) throw new InputError(`--${stray} goes with --live.`);
  if (source === undefined && process.stdin.isTTY)
    throw new InputError('Name a run to explain: a folder, an archive, a file or a link.');
}

export async function runExplain(source: string | undefined, flags: ExplainFlags): Promise<void> {
  checkUsage(source, flags);
  const { baseline, kubeconfig, context, namespace } = flags;
  const progress = progressLine();
  const options: ExplainOptions = {
    ...(await loadExtensions(flags.rules ?? [])),
    config: await readConfigFile(
      flags.config,
      [source, baseline].filter((name) => name !== undefined),
    ),
    baseline,
    onProgress: progress.show,
  };
  const explaining = flags.live
    ? (await import('../../live/explain-live.ts')).explainLive({
        ...options,
        kubeconfig,
        context,
        namespace,
        target: source,
      })
    : explain(source ?? '-', options);
  process.stdout.write(render(await explaining.finally(progress.clear), flags));
}
