import { formatDuration } from '../../formats/go-duration.ts';
import { redactText } from '../../redact/text.ts';
import { inert } from '../../report/formats/terminal.ts';
import { now } from '../clock.ts';

/** A state that a wait saw, `elapsed` milliseconds after it began. */
export type Observation = { elapsed: number; text: string };

const FIRST_KEPT = 3;
const LAST_KEPT = 9;
const LONGEST_TEXT = 400;

/** What a wait saw, without repeats. Of a long wait it keeps the beginning and the end. */
export class Observations {
  readonly startedAt = now();
  readonly list: Observation[] = [];
  readonly #onNew: ((observation: Observation) => void) | undefined;
  #dropped = 0;

  constructor(onNew?: (observation: Observation) => void) {
    this.#onNew = onNew;
  }

  get elapsed(): number {
    return now() - this.startedAt;
  }

  add(seen: string): void {
    const text = oneLine(seen);
    if (text === this.list.at(-1)?.text) return;
    const observation = { elapsed: this.elapsed, text };
    if (this.list.push(observation) > FIRST_KEPT + LAST_KEPT) this.#dropped += this.list.splice(FIRST_KEPT, 1).length;
    this.#onNew?.(observation);
  }

  toString(): string {
    const lines = this.list.map(formatObservation);
    if (this.#dropped > 0) lines.splice(FIRST_KEPT, 0, `${'…'.padStart(8)}  ${this.#dropped} more`);
    return lines.join('\n');
  }
}

/** Text from a cluster, made safe to print. */
export function oneLine(text: string): string {
  const line = inert(redactText(text));
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT)}…` : line;
}

export const formatObservation = ({ elapsed, text }: Observation): string =>
  `${formatDuration(elapsed).padStart(8)}  ${text}`;
