import { readJobLog } from '../../formats/ci/job-log.ts';
import { withoutFramedLogs } from '../../formats/objects/framed-logs.ts';
import type { ObjectRecord } from '../../formats/objects/object-records.ts';
import { parseObjectRecords } from '../../formats/objects/object-records.ts';
import { parsePrinted } from '../../formats/objects/printed.ts';
import { placed } from '../../formats/objects/printed-documents.ts';
import { hasTooManyLines, TOO_MANY_LINES } from '../../formats/tests/line-limit.ts';
import type { Line } from '../../formats/tests/lines.ts';
import { textOf } from '../../formats/tests/lines.ts';
import type { ObjectFile } from './layout.ts';

/** What comes along when output is copied: a Markdown fence, or the command itself. */
const AROUND_OUTPUT = /^```|^\$ (?:kubectl|oc|k) /;
const TOO_LONG = { records: [], problem: TOO_MANY_LINES };

/** A file's lines as the tool printed them, without what a CI system or a person put around them. */
export const printedLines = (path: string, text: string): Line[] =>
  readJobLog(path, text).map((line) => (AROUND_OUTPUT.test(line.text) ? { ...line, text: '' } : line));

export const parsePrintedText: ObjectFile['parse'] = (path, text) =>
  hasTooManyLines(text) ? TOO_LONG : { records: parsePrinted(printedLines(path, text)) };

/** For YAML or JSON that can be parsed only once its lines are unwrapped, and any logs among them are taken out. */
export const parseWrappedObjects: ObjectFile['parse'] = (path, text) => {
  if (hasTooManyLines(text)) return TOO_LONG;
  const lines = printedLines(path, text);
  const { records, problem } = parseObjectRecords(path, withoutFramedLogs(textOf(lines)));
  const place = (record: ObjectRecord): ObjectRecord => ({
    ...record,
    locate: (field) => placed(lines, record.locate(field)),
  });
  return { records: records.map(place), problem };
};
