import { redactText } from '../../redact/text.ts';
import { after } from '../clock.ts';

export type RedactedLog = { write(text: string): void; end(): void };

const GATHER_MILLISECONDS = 200;
const GATHER_CHARACTERS = 1 << 20;
const LONGEST_SECRET = 20_000;

/** How much can be redacted now: whole lines, and not into a PEM block whose end has yet to come. */
function settledLength(text: string): number {
  const begin = text.lastIndexOf('-----BEGIN ');
  const isOpen = begin >= 0 && text.length - begin < LONGEST_SECRET && !/-----END .*\n/.test(text.slice(begin));
  return text.lastIndexOf('\n', isOpen ? begin : text.length) + 1;
}

/** Redacts text that arrives in pieces. They are gathered briefly, since a secret can span several. */
export function redactedLog(store: (text: string) => void): RedactedLog {
  let held = '';
  let cancelFlush: (() => void) | undefined;
  function flush(length: number): void {
    cancelFlush?.();
    cancelFlush = undefined;
    const text = held.slice(0, length);
    held = held.slice(length);
    if (text) store(redactText(text));
  }
  function flushInTime(): void {
    try {
      flush(settledLength(held));
    } catch {
      // A timer has nobody to tell that the disk is full. The next write or the end does.
    }
  }
  return {
    write(text): void {
      held += text;
      if (held.length > GATHER_CHARACTERS) flush(settledLength(held) || held.length);
      cancelFlush ??= after(GATHER_MILLISECONDS, flushInTime);
    },
    end: () => flush(held.length),
  };
}
