import { stripVTControlCharacters } from 'node:util';

/** Letters and digits only, so that colour and a file's own escaping do not matter. */
const bare = (text) =>
  stripVTControlCharacters(text)
    .replace(/&(#x?[\da-f]+|amp|lt|gt|quot|apos);|\\u[\da-f]{4}/gi, '')
    .replace(/\\[ntr]/g, '')
    .replace(/[^a-z\d]/gi, '');

/** The citations of a test run whose quote does not begin on the line that they name. */
export function falseCitations(run, files) {
  const linesOf = new Map(files.map(({ path, text }) => [path, text.split('\n').map(bare)]));
  const failures = [...run.tests.flatMap((test) => test.failures), ...run.suiteFailures.map((one) => one.failure)];
  const citations = [
    ...run.tests.flatMap(({ output, steps }) => [...output, ...steps.map((step) => step.citation)]),
    ...[...failures, ...run.jobLogs].flatMap(({ lines }) => lines),
  ];
  return citations.filter(({ path, line, quote }) => {
    const lines = linesOf.get(path);
    const [first, ...rest] = quote.split('…').map(bare).filter(Boolean);
    if (first === undefined) return false;
    if (!lines[line - 1]?.includes(first)) return true;
    return rest.some((piece) => !lines.slice(line - 1, line + 60).some((text) => text.includes(piece)));
  });
}
