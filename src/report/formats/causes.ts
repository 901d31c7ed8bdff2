import type { CauseKind } from '../../diagnose/rule.ts';
import type { Terminal } from './terminal.ts';
import { hanging, paint } from './terminal.ts';

export function renderCauseList(causes: readonly CauseKind[], terminal: Terminal): string {
  const indent = Math.max(...causes.map(({ code }) => code.length)) + 2;
  const lines = causes.flatMap(({ code, meaning }) =>
    hanging(terminal, paint(terminal, 'bold', code.padEnd(indent)), indent, meaning),
  );
  return `${lines.join('\n')}\n`;
}

export function renderCauseDetails(causes: readonly CauseKind[], terminal: Terminal): string {
  const row = (label: string, text: string): string[] =>
    hanging(terminal, `  ${paint(terminal, 'cyan', label.padEnd(10))}`, 12, text);
  const blocks = causes.map(({ code, meaning, evidence, fix, avoid }) =>
    [
      paint(terminal, 'bold', code),
      ...row('Means', meaning),
      ...row('Shown by', evidence),
      ...row('Fix', fix),
      ...avoid.flatMap((text, index) => row(index ? '' : 'Avoid', text)),
    ].join('\n'),
  );
  return `${blocks.join('\n\n')}\n`;
}

/** The catalogue as the manual has it. The rules' own texts are Markdown already. */
export function renderCausesMarkdown(causes: readonly CauseKind[]): string {
  const familyOf = ({ code }: CauseKind): string => code.split('/')[0] ?? '';
  const sections = causes.flatMap((cause, index) => [
    ...(index === 0 || familyOf(causes[index - 1] ?? cause) !== familyOf(cause) ? [`## ${familyOf(cause)}`] : []),
    `### \`${cause.code}\``,
    cause.meaning,
    [
      `- **Shown by:** ${cause.evidence}`,
      `- **Fix:** ${cause.fix}`,
      ...cause.avoid.map((text) => `- **Avoid:** ${text}`),
    ].join('\n'),
  ]);
  return `${sections.join('\n\n')}\n`;
}
