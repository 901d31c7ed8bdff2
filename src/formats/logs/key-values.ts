const KEY = /[ \t]*([^\s="]+(?: [a-z]+)?)=/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '' };

/** Reads the Go string literal at `start`. One that was cut short runs to the end of the text. */
export function readQuoted(text: string, start: number): { value: string; end: number } {
  let end = start + 1;
  while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
  const value = text
    .slice(start + 1, end)
    .replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|(.))/g, (_, wide?: string, narrow?: string, letter = '') => {
      const code = wide ?? narrow;
      return code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter);
    });
  return { value, end: end + 1 };
}

/** klog writes a value of several lines between `<` and ` >`, each line after a tab. */
function readBlock(text: string, start: number): { value: string; end: number } {
  const close = text.indexOf('\n >', start);
  const end = close < 0 ? text.length : close;
  return { value: text.slice(start + 2, end).replace(/^\t/gm, ''), end: end + 3 };
}

function readBare(text: string, start: number): { value: string; end: number } {
  let depth = 0;
  let end = start;
  for (; end < text.length && (depth > 0 || text[end] !== ' '); end++) {
    if (text[end] === '{' || text[end] === '[') depth++;
    if (text[end] === '}' || text[end] === ']') depth--;
  }
  return { value: text.slice(start, end), end };
}

/** The `key="value"` pairs of klog and logfmt, from `start` until the text stops being such pairs. */
export function parseKeyValues(text: string, start: number): Record<string, string> {
  const fields: Record<string, string> = Object.create(null);
  KEY.lastIndex = start;
  for (let key = KEY.exec(text); key; key = KEY.exec(text)) {
    const at = KEY.lastIndex;
    const read = text[at] === '"' ? readQuoted : text.startsWith('<\n', at) ? readBlock : readBare;
    const { value, end } = read(text, at);
    fields[key[1] ?? ''] = value;
    KEY.lastIndex = end;
  }
  return fields;
}
