// Some fields are secret by their place in an object, which text redaction cannot see. src/redact/ says which.
import type { DocumentPath } from '../../formats/objects/document.ts';
import { parseObjectRecords } from '../../formats/objects/object-records.ts';
import { REDACTED } from '../../redact/names.ts';
import { redactObject } from '../../redact/objects.ts';

const WHOLE_OBJECT = /^\s*[{[]\s*["{]/;
const LEAD = /^(\s*)(- )?(?:("?)[\w./-]+\3: )?/;

function* changedPaths(value: unknown, redacted: unknown, path: DocumentPath): Generator<DocumentPath> {
  if (typeof value !== 'object' || value === null || typeof redacted !== 'object') {
    if (!Object.is(value, redacted)) yield path;
    return;
  }
  for (const [key, item] of Object.entries(value)) {
    const step = Array.isArray(value) ? Number(key) : key;
    yield* changedPaths(item, (redacted as Record<string, unknown>)[key], [...path, step]);
  }
}

/** Blanks the value that begins on a line, down to the next line that is no deeper than its key. */
function blankValue(lines: string[], first: number): void {
  const [lead = '', indent = '', dash = ''] = LEAD.exec(lines[first] ?? '') ?? [];
  const hasKey = lead.endsWith(': ');
  // With neither key nor dash this is a block's first line, and the others are just as deep.
  const depth = hasKey ? indent.length + dash.length : indent.length - (dash ? 0 : 1);
  lines[first] = lead + REDACTED;
  for (let at = first + 1; at < lines.length; at++) {
    const start = lines[at]?.search(/\S/) ?? -1;
    if (start >= 0 && start <= depth) break;
    if (start >= 0) lines[at] = ' '.repeat(start) + REDACTED;
  }
}

/** The lines of a YAML or JSON file of objects. Nothing if any of it cannot be parsed. */
export function withoutSecretFields(path: string, text: string): string[] | undefined {
  const { records, problem } = parseObjectRecords(path, text, /secret/i.test(path) ? 'Secret' : 'Object');
  if (problem) return undefined;
  const lines = text.trimEnd().split(/\r?\n/);
  if (lines.every((line) => WHOLE_OBJECT.test(line))) return lines.map(withoutSecretFieldsInLine);
  for (const { body, locate } of records) {
    for (const field of changedPaths(body, redactObject(body), [])) blankValue(lines, locate(field).line - 1);
  }
  return lines;
}

/** A line that is a whole object, as in a recording. */
export function withoutSecretFieldsInLine(line: string): string {
  if (!WHOLE_OBJECT.test(line) || !line.includes('"metadata"')) return line;
  try {
    const value: unknown = JSON.parse(line);
    const redacted = redactObject(value);
    return changedPaths(value, redacted, []).next().done ? line : JSON.stringify(redacted);
  } catch {
    return REDACTED;
  }
}
