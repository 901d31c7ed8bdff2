import { appendFileSync } from 'node:fs';
import { readConfigFile } from '../../report/config.ts';
import type { ExplainOptions } from '../../report/explain.ts';
import { explain, withSource } from '../../report/explain.ts';
import { loadExtensions } from '../../report/extensions.ts';
import { renderGitHub } from '../../report/formats/github.ts';
import { renderMarkdown } from '../../report/formats/markdown.ts';
import { inertJson, terminalOf } from '../../report/formats/terminal.ts';
import { renderText } from '../../report/formats/text.ts';
import type { Report } from '../../report/schema.ts';
import { InputError } from '../../sources/input-error.ts';
import type { Source } from '../../sources/source.ts';
import { progressLine } from '../progress.ts';
import type { ExplainFlags } from './commands.ts';

async function render(report: Report, { format, verbose = false }: ExplainFlags, source?: Source): Promise<string> {
  if (format === 'text') return renderText(report, { ...terminalOf(process.stdout, process.env), verbose });
  if (format === 'json') return `${inertJson(report)}\n`;
  if (format === 'markdown') return renderMarkdown(report);
  if (format === 'html') return (await import('../../report/formats/html.ts')).renderHtml(report, source);
  const { summary, annotations } = renderGitHub(report);
  const summaryFile = process.env.GITHUB_STEP_SUMMARY;
  if (summaryFile) appendFileSync(summaryFile, summary);
  return summaryFile ? annotations : annotations + summary;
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
  const finish = async (report: Report, opened?: Source): Promise<string> => {
    if (flags.store === undefined) return render(report, flags, opened);
    const { addHistory } = await import('../../history/seen-before.ts');
    return render(await addHistory(report, flags.store, options.config), flags, opened);
  };
  const output = flags.live
    ? (await import('../../live/explain-live.ts'))
        .explainLive({ ...options, kubeconfig, context, namespace, target: source })
        .then(finish)
    : withSource(source ?? '-', options, async (opened) => finish(await explain(opened, options), opened));
  process.stdout.write(await output.finally(progress.clear));
}
