import { within } from '../clock.ts';

/** A bell that is not missed if it rings while nobody listens. Many rings count as one. */
export class Wakeup {
  #hasRung = false;
  #listener: (() => void) | undefined;

  ring(): void {
    this.#hasRung = true;
    this.#listener?.();
  }

  async next(atMost: number, signal: AbortSignal): Promise<void> {
    const rung = new Promise<void>((resolve) => {
      this.#listener = resolve;
    });
    if (!this.#hasRung) await within(atMost, rung, signal);
    this.#hasRung = false;
  }
}
