/** Lets one loop sleep until there is news. A `notify` that comes while the loop is busy is kept for its next `wait`. */
export class Wakeup {
  #notified = false;
  #wake: (() => void) | undefined;

  /** Aborting the signal counts as news. */
  constructor(signal?: AbortSignal) {
    signal?.addEventListener("abort", () => this.notify(), { once: true });
  }

  notify(): void {
    this.#notified = true;
    this.#wake?.();
  }

  async wait(timeoutMs?: number): Promise<void> {
    if (!this.#notified) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
      });
      clearTimeout(timer);
      this.#wake = undefined;
    }
    this.#notified = false;
  }
}
