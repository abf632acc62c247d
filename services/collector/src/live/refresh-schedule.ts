import { Wakeup } from "@driftline/service";

/** Discovery follows a CRD's change within milliseconds, OpenAPI within a second or so, and other replicas later. */
const BURST_MS = [50, 200, 400, 800, 1_500, 3_000, 6_000];
/** For what no watch announces, as to an account that may not read CRDs. */
const STEADY_MS = 30_000;

/** When to look at discovery again: soon and often after a sign of change, and else now and then. */
export class RefreshSchedule {
  readonly #signal: AbortSignal;
  readonly #wakeup: Wakeup;
  #step = BURST_MS.length;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    this.#wakeup = new Wakeup(signal);
  }

  /** A stream of signs never puts off a look that is due. */
  hurry(): void {
    this.#step = 0;
    this.#wakeup.notify();
  }

  async next(): Promise<void> {
    const from = performance.now();
    while (!this.#signal.aborted) {
      const remaining = from + (BURST_MS[this.#step] ?? STEADY_MS) - performance.now();
      if (remaining <= 0) break;
      await this.#wakeup.wait(remaining);
    }
    this.#step++;
  }
}
