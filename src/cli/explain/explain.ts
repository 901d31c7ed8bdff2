import { explain } from '../../report/explain.ts';
import { renderMarkdown } from '../../report/formats/markdown.ts';
import { terminalOf } from '../../report/formats/terminal.ts';
import { renderText } from '../../report/formats/text.ts';
import type { Report } from '../../report/schema.ts';
import { InputError } from '../../sources/input-error.ts';
import type { ExplainFlags } from './commands.ts';

function render(report: Report, { format, verbose = false }: ExplainFlags): string {
  if (format === 'json') return `${JSON.stringify(report, null, 2)}\n`;
  return format === 'markdown'
    ? renderMarkdown(report)
    : renderText(report, { ...terminalOf(process.stdout, process.env), verbose });
}

export async function runExplain(source: string | undefined, flags: ExplainFlags): Promise<void> {
  if (source === undefined && process.stdin.isTTY)
    throw new InputError('Name a run to explain: a folder, an archive, a file or a link.');
  process.stdout.write(render(await explain(source ?? '-'), flags));
}
