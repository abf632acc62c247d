/** So many events may come at once, and then so many a second, before a stream counts as busy. */
const BURST = 10;
const STEADY_PER_MS = 25 / 1000;

/** Says when a stream is so busy that it pays to work in batches. Events that come one at a time never make it so. */
export class Traffic {
  #level = 0;
  #at = 0;

  /** As of the last events. */
  get busy(): boolean {
    return this.#level > BURST;
  }

  count(events: number, now: number): void {
    const drained = Math.max(this.#level - (now - this.#at) * STEADY_PER_MS, 0);
    // Capped, so that a stream that has gone quiet is not held for what came before.
    this.#level = Math.min(drained + events, BURST + 1);
    this.#at = now;
  }
}
