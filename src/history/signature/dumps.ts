// Failure messages often print a whole object or diff. Only a few words of it say what went wrong.

const FIELD_OR_BOUNDARY =
  /[{}]|\n *- |\b(type|status|reason|message|code|exitCode|msg|s)"?: ?("(?:[^"\\\n]|\\.){0,2000}"|[^\n]{0,2000})/gi;
/** Conditions for which True is the bad news. */
const NEGATIVE_CONDITION = /Pressure|Unavailable|Deleting|Fail|Paused|Degraded|Stalled|Disruption/;
const CHANGED_FIELD = /^[-+]\s+"?([A-Za-z][\w.]*)"?:/gm;
/** Gomega cuts a long dump short, with its brackets left open. */
const CLOSER_OR_CUT = /^(?:(occurred\r?$|(?:not )?to [a-z]|In \[\w+\] at:)|[-+]?\s*(?:[}\])]|(Learn more here:)))/;
const BOOKKEEPING = /time|version|generation|^uid$/i;

type Fields = Record<string, string | undefined>;

function complaintsOf({ type = '', status, exitcode, code = exitcode, reason, message, msg, s }: Fields): string[] {
  const isCondition = status === 'True' || status === 'False';
  if (isCondition && (status === 'True') !== NEGATIVE_CONDITION.test(type)) return [];
  if (type === 'Normal' || exitcode === '0') return [];
  const text = [code && `code ${code}`, reason, message ?? msg ?? s].filter(Boolean).join(': ');
  return text === '' ? [] : [text];
}

/** The reasons and messages of whatever is unhealthy in a dump as YAML, JSON or Go, or the fields that a diff changes. */
export function gistOfDump(dump: string): string[] {
  if (/^(?:\+\s|-[ \u00a0]\t)/m.test(dump)) {
    const changed = [...dump.matchAll(CHANGED_FIELD)].map(([, field = '']) => field);
    return changed.filter((field) => !BOOKKEEPING.test(field)).map((field) => `changed: ${field}`);
  }
  const gist: string[] = [];
  let fields: Fields = {};
  FIELD_OR_BOUNDARY.lastIndex = 0;
  for (let match = FIELD_OR_BOUNDARY.exec(dump); match; match = FIELD_OR_BOUNDARY.exec(dump)) {
    const [, key, raw = ''] = match;
    if (key === undefined) {
      gist.push(...complaintsOf(fields));
      fields = {};
      continue;
    }
    // Go prints unquoted fields on one line, so such a value ends where the next field starts.
    const length = raw.startsWith('"') ? -1 : raw.search(/,(?: ?[A-Z"]\w*"?:|}|$)|^[{[]|}[\]},]{0,200}$/);
    const value = length < 0 ? raw : raw.slice(0, length);
    FIELD_OR_BOUNDARY.lastIndex -= raw.length - value.length;
    fields[key.toLowerCase()] = value.replace(/^["']|["']$/g, '').replaceAll('\\"', '"') || undefined;
  }
  return [...gist, ...complaintsOf(fields)];
}

const indentOf = (line: string): number => line.search(/\S|$/);

/** The index of the line after a bracketed dump that opens at the end of `lines[start]`. */
export function endOfBrackets(lines: readonly string[], start: number): number {
  let depth = 1;
  for (let at = start + 1; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const found = CLOSER_OR_CUT.exec(line);
    if (found?.[1]) return at;
    if (found) depth--;
    if (opensBrackets(line.trimEnd())) depth++;
    if (depth === 0 || found?.[2]) return at + 1;
  }
  return lines.length;
}

export function opensBrackets(line: string): boolean {
  const last = line[line.length - 1];
  return last === '{' || last === '[' || last === '(';
}

export const opensYaml = (line: string): boolean =>
  /^(?:- )?(?:(?:metadata|spec|status|conditions):$|apiVersion: )/.test(line);

/** The index of the line after a YAML dump that starts on `lines[start]`. */
export function endOfYaml(lines: readonly string[], start: number): number {
  const indent = indentOf(lines[start] ?? '');
  for (let at = start + 1; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (indentOf(line) <= indent && !/^\s*(?:- |[a-z]\w*:(?: |$)|$)/.test(line)) return at;
  }
  return lines.length;
}

/** A line with each long `{…}`, as Go's %v and compact JSON print them, replaced by its gist. */
export function withoutInlineDumps(line: string): string {
  let [result, from, opened, depth] = ['', 0, 0, 0];
  const replaceUpTo = (end: number): void => {
    const dump = line.slice(opened, end);
    // A taint, such as {node.kubernetes.io/not-ready: }, is no dump.
    if (dump.split(/[:{]|\s\S+\s/, 5).length < 5 && !dump.includes('":')) return;
    result += `${line.slice(from, opened)}{${[...new Set(gistOfDump(dump))].sort().join('; ')}}`;
    from = end;
  };
  for (const { 0: brace, index } of line.matchAll(/[{}]/g)) {
    if (brace === '{' && depth++ === 0) opened = index;
    else if (brace === '}' && depth > 0 && --depth === 0) replaceUpTo(index + 1);
  }
  if (depth > 0) replaceUpTo(line.length);
  return result + line.slice(from);
}
