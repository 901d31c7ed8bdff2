// Objects that are printed as text, in which a value is secret by its place.
import { REDACTED } from './names.ts';
import { redactAs, WITH_LINE_BREAKS } from './readings.ts';
import type { Span } from './spans.ts';
import { GO_TYPE, matchAt, QUOTE, quotedSpan, withoutSpans } from './spans.ts';

const KEY_END = `(?:${QUOTE})?:`;
const SECRET_KIND = new RegExp(
  `[kK]ind${KEY_END}\\s{0,200}(?:${QUOTE})?Secret(?:List)?\\b|(?:&|v1\\.)Secret(?:List)?[{>]|v1\\.Secret(?:List)? \\| 0x`,
);
// As JSON, flow YAML, Python, Gomega and each of Go's verbs print a map.
const DATA_MAP = new RegExp(
  `\\b(?:[sS]tringD|[dD])ata${KEY_END} ?(?:${GO_TYPE})?(?:(?:map\\[string\\][\\w[\\] {}]{4,12}?)?\\{(?!\\})|map\\[)`,
  'g',
);
const MAP_KEY = new RegExp(`[\\s,]{0,200}(?:${QUOTE})?[\\w.-]{1,253}${KEY_END}\\s{0,200}`, 'y');
const BARE_VALUE = /\[[^\]\n]*\]?|(?:(?!,? ?(?<=[ ,])[\w.-]{1,253}:|,\s{0,200}\})[^\n}\]]){0,20000}/y;

function* dataValues(text: string): Generator<Span> {
  let at = 0;
  for (let map = matchAt(DATA_MAP, text, at); map; map = matchAt(DATA_MAP, text, at)) {
    at = map.index + map[0].length;
    for (let key = matchAt(MAP_KEY, text, at); key; key = matchAt(MAP_KEY, text, at)) {
      at += key[0].length;
      const quoted = quotedSpan(text, at);
      const span = quoted ?? { start: at, end: at + (matchAt(BARE_VALUE, text, at)?.[0].length ?? 0) };
      if (span.end > span.start) yield span;
      at = quoted?.next ?? span.end;
    }
  }
}

// A line's lead may hold a diff's sign and a list's dash.
const YAML_DATA = /^([-+]?[ \t]{0,200}(?:- {1,3})?)(?:data|stringData):\r?$/;
const YAML_CONTENT = /^([-+]?[ \t]{0,200}(?:- {1,3})?)(?:content|inline): (?!\\{0,7}")([|>][-+\d]{0,2}\r?$)?/;
const INDENT = /^(?:[-+](?= ))?[ \t]*/;

/** Blanks the lines that are deeper than a heading. With `keepsKeys`, the shallowest of them lose only their values. */
function redactYamlBlocks(text: string, heading: RegExp, keepsKeys: boolean): string {
  let depth: number | undefined;
  let keyDepth: number | undefined;
  const redactLine = (line: string): string => {
    const indent = depth === 0 && line[0] === '-' ? 0 : (INDENT.exec(line)?.[0].length ?? 0);
    if (depth !== undefined && line.slice(indent).trim() === '') return line;
    if (depth !== undefined && indent > depth) {
      keyDepth ??= indent;
      if (keepsKeys && indent === keyDepth) return line.replace(/(: +)[^\s|>][^\r]*/, `$1${REDACTED}`);
      return line.slice(0, indent) + line.slice(indent).replace(/[^\r]+/, REDACTED);
    }
    const found = heading.exec(line);
    [depth, keyDepth] = [found?.[1]?.length, undefined];
    return found ? found[0] + line.slice(found[0].length).replace(/[^\r]+/, REDACTED) : line;
  };
  return text.split('\n').map(redactLine).join('\n');
}

/** Also where the whole document is one escaped string. */
const redactYaml = (text: string, heading: RegExp, keepsKeys: boolean): string =>
  redactAs(WITH_LINE_BREAKS, redactYamlBlocks(text, heading, keepsKeys), (lines) =>
    redactYamlBlocks(lines, heading, keepsKeys),
  );

/** Redacts the data of a Secret that is printed as text, as kubectl does when an apply fails. */
export function redactSecretManifests(text: string): string {
  if (!text.includes('Secret') || !SECRET_KIND.test(text)) return text;
  return redactYaml(withoutSpans(text, dataValues(text)), YAML_DATA, true);
}

const FILE_LIST = new RegExp(`(?:\\b|write_|\\\\n)[fF]iles${KEY_END}`);
const CONTENT_KEY = new RegExp(`\\b(?:[cC]ontent|inline)${KEY_END} ?`, 'g');

function* quotedContents(text: string): Generator<Span> {
  let at = 0;
  for (let key = matchAt(CONTENT_KEY, text, at); key; key = matchAt(CONTENT_KEY, text, at)) {
    const quoted = quotedSpan(text, key.index + key[0].length);
    if (quoted && quoted.end > quoted.start) yield quoted;
    at = quoted?.next ?? key.index + key[0].length;
  }
}

/** Redacts the files of a bootstrap configuration or of cloud-init data. They often hold cloud credentials. */
export function redactBootstrapFiles(text: string): string {
  if (!text.includes('iles') || !FILE_LIST.test(text)) return text;
  return redactYaml(withoutSpans(text, quotedContents(text)), YAML_CONTENT, false);
}
