/** So many events may come at once before a stream counts as busy. */
const BURST = 10;

/** Says when a stream is so busy that it pays to work in batches. Events that come one at a time never make it so. */
export class Traffic {
  readonly #steadyPerMs: number;
  #level = 0;
  #at = 0;

  constructor(steadyPerSecond = 25) {
    this.#steadyPerMs = steadyPerSecond / 1000;
  }

  /** As of the last events. */
  get busy(): boolean {
    return this.#level > BURST;
  }

  count(events: number, now: number): void {
    const drained = Math.max(this.#level - (now - this.#at) * this.#steadyPerMs, 0);
    // Capped, so that a stream that has gone quiet is not held for what came before.
    this.#level = Math.min(drained + events, BURST + 1);
    this.#at = now;
  }
}
