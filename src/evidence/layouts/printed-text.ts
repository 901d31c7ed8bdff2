import { readJobLog } from '../../formats/ci/job-log.ts';
import { parsePrinted } from '../../formats/objects/printed.ts';
import type { ObjectFile } from './layout.ts';

/** For a file of `kubectl describe` output, or of objects with a CI system's prefix on every line. */
export const parsePrintedText: ObjectFile['parse'] = (path, text) => ({
  records: parsePrinted(readJobLog(path, text)),
});
