import { inert } from '../report/formats/terminal.ts';

export type Progress = { show(text: string): void; clear(): void };

const ERASE_LINE = '\r\u001b[K';
/** A log keeps every line, so it gets few, and a quick command none. */
const PAUSE_IN_A_LOG = 2000;

/** One line on stderr that rewrites itself. */
export function progressLine(stream: NodeJS.WriteStream = process.stderr): Progress {
  let shownAt = Date.now();
  return {
    show(text: string): void {
      if (stream.isTTY) {
        stream.write(`${ERASE_LINE}${inert(text).slice(0, (stream.columns || 80) - 1)}`);
      } else if (Date.now() - shownAt >= PAUSE_IN_A_LOG) {
        shownAt = Date.now();
        stream.write(`${inert(text)}\n`);
      }
    },
    clear(): void {
      if (stream.isTTY) stream.write(ERASE_LINE);
    },
  };
}
