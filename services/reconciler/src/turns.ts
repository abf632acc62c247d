const SLICE_MS = 10;

/**
 * Shares the thread among clusters, and gives it back to the event loop every few milliseconds. Without it, a hundred
 * clusters' replays would keep lease renewals and the connection's pings waiting for longer than they may.
 */
export class Turns {
  readonly #waiting: (() => void)[] = [];
  #sliceBegan: number | undefined;

  /** To be awaited before each piece of work. There is no wait while the thread has time to spare. */
  take(): Promise<void> | undefined {
    if (this.#sliceBegan === undefined) this.#beginSlice();
    else if (performance.now() - this.#sliceBegan > SLICE_MS) {
      return new Promise((resolve) => this.#waiting.push(resolve));
    }
    return undefined;
  }

  #beginSlice(): void {
    this.#sliceBegan = performance.now();
    setImmediate(() => {
      this.#sliceBegan = undefined;
      const next = this.#waiting.shift();
      if (next !== undefined) this.#beginSlice();
      next?.();
    });
  }
}
