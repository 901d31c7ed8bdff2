import { REDACTED } from './names.ts';

const SECRET_KIND = /kind\\{0,7}"?: ?\\{0,7}"?Secret\b/;
const JSON_DATA = /"(?:data|stringData)\\{0,7}": ?\{[^{}]*/g;
const JSON_VALUE = /(": ?(\\{0,7}"))(?:(?!\2)(?:\\.|[^\\])){1,20000}/g;
const YAML_DATA = /^( {0,200})(?:data|stringData):\r?\n(?:\1 [^\n]*\n?){1,5000}/gm;

function redactYamlData(block: string): string {
  const [heading, ...lines] = block.split('\n');
  const keyIndent = lines[0]?.search(/\S/);
  const redacted = lines.map((line) =>
    line.replace(line.search(/\S/) === keyIndent ? /(: +)[^\s|>][^\r]*/ : /^( +)\S[^\r]*/, `$1${REDACTED}`),
  );
  return [heading, ...redacted].join('\n');
}

/** Redacts the data of a Secret that is printed as text, as kubectl does when an apply fails. */
export function redactSecretManifests(text: string): string {
  if (!SECRET_KIND.test(text)) return text;
  return text
    .replace(JSON_DATA, (data) => data.replace(JSON_VALUE, `$1${REDACTED}`))
    .replace(YAML_DATA, redactYamlData);
}

const FILE_LIST = /\b[fF]iles\\{0,7}"?:/;
const QUOTED_CONTENT = /(\b[cC]ontent\\{0,7}"?: ?(\\{0,7}"))(?:(?!\2)(?:\\.|[^\\])){1,20000}/g;
const YAML_CONTENT =
  /^( {0,200})(- | {2})content: (?!")(?:[|>][-+\d]{0,2}\r?\n(?:(?:\1 {3}[^\n]*|\r?)\n){1,5000}|[^\r\n]+)/gm;

function redactYamlContent(field: string): string {
  return field.replace(/(content: )[^|>][^\r\n]*|(\n +)\S[^\r\n]*/g, `$1$2${REDACTED}`);
}

/** Redacts the files of a bootstrap configuration that is printed as text. They often hold cloud credentials. */
export function redactBootstrapFiles(text: string): string {
  if (!FILE_LIST.test(text)) return text;
  return text.replace(QUOTED_CONTENT, `$1${REDACTED}`).replace(YAML_CONTENT, redactYamlContent);
}
