import { stripVTControlCharacters } from 'node:util';

export type Terminal = { color: boolean; width: number };

export const PLAIN_TERMINAL: Terminal = { color: false, width: 120 };

/** The one place that reads NO_COLOR, FORCE_COLOR and COLUMNS. */
export function terminalOf(stream: { isTTY?: boolean; columns?: number }, env: NodeJS.ProcessEnv): Terminal {
  const forced = env.FORCE_COLOR === undefined ? undefined : !['0', 'false'].includes(env.FORCE_COLOR);
  const color = env.NO_COLOR ? false : (forced ?? (stream.isTTY === true && env.TERM !== 'dumb'));
  return { color, width: Math.max(40, stream.columns || Number(env.COLUMNS) || PLAIN_TERMINAL.width) };
}

const STYLES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };

export type Style = keyof typeof STYLES;

export function paint({ color }: Terminal, style: Style, text: string): string {
  const [on, off] = STYLES[style];
  return color && text ? `\u001b[${on}m${text}\u001b[${off}m` : text;
}

/** GitHub, Azure Pipelines and TeamCity obey these anywhere in a line. */
export const RUNNER_MARKER = /##(?=(?:vso|teamcity)?\[)/gi;

/**
 * Artifact text as one inert line: no escape sequence, control or direction character, and none of the markers
 * that CI runners take as commands.
 */
export function inert(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .replace(RUNNER_MARKER, '# #')
    .trim()
    .replace(/^::/, ': :');
}

/** Breaks text at blanks into inert lines. A word longer than the width stays whole, so that it can be copied. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of inert(text).split(' ')) {
    const last = lines.at(-1);
    // GitHub Actions runs a line that begins with `::`.
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word.replace(/^::/, ': :'));
  }
  return lines;
}

/** Wrapped text under a hanging label, which is `indent` columns wide. */
export function hanging(terminal: Terminal, label: string, indent: number, text: string, style?: Style): string[] {
  return wrap(text, terminal.width - indent).map(
    (line, index) => `${index === 0 ? label : ' '.repeat(indent)}${style ? paint(terminal, style, line) : line}`,
  );
}

/** JSON that parses to the same value, and holds nothing that a terminal or a CI runner would act on. */
export function withInertEscapes(json: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(/#(?=#(?:vso|teamcity)?\[)|[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/gi, escaped);
}

export const inertJson = (value: unknown): string => withInertEscapes(JSON.stringify(value, null, 2));
