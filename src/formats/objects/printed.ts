import type { Line } from '../tests/lines.ts';
import { parsePodSummaries } from './agentbaker.ts';
import { parseDescriptions } from './describe.ts';
import { parseEventLines } from './event-lines.ts';
import { parseGomegaStructs } from './gomega-struct.ts';
import type { ObjectRecord } from './object-records.ts';
import { parsePrintedDocuments } from './printed-documents.ts';

const READERS = [parsePrintedDocuments, parseGomegaStructs, parseDescriptions, parsePodSummaries, parseEventLines];

/** Every object and Event that stands among these lines, in whichever form it was printed. */
export function parsePrinted(lines: readonly Line[]): ObjectRecord[] {
  return READERS.flatMap((read) => read(lines));
}
