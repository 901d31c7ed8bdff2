import { stripVTControlCharacters } from 'node:util';
import { inert, RUNNER_MARKER } from './terminal.ts';

const ZERO_WIDTH_SPACE = '&#8203;';

function fenceFor(text: string, shortest: number): string {
  const longest = Array.from(text.matchAll(/`+/g), ([run]) => run.length).reduce((a, b) => Math.max(a, b), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

/** Text that stays text in an issue: no markup, @mention, issue reference, link or bot command. */
export function prose(text: string): string {
  return inert(text)
    .replace(/[\\`*_[\]<>|~&$!]/g, '\\$&')
    .replace(/[@#]|:(?=\/\/)|\bwww(?=\.)|\bGH-(?=\d)/gi, `$&${ZERO_WIDTH_SPACE}`)
    .replace(/^[/+=:-]|^\d+(?=[.)] )/, `${ZERO_WIDTH_SPACE}$&`);
}

export function code(text: string): string {
  const line = inert(text);
  // Two backticks alone would open a span.
  if (line === '') return '';
  const fence = fenceFor(line, 1);
  return fence.length === 1 ? `\`${line}\`` : `${fence} ${line} ${fence}`;
}

/** A fenced block. Prow obeys a `/command` at the start of any line, fenced or not, so those get a blank before them. */
export function codeBlock(text: string): string {
  const body = stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '')
    .replace(RUNNER_MARKER, '# #')
    .replace(/^([\t\p{Zs}]*):(?=:)/gmu, '$1: ')
    .replace(/^\//gm, ' /');
  const fence = fenceFor(body, 3);
  return `${fence}text\n${body.trimEnd()}\n${fence}`;
}

/** `label` is Markdown already. Anything but a web address leaves it unlinked. */
export function linked(label: string, url: string | undefined): string {
  if (!url || !/^https?:\/\//.test(url)) return label;
  // encodeURIComponent leaves parentheses, which would end the link.
  const escaped = (character: string): string =>
    ({ '(': '%28', ')': '%29' })[character] ?? encodeURIComponent(character);
  return `[${label}](${url.replace(/[\s()<>[\]\\\p{Cc}\p{Cf}]/gu, escaped)})`;
}
