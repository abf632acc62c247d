const SLICE_MS = 10;
/** Long enough to finish a message. What a cluster holds while all the others have their turns is costly to collect. */
const TURN_MS = 60;

/**
 * Shares the thread among clusters, and gives it back to the event loop every few milliseconds. Without it, a hundred
 * clusters' replays would keep lease renewals and the connection's pings waiting for longer than they may.
 */
export class Turns {
  readonly #waiting: (() => void)[] = [];
  /** The cluster that has only let the event loop in, and goes on before those that wait. */
  #paused: (() => void) | undefined;
  #sliceBegan: number | undefined;
  #turnBegan = 0;

  /** To be awaited before a new piece of work. There is no wait while the thread has time to spare. */
  take(): Promise<void> | undefined {
    if (this.#hasTime()) return undefined;
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** To be awaited between the steps of a piece of work. */
  keep(): Promise<void> | undefined {
    if (this.#hasTime()) return undefined;
    if (this.#paused !== undefined || performance.now() - this.#turnBegan > TURN_MS) return this.take();
    return new Promise((resolve) => {
      this.#paused = resolve;
    });
  }

  #hasTime(): boolean {
    if (this.#sliceBegan !== undefined) return performance.now() - this.#sliceBegan <= SLICE_MS;
    this.#turnBegan = performance.now();
    this.#beginSlice();
    return true;
  }

  #beginSlice(): void {
    this.#sliceBegan = performance.now();
    setImmediate(() => {
      if (this.#paused === undefined) this.#turnBegan = performance.now();
      const next = this.#paused ?? this.#waiting.shift();
      this.#paused = undefined;
      this.#sliceBegan = undefined;
      if (next !== undefined) this.#beginSlice();
      next?.();
    });
  }
}
