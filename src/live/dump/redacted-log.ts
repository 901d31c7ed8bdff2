import { LONGEST_SECRET, redactText } from '../../redact/text.ts';
import { after } from '../clock.ts';

export type RedactedLog = { write(text: string): void; end(): void };

const GATHER_MILLISECONDS = 200;
const GATHER_CHARACTERS = 1 << 20;

/** Whether the lines on either side hide a secret that neither shows alone, as a manifest's `kind` and `data` do. */
function splitsSecret(text: string, cut: number): boolean {
  if (cut === text.length) return false;
  const [before, rest] = [text.slice(Math.max(0, cut - LONGEST_SECRET), cut), text.slice(cut, cut + LONGEST_SECRET)];
  return redactText(before) + redactText(rest) !== redactText(before + rest);
}

/** How much of the first `ripe` characters can be redacted now: whole lines, and no part of an unfinished secret. */
function settledLength(text: string, ripe: number): number {
  const begin = text.lastIndexOf('-----BEGIN ', ripe);
  const isOpen = begin >= 0 && text.length - begin < LONGEST_SECRET && !text.includes('-----END ', begin);
  for (let limit = isOpen ? begin : ripe; limit > 0; limit -= LONGEST_SECRET) {
    const cut = text.lastIndexOf('\n', limit - 1) + 1;
    if (cut === 0 || !splitsSecret(text, cut)) return cut;
  }
  return 0;
}

/** Redacts text that arrives in pieces. Each is held briefly, since what follows may show that it is secret. */
export function redactedLog(store: (text: string) => void): RedactedLog {
  let held = '';
  /** How much of `held` was there when the timer was set. */
  let ripe = 0;
  let cancelTimer: (() => void) | undefined;
  function flush(length: number): void {
    const text = held.slice(0, length);
    held = held.slice(length);
    ripe = Math.max(0, ripe - length);
    if (text) store(redactText(text));
  }
  function flushInTime(): void {
    const hasGrown = held.length > ripe;
    try {
      flush(settledLength(held, ripe));
    } catch {
      // A timer has nobody to tell that the disk is full. The next write or the end does.
    }
    cancelTimer = undefined;
    if (hasGrown) setTimer();
  }
  function setTimer(): void {
    ripe = held.length;
    cancelTimer = after(GATHER_MILLISECONDS, flushInTime);
  }
  return {
    write(text): void {
      held += text;
      if (held.length > GATHER_CHARACTERS) flush(settledLength(held, held.length - LONGEST_SECRET) || held.length);
      if (!cancelTimer) setTimer();
    },
    end(): void {
      cancelTimer?.();
      flush(held.length);
    },
  };
}
