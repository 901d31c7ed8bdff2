import type { Files } from '../../evidence/files.ts';
import { blocksOf } from '../../evidence/logs/scan.ts';
import { linesOf } from '../../formats/tests/junit/xml.ts';
import { type Row, redactRows } from '../../redact/rows.ts';
import { withoutSecretFields, withoutSecretFieldsInLine } from './secret-fields.ts';

export type Span = { from: number; to: number };

/** A secret can begin above the lines that are shown, and what marks it as one can follow below. */
const MARGIN = 100;
const LARGEST_OBJECT_FILE = 8 << 20;
const OPENS_AS_OBJECTS = /^(?:---\s+|#.*\n)*(?:- )?(?:apiVersion|kind|items|metadata):|^\s*[{[]\r?\n[\s\S]*"metadata":/;

const isWithin = (spans: readonly Span[], line: number, margin: number): boolean =>
  spans.some(({ from, to }) => line >= from - margin && line <= to + margin);

const rowsNear = (spans: readonly Span[], lines: readonly string[], first: number): Row[] =>
  lines.flatMap((text, index) => (isWithin(spans, first + index, MARGIN) ? [{ line: first + index, text }] : []));

/** Only its structure tells which fields of an object are secret, so a file that cannot be parsed is not shown. */
async function objectRows(files: Files, path: string, spans: readonly Span[]): Promise<Row[]> {
  const text = (await files.head(path, LARGEST_OBJECT_FILE)) ?? '';
  const isWhole = Buffer.byteLength(text) < LARGEST_OBJECT_FILE - 4;
  return isWhole ? rowsNear(spans, withoutSecretFields(path, text) ?? [], 1) : [];
}

async function textRows(files: Files, path: string, spans: readonly Span[]): Promise<Row[]> {
  const blocks: Row[][] = [];
  for await (const { bytes, line } of blocksOf(files.chunks(path))) {
    const next = Math.min(...spans.filter(({ to }) => to + MARGIN >= line).map(({ from }) => from - MARGIN));
    if (next === Number.POSITIVE_INFINITY) break;
    // Decoding costs most, so the blocks before the next span are only counted.
    if (!holdsLine(bytes, next - line)) continue;
    blocks.push(
      rowsNear(
        spans,
        bytes
          .toString()
          .replace(/\r?\n$/, '')
          .split(/\r?\n/),
        line,
      ),
    );
  }
  return blocks.flat().map(({ line, text }) => ({ line, text: withoutSecretFieldsInLine(text) }));
}

function holdsLine(bytes: Buffer, index: number): boolean {
  let at = 0;
  for (let passed = 0; passed < index; passed++) {
    at = bytes.indexOf(10, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

/** The lines of a file that lie in these spans, safe to show. */
export async function readRedactedRows(files: Files, path: string, spans: readonly Span[]): Promise<Row[]> {
  const head = (await files.head(path, 4096)) ?? '';
  const holdsObjects = /\.ya?ml(?:\.gz)?$/.test(path) || OPENS_AS_OBJECTS.test(head);
  const rows = await (holdsObjects ? objectRows : textRows)(files, path, spans);
  const decoded = /^\s*<(?:\?xml|testsuite)/.test(head)
    ? rows.flatMap(({ line, text: raw }) => linesOf(path, [{ raw, line }]).map(({ text }) => ({ line, text })))
    : rows;
  return redactRows(decoded).filter(({ line }) => isWithin(spans, line, 0));
}
