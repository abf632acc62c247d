/** A watch may bring this many events at once, and then so many a second, before it counts as busy. */
const BURST = 10;
const STEADY_PER_MS = 25 / 1000;
/** A read of this size is a full batch already, and waiting for more would only hold the server up. */
const FULL_READ_BYTES = 256 * 1024;
const REST_MS = 80;

/**
 * Says when a watch is so busy that it pays to read it in batches. Waking up for an event costs more than reading it,
 * and so does each message and commit that follows from it. Events that come one at a time never wait.
 */
export class Traffic {
  #level = 0;
  #at = 0;

  /** Told of each read; gives the milliseconds to leave before the next. */
  restAfter(events: number, bytes: number, now: number): number {
    const drained = Math.max(this.#level - (now - this.#at) * STEADY_PER_MS, 0);
    // Capped, so that a watch that has gone quiet is not held for what came before.
    this.#level = Math.min(drained + events, BURST + 1);
    this.#at = now;
    return this.#level > BURST && bytes < FULL_READ_BYTES ? REST_MS : 0;
  }
}
