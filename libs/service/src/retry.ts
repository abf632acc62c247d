export interface BackoffOptions {
  readonly initialMs?: number;
  readonly maxMs?: number;
}

/** Delays that double up to a limit, with jitter so that a fleet does not retry in step. */
export class Backoff {
  readonly #initialMs: number;
  readonly #maxMs: number;
  #failures = 0;

  constructor({ initialMs = 25, maxMs = 2_000 }: BackoffOptions = {}) {
    this.#initialMs = initialMs;
    this.#maxMs = maxMs;
  }

  next(): number {
    const ceiling = Math.min(this.#maxMs, this.#initialMs * 2 ** this.#failures++);
    return Math.round(ceiling * (0.5 + Math.random() / 2));
  }

  reset(): void {
    this.#failures = 0;
  }
}

/** Resolves after `ms`, or as soon as the signal is aborted. It never rejects. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(), { once: true }));
}

export interface RetryOptions extends BackoffOptions {
  readonly signal?: AbortSignal;
  /** Told of each failure, counted from 1. It ends the retries by throwing. */
  readonly onError?: (error: unknown, attempt: number) => void;
}

/** Tries until it works. It rejects with the signal's reason once that is aborted. */
export async function retry<Result>(operation: () => Promise<Result>, options: RetryOptions = {}): Promise<Result> {
  const backoff = new Backoff(options);
  for (let attempt = 1; ; attempt++) {
    options.signal?.throwIfAborted();
    try {
      return await operation();
    } catch (error) {
      options.signal?.throwIfAborted();
      options.onError?.(error, attempt);
    }
    await sleep(backoff.next(), options.signal);
  }
}
