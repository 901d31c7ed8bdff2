import { catalogue, RULES } from '../../diagnose/rules/rules.ts';
import { loadExtensions } from '../../report/extensions.ts';
import { renderCauseDetails, renderCauseList, renderCausesMarkdown } from '../../report/formats/causes.ts';
import { terminalOf } from '../../report/formats/terminal.ts';
import { InputError } from '../../sources/input-error.ts';
import type { CausesFlags } from './commands.ts';

export async function runCauses(code: string | undefined, { format, rules = [] }: CausesFlags): Promise<void> {
  const all = catalogue([...RULES, ...(await loadExtensions(rules)).rules]);
  const causes = all.filter(
    (cause) => code === undefined || cause.code === code || cause.code.startsWith(`${code.replace(/\/$/, '')}/`),
  );
  if (causes.length === 0)
    throw new InputError(`There is no cause or family "${code}". \`flaketrace causes\` lists them.`);
  const asText = code === undefined ? renderCauseList : renderCauseDetails;
  if (format === 'json') console.log(JSON.stringify(causes, null, 2));
  else
    process.stdout.write(
      format === 'markdown' ? renderCausesMarkdown(causes) : asText(causes, terminalOf(process.stdout, process.env)),
    );
}
